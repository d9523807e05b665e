package service

import (
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Shown is an event in words.
type Shown struct {
	value.Event
	Text string // such as "respond(1)"
	Step int    // the step that emits it, from 1; 0 for an event that only might have been
}

// Refusal is a history whose last event, and no earlier one, a service cannot follow.
type Refusal struct {
	Service *machine.Machine
	History []Shown // in the terms of the implementing spec, without the events that are hidden from the service
	Allowed []Shown // in the terms of the service: what it could have shown in place of the last event

	Undefined bool // a field of the last event depends on a ghost that has no value
}

// Last returns the event that is refused.
func (r *Refusal) Last() Shown { return r.History[len(r.History)-1] }

// FirstRefusal follows an execution's history, and returns nil if the service allows all of it.
// It fails if that is not known.
func FirstRefusal(e *execution.Execution, property *ir.Property) (*Refusal, error) {
	f, err := New(e.Machine, property)
	if err != nil {
		return nil, err
	}
	now, err := f.Start(e.Root)
	if err != nil {
		return nil, err
	}
	refusal := &Refusal{Service: f.service.Machine}
	for k, step := range e.Steps {
		if step.Next == nil { // it faults, and so adds no event
			break
		}
		reply, err := f.Follow(now, step.Emitted)
		if err != nil {
			return nil, err
		}
		if reply.Unknown != "" {
			return nil, errors.New(reply.Unknown)
		}
		events := step.Emitted
		if reply.Refused {
			events = events[:reply.Index+1]
		}
		for _, event := range events {
			if !f.service.Hides(event) {
				refusal.History = append(refusal.History, Shown{Event: event, Text: e.Machine.FormatEvent(event), Step: k + 1})
			}
		}
		if reply.Refused {
			refusal.Undefined = isUndefined(events[reply.Index])
			refusal.Allowed, err = f.Allowed(reply.After)
			return refusal, err
		}
		now = reply.After
	}
	return nil, nil
}
