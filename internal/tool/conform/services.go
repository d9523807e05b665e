package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// promise is an implements property, with what follows a trail's events through its service.
type promise struct {
	*service.Follower
	property *ir.Property
}

// followServices prepares the implements properties among those that the matcher checks.
func (m *matcher) followServices() error {
	for _, property := range m.properties {
		if property.Kind != ir.Implements {
			continue
		}
		follower, err := service.New(m.Machine, property)
		if err != nil {
			return stoppedAtLimit(err)
		}
		follower.StopWhen(m.budget.expired)
		follower.Spend = func(int64) error { return m.budget.tick() } // which watches the whole heap
		m.promises = append(m.promises, promise{follower, property})
	}
	return nil
}

// inspectEvents takes the events of a trail's last step through each service. It returns false if one cannot tell
// whether it allows them.
func (m *matcher) inspectEvents(t *trail) bool {
	if len(m.promises) == 0 || t.prev != nil && len(t.step.Emitted) == 0 {
		return true
	}
	served := make([]service.Subset, len(m.promises))
	for i, p := range m.promises {
		reply, err := m.reply(t, i)
		if err != nil {
			reply.Unknown = err.Error()
		}
		switch {
		case reply.Unknown != "":
			m.noteGap(fmt.Sprintf("%s is not decided: %s; --property can leave it out", p.property.Name, reply.Unknown))
			return false
		case reply.Refused:
			t.broken = &violation{p.property, t}
			return true
		}
		served[i] = reply.After
	}
	t.served = served
	return true
}

// reply says how the service of the i-th promise takes a trail's last step.
func (m *matcher) reply(t *trail, i int) (service.Reply, error) {
	if t.prev != nil {
		return m.promises[i].Follow(t.prev.served[i], t.step.Emitted)
	}
	start, err := m.promises[i].Start(m.Config.Roots[0])
	return service.Reply{After: start}, err
}

// whyRefused explains a violation of an implements property. It needs only the last step, however long the log is.
func (m *matcher) whyRefused(v *violation) ([]string, error) {
	i := slices.IndexFunc(m.promises, func(p promise) bool { return p.property == v.property })
	p := m.promises[i]
	p.StopWhen(nil)
	p.Spend = nil
	reply, err := m.reply(v.at, i)
	if err != nil {
		return nil, err
	}
	allowed, err := p.Allowed(reply.After)
	if err != nil {
		return nil, err
	}
	event := v.at.step.Emitted[reply.Index]
	return []string{
		fmt.Sprintf("Node %s emits %s, which %s does not allow after the events before it.",
			m.Graph.Names[event.Node], m.FormatEvent(event), p.Name()),
		"At that node it allows " + allowedAt(event, allowed) + ".",
	}, nil
}

func allowedAt(refused value.Event, allowed []service.Shown) string {
	var words []string
	for _, event := range allowed {
		if event.Node == refused.Node {
			words = append(words, event.Text)
		}
	}
	if len(words) == 0 {
		return "no event"
	}
	return strings.Join(text.Abridged(words), ", ")
}
