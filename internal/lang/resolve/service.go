package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// loadServices reads the spec that each implements property names, and matches it with this one.
func (c *checker) loadServices() {
	if c.isService || len(c.errors) > 0 {
		return
	}
	loaded := 0
	for _, s := range c.symbols {
		if s.keyword != string(ir.Implements) {
			continue
		}
		target := s.decl.Target
		loaded++
		if loaded > maxServices {
			c.stop(target.Span, "a spec implements at most %d services", maxServices)
		}
		if service := c.loadService(target); service != nil {
			c.matchTopology(service, target)
			s.property.Service = &ir.Service{Spec: service, Events: c.matchEvents(service, target), Consts: c.matchConsts(service)}
		}
	}
}

// loadService gives nil if the service has errors, which become this spec's.
func (c *checker) loadService(target syntax.Word) *ir.Spec {
	source, err := c.open(target.Span.File, target.Text)
	if err != nil {
		c.report(target.Span, "%v", err)
		return nil
	}
	service := newChecker(c.open)
	service.isService = true
	service.load(source)
	c.spec.Files = append(c.spec.Files, service.spec.Files...)
	for _, fault := range service.errors {
		c.report(fault.Span, "%s", fault.Message)
	}
	if len(service.errors) > 0 {
		return nil
	}
	service.spec.Names = service
	return service.spec
}

func (c *checker) matchTopology(service *ir.Spec, target syntax.Word) {
	if service.Topology == ir.Tree && c.spec.Topology != ir.Tree {
		c.report(target.Span, "this service runs on the tree of the spec that implements it; declare `topology tree`")
	}
}

func (c *checker) matchEvents(service *ir.Spec, target syntax.Word) []*ir.Event {
	if len(service.Events) == 0 {
		c.report(target.Span, "this service declares no `event`, so every spec would implement it")
	}
	matched := make([]*ir.Event, len(c.spec.Events))
	for _, theirs := range service.Events {
		s := c.names[events][theirs.Name]
		if s == nil {
			c.report(target.Span, "the service has the event `%s`, at %s, and this spec does not declare it%s",
				theirs.Name, theirs.Span, syntax.DidYouMean(theirs.Name, keys(c.names[events])))
			continue
		}
		matched[s.event.Index] = theirs
		c.matchFields(s, theirs)
	}
	return matched
}

func (c *checker) matchFields(s *symbol, theirs *ir.Event) {
	ours := s.event
	if len(ours.Fields) != len(theirs.Fields) {
		c.report(s.name.Span, "`%s` has %s here, but %d in the service, at %s",
			ours.Name, text.Count(len(ours.Fields), "field"), len(theirs.Fields), theirs.Span)
		return
	}
	c.requireSameOrder(ours.Fields, theirs.Fields)
	for i, field := range ours.Fields {
		if other := theirs.Fields[i]; alike(field.Type, other.Type) {
			c.requireSameOrderWithin(field.Type, other.Type)
		} else {
			c.report(field.Span, "`%s` is %s here, but %s in the service, at %s", field.Name, describe(field.Type), describe(other.Type), other.Span)
		}
	}
}

// requireSameOrder refuses a name that two lists of fields have in different places. Fields match by position, so the
// service would read one as another.
func (c *checker) requireSameOrder(ours, theirs []*ir.Field) {
	for place, field := range ours {
		other := slices.IndexFunc(theirs, func(f *ir.Field) bool { return f.Name == field.Name })
		if other >= 0 && other != place {
			c.report(field.Span, "`%s` is field %d here, but field %d in the service, at %s; fields match by position",
				field.Name, place+1, other+1, theirs[other].Span)
			return
		}
	}
}

// requireSameOrderWithin is requireSameOrder for the records in two types that are alike.
func (c *checker) requireSameOrderWithin(ours, theirs *ir.Type) {
	ours = required(ours)
	theirs = required(theirs)
	if ours.Kind == ir.RecordType {
		c.requireSameOrder(ours.Record.Fields, theirs.Record.Fields)
		for i, field := range ours.Record.Fields {
			c.requireSameOrderWithin(field.Type, theirs.Record.Fields[i].Type)
		}
	}
	if ours.Elem != nil {
		c.requireSameOrderWithin(ours.Elem, theirs.Elem)
	}
}

func (c *checker) matchConsts(service *ir.Spec) map[*ir.Const]*ir.Const {
	matched := map[*ir.Const]*ir.Const{}
	for _, theirs := range service.Consts {
		s := c.names[values][theirs.Name]
		if s == nil || s.constant == nil {
			continue
		}
		matched[theirs] = s.constant
		if ours := s.constant.Value.Type; alike(ours, theirs.Value.Type) {
			c.requireSameOrderWithin(ours, theirs.Value.Type)
		} else {
			c.report(s.name.Span, "the service takes its `%s` from this spec, but it is %s here and %s at %s",
				theirs.Name, describe(ours), describe(theirs.Value.Type), theirs.Span)
		}
	}
	return matched
}

// alike reports whether values of two specs' types can be compared: records by position, and enum values by name.
func alike(a, b *ir.Type) bool {
	a, b = required(a), required(b)
	switch {
	case a.Kind != b.Kind:
		return false
	case a.Kind == ir.RecordType:
		return slices.EqualFunc(a.Record.Fields, b.Record.Fields, func(x, y *ir.Field) bool { return alike(x.Type, y.Type) })
	case a.Kind == ir.MapType && !alike(a.Key, b.Key):
		return false
	}
	return a.Elem == nil || alike(a.Elem, b.Elem)
}
