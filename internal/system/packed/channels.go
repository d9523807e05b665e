package packed

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// load counts the messages among some items that share a capacity with one.
func (t *Tables) load(items []uint32, id uint32) (load int) {
	link := t.items[id].link
	for _, other := range items {
		it := &t.items[other]
		load += int(flag(it.link == link) & flag(it.tag == InTransit))
	}
	return load
}

// isFull reports whether a message finds no room among some items and some more messages on its link.
func (t *Tables) isFull(items []uint32, id uint32, more int) bool {
	channel := t.items[id].channel
	return channel.Bounded() && t.load(items, id)+more >= channel.Capacity
}

// hasRoom reports whether no full channel refuses a send of a case. It notes those that turn one away.
func (t *Tables) hasRoom(v *Vector, c *Case, place int) bool {
	for i, id := range c.Sent {
		more := t.load(c.Sent[:i], id)
		if c.consumes {
			more -= t.load(v.Items[place:place+1], id)
		}
		if !t.isFull(v.Items, id, more) {
			continue
		}
		channel := t.items[id].channel
		t.NoteFull(channel)
		if !channel.Lossy {
			return false
		}
	}
	return true
}

// post adds a message that no channel refuses, unless a set has it already or a full channel loses it.
func (t *Tables) post(items []uint32, id uint32) []uint32 {
	channel := t.items[id].channel
	isAlike := func(other uint32) bool { return t.ranks[other] == t.ranks[id] }
	if channel.IsSet() && slices.ContainsFunc(items, isAlike) || channel.Lossy && t.isFull(items, id, 0) {
		return items
	}
	return t.Insert(items, id)
}

// NoteFull adds to FullChannels. It is safe for concurrent use.
func (t *Tables) NoteFull(channel *machine.Channel) {
	if noted := &t.full[channel.Index]; !noted.Load() {
		noted.Store(true)
	}
}

// FullChannels lists the channels that have lost or refused a send from a state whose transitions were listed.
func (t *Tables) FullChannels() (full []*machine.Channel) {
	for i, channel := range t.Channels {
		if t.full[i].Load() {
			full = append(full, channel)
		}
	}
	return full
}
