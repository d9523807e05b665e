package page

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// flight is one message from its sending on. Equal messages are different flights.
type flight struct {
	Label string `json:"label"`
	From  int    `json:"from"`
	To    int    `json:"to"`
	Sent  int    `json:"sent"`
	InSet bool   `json:"inSet,omitempty"`

	message value.Message
}

// gone is a message that a step did away with, though no rule received it.
type gone struct {
	Flight int    `json:"flight"`
	Fate   string `json:"fate"`
}

// fullChannel is a channel that has no room from one node to another.
type fullChannel struct {
	Name     string `json:"name"`
	From     int    `json:"from"`
	To       int    `json:"to"`
	Capacity int    `json:"capacity"`
}

// newFlight adds a message that step k sent to the document, and returns its number.
func (f *Film) newFlight(message value.Message, k int) int {
	f.document.Flights = append(f.document.Flights, flight{
		Label:   text.Printable(execution.Content(f.shown.Machine, message)),
		From:    message.From(),
		To:      message.To(),
		Sent:    k,
		InSet:   f.shown.Machine.ChannelOf(message).IsSet(),
		message: message,
	})
	return len(f.document.Flights) - 1
}

// oldest returns the place of the first of the flights that is this message, or -1.
func (f *Film) oldest(flights []int, message value.Message) int {
	return slices.IndexFunc(flights, func(id int) bool { return f.document.Flights[id].message.Equal(message) })
}

// moveFlights works out which flights are in transit after step k, and which the step did away with.
func (f *Film) moveFlights(next *state, k int) {
	m := f.shown.Machine
	step := f.shown.Steps[k-1]
	next.Flights = slices.Clone(f.document.States[k-1].Flights)
	if step.Fault != nil {
		return
	}
	remove := func(message value.Message) (id int) {
		at := f.oldest(next.Flights, message)
		id = next.Flights[at]
		next.Flights = slices.Delete(next.Flights, at, at+1)
		return id
	}
	switch {
	case step.Kind == machine.Duplicate:
		next.Flights = slices.Insert(next.Flights, f.oldest(next.Flights, step.Message)+1, f.newFlight(step.Message, k))
	case m.Consumes(step.Move) && step.Rule == nil:
		next.Gone = append(next.Gone, gone{remove(step.Message), "lost"})
	case m.Consumes(step.Move):
		remove(step.Message)
	}
	for _, message := range step.Entered() {
		if !f.isInSet(next.Flights, message) {
			next.Flights = append(next.Flights, f.newFlight(message, k))
		}
	}
	for _, message := range step.TurnedAway {
		next.Gone = append(next.Gone, gone{f.newFlight(message, k), "turned away"})
	}
	for _, message := range step.Discarded {
		next.Gone = append(next.Gone, gone{remove(message), "discarded"})
	}
}

// isInSet reports whether sending a message changes nothing, because its channel is a set that holds it already.
func (f *Film) isInSet(flights []int, message value.Message) bool {
	m := f.shown.Machine
	if !m.ChannelOf(message).IsSet() {
		return false
	}
	sought := m.RealMessage(message)
	return slices.ContainsFunc(flights, func(id int) bool { return m.RealMessage(f.document.Flights[id].message).Equal(sought) })
}

func fullChannels(m *machine.Machine, s *value.State) (full []fullChannel) {
	for _, message := range s.Messages {
		channel := m.ChannelOf(message)
		link := fullChannel{Name: channel.Name, From: message.From(), To: message.To(), Capacity: channel.Capacity}
		if !slices.Contains(full, link) && m.Full(s.Messages, message) {
			full = append(full, link)
		}
	}
	return full
}
