// Package tracefile is the content of a trace file as Go data.
//
// Package traces declares the same types for users, and describes them. It cannot share them: it imports the packages
// that work on these, and a released type may not move. A test there keeps the two alike, field for field.
package tracefile

import "encoding/json"

// Format is the version of the trace file.
const Format = 1

// The kinds of trace.
const (
	Counterexample Kind = "counterexample"
	Witness        Kind = "witness"
	Induction      Kind = "induction"
	Walk           Kind = "walk"
	Execution      Kind = "execution"
)

// Kind says what a trace shows.
type Kind string

// Trace is the whole file.
type Trace struct {
	Format   int       `json:"format"`
	Kind     Kind      `json:"kind"`
	Property *Property `json:"property,omitempty"`
	Reason   *Reason   `json:"reason,omitempty"`
	Instance Instance  `json:"instance"`
	Initial  State     `json:"initial"`
	Steps    []Step    `json:"steps"`
	Loop     *int      `json:"loop,omitempty"`
	Files    []File    `json:"files"`
	Digest   string    `json:"digest"`
}

// File is the text of a spec.
type File struct {
	Name    string `json:"name"`
	Bundled bool   `json:"bundled,omitempty"`
	Text    string `json:"text"`
}

// Property names the claim that a trace is about.
type Property struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`
	Text   string   `json:"text,omitempty"`
	Claims []string `json:"claims,omitempty"`
	Given  []string `json:"given,omitempty"`
}

// Reason says why the property is false or, in a witness, true.
type Reason struct {
	Text     string    `json:"text"`
	Place    string    `json:"place,omitempty"`
	State    int       `json:"state"`
	Nodes    []string  `json:"nodes,omitempty"`
	Messages []Message `json:"messages,omitempty"`
	Starved  []Starved `json:"starved,omitempty"`
	Allowed  []Event   `json:"allowed,omitempty"`
}

// Starved is what a loop puts off for ever.
type Starved struct {
	Node    string    `json:"node"`
	Rule    string    `json:"rule,omitempty"`
	Args    []Binding `json:"args,omitempty"`
	Message *Message  `json:"message,omitempty"`
	Why     string    `json:"why"`
}

// Instance is the system that took the steps.
type Instance struct {
	Protocol  string                     `json:"protocol"`
	Topology  string                     `json:"topology"`
	Nodes     []string                   `json:"nodes"`
	Edges     [][]string                 `json:"edges,omitempty"`
	Root      string                     `json:"root"`
	Network   string                     `json:"network"`
	Constants map[string]json.RawMessage `json:"constants,omitempty"`
	Lose      int                        `json:"lose,omitempty"`
	Duplicate int                        `json:"duplicate,omitempty"`
	Crash     int                        `json:"crash,omitempty"`
	Channels  []Channel                  `json:"channels,omitempty"`
	Roles     []Role                     `json:"roles,omitempty"`
	Ghosts    []string                   `json:"ghosts,omitempty"`
	Types     map[string]string          `json:"types,omitempty"`
}

// Channel carries some kinds of message.
type Channel struct {
	Name        string   `json:"name"`
	Order       string   `json:"order"`
	Lossy       bool     `json:"lossy,omitempty"`
	Duplicating bool     `json:"duplicating,omitempty"`
	Capacity    *int     `json:"capacity,omitempty"`
	Kinds       []string `json:"kinds"`
}

// Role names the nodes that have a role.
type Role struct {
	Name  string   `json:"name"`
	Nodes []string `json:"nodes"`
}

// State is the variables and the messages in transit.
type State struct {
	Nodes      []map[string]json.RawMessage `json:"nodes"`
	Globals    map[string]json.RawMessage   `json:"globals,omitempty"`
	Messages   []Message                    `json:"messages"`
	Lost       int                          `json:"lost,omitempty"`
	Duplicated int                          `json:"duplicated,omitempty"`
	Crashed    int                          `json:"crashed,omitempty"`
	Down       []string                     `json:"down,omitempty"`
}

// Message is one message.
type Message struct {
	Kind   string                     `json:"kind"`
	From   string                     `json:"from"`
	To     string                     `json:"to"`
	Fields map[string]json.RawMessage `json:"fields,omitempty"`
}

// Step is one move, and what came of it.
type Step struct {
	Kind       string    `json:"kind"`
	Node       string    `json:"node"`
	Rule       string    `json:"rule,omitempty"`
	Args       []Binding `json:"args,omitempty"`
	Message    *Message  `json:"message,omitempty"`
	Kept       bool      `json:"kept,omitempty"`
	Choices    []Binding `json:"choices,omitempty"`
	Sent       []Message `json:"sent,omitempty"`
	TurnedAway []Message `json:"turned_away,omitempty"`
	Discarded  []Message `json:"discarded,omitempty"`
	Events     []Event   `json:"events,omitempty"`
	State      *State    `json:"state,omitempty"`
	Fault      string    `json:"fault,omitempty"`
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
