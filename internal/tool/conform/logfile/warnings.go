package logfile

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// A log may hold anything besides the protocol's steps. These warnings are for what its writer is likely to think is
// checked, and is not.

// badKey is where log/slog puts an argument that is left over, or that stands where a key should.
const badKey = "!BADKEY"

// The keys that log/slog gives every line.
const (
	slogTime    = "time"
	slogLevel   = "level"
	slogMessage = "msg"
)

// keySet holds at most maxKeys, so that a log with ever new keys cannot fill the memory.
type keySet map[string]bool

const maxKeys = 1024

func (s keySet) add(key string) {
	if len(s) < maxKeys {
		s[strings.Clone(key)] = true
	}
}

// warnOnce warns unless there has been a warning on that subject.
func (d *Decoder) warnOnce(e *Entry, subject, format string, args ...any) {
	if !d.warned[subject] && len(d.warned) < maxKeys {
		d.warned.add(subject)
		d.Warnings = append(d.Warnings, e.String()+": "+fmt.Sprintf(format, args...))
	}
}

// noteSkippedLine warns of a line that gives no entry, and may have been meant to.
func (d *Decoder) noteSkippedLine(e *Entry, skipped head) {
	if skipped.kind == Event {
		d.warnOnce(e, keyEvent, `in a log of steps, an event's own line is skipped; put the event in its step's "emits", or give --events`)
		return
	}
	r := &d.record
	inLine := func(wanted func(member) bool) bool {
		return slices.ContainsFunc(r.members, func(m member) bool { return wanted(m) || holds(m.value, maxGroupDepth, wanted) })
	}
	hasNode := func(m member) bool { return m.key == keyNode }
	looksOurs := func(m member) bool {
		return hasNode(m) || m.key == keyRule || r.spec.Rule(m.value.Str) != nil || eventNamed(r.spec, m.value.Str) != nil
	}
	if inLine(func(m member) bool { return m.key == badKey }) && inLine(looksOurs) {
		d.warnOfBadKey(e)
	}
	if d.history && inLine(hasNode) {
		if event, _ := r.one(keyEvent); event.Exists() {
			d.warnOnce(e, keyEvent+" "+event.Raw, "the line is skipped, because the spec has no event %.40s", event.Raw)
		}
	}
}

func (d *Decoder) warnOfBadKey(e *Entry) {
	d.warnOnce(e, badKey, "%q shows that slog's arguments were not pairs of a key and a value, so a step or a part of one may be lost", badKey)
}

// noteIgnoredKeys looks at the keys of an entry's line, given its fields and what it says of them.
func (d *Decoder) noteIgnoredKeys(e *Entry, fields *slots, given Facts) {
	vars := &d.vars[e.Node]
	for i := range d.record.members {
		m := &d.record.members[i]
		switch {
		case d.isRead(e, m.key):
		case m.key == badKey:
			d.warnOfBadKey(e)
		case m.key == slogTime || m.key == slogLevel || m.key == slogMessage:
			d.noteHidden(e, m, fields, given, keyFields)
			if e.Kind != Event {
				d.noteHidden(e, m, vars, nil, keyVars)
			}
		case e.Kind == Event && (m.key == keyVars || m.key == keyFrom):
			d.warnOnce(e, m.key, "the key %q is ignored on the line of an event", m.key)
		case d.record.marksEvent(*m):
			d.warnOnce(e, m.key, `the key "event" is ignored beside "rule"; to have it checked, put it inside "emits"`)
		case e.Kind != Event && vars.has(m.key):
			d.warnOnce(e, m.key, `the key %q is ignored; to have the variable checked, put it inside "vars"`, m.key)
		case fields.has(m.key):
			d.warnOnce(e, m.key, `the key %q is ignored; to have it checked, put it inside "fields"`, m.key)
		case holds(m.value, maxGroupDepth, tellsOfStep):
			d.warnOnce(e, m.key, `the group %.40q is ignored; to have its "vars" or "fields" checked, put them beside "rule"`, m.key)
		case !d.harmless[m.key]:
			d.noteMisspelt(e, m.key)
		}
	}
}

// isRead reports whether a key has a meaning on the entry's line.
func (d *Decoder) isRead(e *Entry, key string) bool {
	switch key {
	case keyNode, keyRule, keyFields, keyInitial:
		return true
	case keyFrom, keyVars:
		return e.Kind != Event
	case keyEmits:
		return e.Kind != Event && len(d.events) > 0
	}
	return key == keyEvent && e.Kind == Event
}

func tellsOfStep(m member) bool {
	return (m.key == keyVars || m.key == keyFields) && m.value.IsObject()
}

func (d *Decoder) noteMisspelt(e *Entry, key string) {
	meaningful := []string{keyFrom, keyFields, keyVars}
	if len(d.events) > 0 {
		meaningful = append(meaningful, keyEmits)
	}
	if near := text.Nearest(key, meaningful); near != "" {
		d.warnOnce(e, key, "the key %q is ignored; did you mean %q?", key, near)
	} else {
		d.harmless.add(key)
	}
}

// noteHidden warns if one of the logger's own keys is also the name of something in the spec, unless the line gives
// that in its proper place or the value can only be the logger's.
func (d *Decoder) noteHidden(e *Entry, m *member, s *slots, given Facts, properKey string) {
	if !s.has(m.key) {
		return
	}
	slot := s.find(m.key)
	switch {
	case slot.global:
		given = e.Globals
	case properKey == keyVars:
		given = e.Vars
	}
	_, inProperPlace := given.Find(slot.index)
	_, err := d.values.Value(slot.typ, m.value)
	if !inProperPlace && !slot.ghost && (err == nil || !couldBeLoggers(m)) {
		d.warnOnce(e, m.key, "the key %q is taken for the logger's own, and ignored; to have the %s of that name checked, put it inside %q",
			m.key, s.noun, properKey)
	}
}

func couldBeLoggers(m *member) bool {
	if m.key == slogTime {
		_, err := time.Parse(time.RFC3339, m.value.Str)
		return err == nil
	}
	return m.value.Type == gjson.String
}
