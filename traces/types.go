package traces

import "encoding/json"

// Kind says what a trace shows.
type Kind string

// The kinds of trace.
const (
	Counterexample Kind = "counterexample" // violates its property
	Witness        Kind = "witness"        // ends in a state that satisfies a reachable property
	Induction      Kind = "induction"      // one step, from a state that may be unreachable, that breaks a proof
	Walk           Kind = "walk"           // a random execution in which nothing was found
	Execution      Kind = "execution"      // made by hand, or from a log
)

// Trace is an execution with all that is needed to show it and to run it again. Its JSON form is described by
// schemas/trace.schema.json. State 0 is Initial, and state K is the one after step K.
//
// Nodes are given by name. A value is a boolean, a number, the name of a node or of an enum's value, null for none,
// an array for a set or a sequence, an object for a record or a map, or {"#undefined": true} for a faulted ghost.
// An integer beyond ±(2^53 - 1) is a string of digits.
type Trace struct {
	Format   int       `json:"format"`
	Kind     Kind      `json:"kind"`
	Property *Property `json:"property,omitempty"` // nil for a walk or an execution
	Reason   *Reason   `json:"reason,omitempty"`   // likewise
	Instance Instance  `json:"instance"`
	Initial  State     `json:"initial"`
	Steps    []Step    `json:"steps"`

	// Loop is the state that the last step of a liveness or temporal trace returns to, or len(Steps) if the execution stops.
	Loop *int `json:"loop,omitempty"`

	Files  []File `json:"files"`  // the spec, then the files that it extends or implements
	Digest string `json:"digest"` // of all that running the steps again cannot confirm
}

// File is the text of a spec.
type File struct {
	Name    string `json:"name"` // a bundled name, or the path as it was given
	Bundled bool   `json:"bundled,omitempty"`
	Text    string `json:"text"`
}

// Property names the claim that a trace is about.
type Property struct {
	Name string `json:"name"`
	Kind string `json:"kind"` // the keyword that declares it; "builtin" for well_formed
	Text string `json:"text,omitempty"`

	Claims []string `json:"claims,omitempty"` // of a proof: the invariants that a step must keep
	Given  []string `json:"given,omitempty"`  // of a proof: all the other invariants that it assumes
}

// Reason says why the property is false or, in a witness, true.
type Reason struct {
	Text     string    `json:"text"`            // one or more lines
	Place    string    `json:"place,omitempty"` // file:line:column of the part of the spec that decides it
	State    int       `json:"state"`           // the state that it speaks of
	Nodes    []string  `json:"nodes,omitempty"` // the witnesses
	Messages []Message `json:"messages,omitempty"`

	Starved []Starved `json:"starved,omitempty"` // of a loop: what it enables and never takes; given only if the spec has crashes, fairness lines, roles or the like
	Allowed []Event   `json:"allowed,omitempty"` // of an implements property: what the service allows in place of the last event
}

// Starved is a rule at a node, or a message, that a loop puts off for ever.
type Starved struct {
	Node    string    `json:"node"`
	Rule    string    `json:"rule,omitempty"`
	Args    []Binding `json:"args,omitempty"`    // of an input or an action
	Message *Message  `json:"message,omitempty"` // of a receive
	Why     string    `json:"why"`               // the loop is fair all the same
}

// Instance is the system that took the steps.
type Instance struct {
	Protocol  string                     `json:"protocol"`
	Topology  string                     `json:"topology"`        // tree, ring or complete
	Nodes     []string                   `json:"nodes"`           // their names, in the order of their numbers
	Edges     [][]string                 `json:"edges,omitempty"` // of a tree
	Root      string                     `json:"root"`
	Network   string                     `json:"network"`             // fifo, unordered or set
	Constants map[string]json.RawMessage `json:"constants,omitempty"` // those that the run overrode
	Lose      int                        `json:"lose,omitempty"`
	Duplicate int                        `json:"duplicate,omitempty"`
	Crash     int                        `json:"crash,omitempty"`    // how many crashes may happen
	Channels  []Channel                  `json:"channels,omitempty"` // the network first; nil if it is alone and has no option
	Roles     []Role                     `json:"roles,omitempty"`
	Ghosts    []string                   `json:"ghosts,omitempty"` // those that the states hold, named as in Types
	Types     map[string]string          `json:"types,omitempty"`  // of each VAR, ROLE.VAR and MESSAGE.FIELD, as a spec writes them
}

// Channel carries some kinds of message.
type Channel struct {
	Name        string   `json:"name"`
	Order       string   `json:"order"` // fifo, unordered or set
	Lossy       bool     `json:"lossy,omitempty"`
	Duplicating bool     `json:"duplicating,omitempty"`
	Capacity    *int     `json:"capacity,omitempty"` // for each ordered pair of nodes; nil for no limit
	Kinds       []string `json:"kinds"`
}

// Role names the nodes that have a role.
type Role struct {
	Name  string   `json:"name"`
	Nodes []string `json:"nodes"`
}

// State is every node's variables and the messages in transit. Under fifo each queue's head comes first.
type State struct {
	Nodes      []map[string]json.RawMessage `json:"nodes"` // in the order of the instance's nodes; no other role's variables
	Globals    map[string]json.RawMessage   `json:"globals,omitempty"`
	Messages   []Message                    `json:"messages"`
	Lost       int                          `json:"lost,omitempty"`
	Duplicated int                          `json:"duplicated,omitempty"`
	Crashed    int                          `json:"crashed,omitempty"` // the crashes so far
	Down       []string                     `json:"down,omitempty"`    // the nodes that have crashed and not restarted
}

// Message is one message.
type Message struct {
	Kind   string                     `json:"kind"`
	From   string                     `json:"from"`
	To     string                     `json:"to"`
	Fields map[string]json.RawMessage `json:"fields,omitempty"`
}

// Step is one move of a node or of the network, and what came of it.
type Step struct {
	Kind    string    `json:"kind"` // input, action, receive, lose, duplicate, crash, or drop for a lossy channel
	Node    string    `json:"node"` // who takes the rule; for a message, its receiver
	Rule    string    `json:"rule,omitempty"`
	Args    []Binding `json:"args,omitempty"`    // of an input or an action
	Message *Message  `json:"message,omitempty"` // what is received, lost or duplicated
	Kept    bool      `json:"kept,omitempty"`    // a receipt from a duplicating channel left the message there
	Choices []Binding `json:"choices,omitempty"` // what each choose statement took
	Sent    []Message `json:"sent,omitempty"`

	TurnedAway []Message `json:"turned_away,omitempty"` // sends that a full lossy channel lost; they are not in Sent
	Discarded  []Message `json:"discarded,omitempty"`   // what a discard removed at the end of the step
	Events     []Event   `json:"events,omitempty"`

	State *State `json:"state,omitempty"` // nil if the step faults
	Fault string `json:"fault,omitempty"`
}

// Event is something that a node shows to the outside.
type Event struct {
	Name   string    `json:"name"`
	Node   string    `json:"node"`
	Fields []Binding `json:"fields,omitempty"`
}

// Binding is a name's value.
type Binding struct {
	Name  string          `json:"name"`
	Value json.RawMessage `json:"value"`
}
