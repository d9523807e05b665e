package translate

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

const (
	// mostListed is the most values of a range, an enum or a sequence that are taken one by one. More get a quantifier.
	mostListed = 8

	// mostMembers limits the families of a record type's values.
	mostMembers = 256
)

var nodeType = &ir.Type{Kind: ir.NodeType}

// itemTypes lists the types of the items of a record or a message.
func itemTypes(of *ir.Type) []*ir.Type {
	typeOf := func(field *ir.Field) *ir.Type { return field.Type }
	if of.Kind == ir.RecordType {
		return mapped(of.Record.Fields, typeOf)
	}
	return append([]*ir.Type{nodeType, nodeType}, mapped(of.Message.Fields, typeOf)...)
}

func (t *translator) sortOf(of *ir.Type) *smt.Sort {
	switch of.Kind {
	case ir.BoolType:
		return smt.Bool
	case ir.IntType:
		return smt.Int
	case ir.NodeType:
		return t.Node
	case ir.EnumType:
		if t.enums[of.Enum] == nil {
			t.enums[of.Enum] = t.Sort(of.Enum.Name, of.Enum.Values...)
		}
		return t.enums[of.Enum]
	default:
		t.giveUp("a value of this type here")
		return nil
	}
}

// literal returns the bool, integer or enum's value with a number.
func (t *translator) literal(of *ir.Type, n int64) *value {
	switch of.Kind {
	case ir.BoolType:
		return t.boolean(t.Truth(n != 0))
	case ir.EnumType:
		return t.newValue(value{kind: of.Kind, word: t.sortOf(of).Values[n]})
	default:
		return t.number(n)
	}
}

// blank returns some value with the form of a type, to stand where none means anything.
func (t *translator) blank(of *ir.Type) *value {
	switch of.Kind {
	case ir.BoolType, ir.IntType, ir.EnumType:
		return t.literal(of, 0)
	case ir.NodeType:
		return t.node(t.root)
	case ir.OptionalType:
		return t.blank(of.Elem).withNone(t.True)
	case ir.RecordType, ir.MessageType:
		return t.newValue(value{kind: of.Kind, fields: mapped(itemTypes(of), t.blank)})
	case ir.SeqType:
		return t.sequence(of.Elem, nil)
	case ir.MapType:
		return t.newValue(value{kind: of.Kind, table: &table{t.Var(t.sortOf(of.Key)), t.False, t.blank(of.Elem)}})
	default:
		return t.newValue(value{kind: of.Kind, distinct: true})
	}
}

// constant evaluates an expression that depends on nothing but N. A fault in it is one of the whole instance.
func (t *translator) constant(e *ir.Expr) (v *value) {
	faults := t.faultsOf(func() { v = t.value(e) })
	t.setupFaults = t.Or(t.setupFaults, faults)
	return v
}

func (t *translator) namedConstant(c *ir.Const) *value {
	if _, given := t.Config.Values[c]; given {
		t.giveUp("a constant that another spec sets")
	}
	if t.constants[c] == nil {
		definition := c.Value
		if override := t.Config.Consts[c]; override != nil {
			definition = override
		}
		t.constants[c] = t.constant(definition)
	}
	return t.constants[c]
}

func (t *translator) ends(of *ir.Type) (lo, hi term) {
	return t.wordOf(t.constant(of.Lo)), t.wordOf(t.constant(of.Hi))
}

// plays says that a node has what is declared in a role. Every node has what is declared in none.
func (t *translator) plays(node term, role *ir.Role) term {
	if role == nil {
		return t.True
	}
	return t.hasRole(role.Index, node)
}

// within says that a value lies within the ranges, lengths and roles of a declared type.
func (t *translator) within(v *value, of *ir.Type) term {
	switch of.Kind {
	case ir.IntType:
		if of.Lo != nil {
			return t.And(t.atMost(t.constant(of.Lo), v), t.atMost(v, t.constant(of.Hi)))
		}
	case ir.NodeType:
		return t.plays(v.word, of.Role)
	case ir.OptionalType:
		return t.Or(v.none, t.within(v, of.Elem))
	case ir.RecordType, ir.MessageType:
		all := t.True
		for i, item := range itemTypes(of) {
			all = t.And(all, t.Or(v.fields[i].undefined, t.within(v.fields[i], item)))
		}
		return all
	case ir.SetType:
		return t.elementsWithin(v, of)
	case ir.SeqType:
		if of.Max == nil {
			return t.elementsWithin(v, of)
		}
		return t.And(t.Le(v.size, t.wordOf(t.constant(of.Max))), t.elementsWithin(v, of))
	case ir.MapType:
		key := t.Var(v.table.key.Sort)
		isKey := t.isKey(key, of)
		fits := t.Implies(isKey, t.within(t.itemAt(v.table, key), of.Elem))
		return t.Forall([]term{key}, t.And(t.Eq(t.hasKey(v.table, key), isKey), fits))
	case ir.BoolType, ir.EnumType, ir.BagType, ir.GraphType:
	}
	return t.True
}

func (t *translator) elementsWithin(v *value, of *ir.Type) term {
	return t.every(v.members, func(element *value) term { return t.within(element, of.Elem) })
}

func (t *translator) isKey(key term, of *ir.Type) term {
	return t.within(t.newValue(value{kind: of.Key.Kind, word: key}), of.Key)
}

// checked evaluates an expression whose value must lie within a declared type.
func (t *translator) checked(e *ir.Expr, declared *ir.Type) *value {
	v := t.value(e)
	t.failIf(t.Not(t.within(v, declared)))
	return v
}

// anyValue returns a value of a declared type as new functions of some variables. That it is within the type is for
// the caller to assume.
func (t *translator) anyValue(name string, of *ir.Type, args []term) *value {
	switch of.Kind {
	case ir.OptionalType:
		return t.anyValue(name, of.Elem, args).withNone(t.function(name+".none", smt.Bool, args))
	case ir.RecordType:
		fields := mapped(of.Record.Fields, func(field *ir.Field) *value { return t.anyValue(name+"."+field.Name, field.Type, args) })
		return t.newValue(value{kind: of.Kind, fields: fields})
	case ir.SetType:
		return t.anySet(name, of, args)
	case ir.SeqType:
		return t.anySequence(name, of, args)
	case ir.MapType:
		key := t.Var(t.sortOf(of.Key))
		item := t.anyValue(name, of.Elem, append(slices.Clip(args), key))
		return t.newValue(value{kind: of.Kind, table: &table{key, t.isKey(key, of), item}})
	default:
		word := t.function(name, t.sortOf(of), args)
		if of.Lo != nil {
			word.Symbol.Magnitude = largest(t.ends(of))
		}
		return t.newValue(value{kind: of.Kind, word: word})
	}
}

// anySet has one predicate for each family of the values of its elements' type.
func (t *translator) anySet(name string, of *ir.Type, args []term) *value {
	members := t.universe(of.Elem)
	for i, m := range members {
		members[i].Guard = t.And(m.Guard, t.function(name+".has", smt.Bool, slices.Concat(args, m.Vars)))
	}
	return t.newValue(value{kind: ir.SetType, members: members, distinct: true})
}

// universe lists each value of a type once. The type may hold no collection.
func (t *translator) universe(of *ir.Type) []member {
	switch of.Kind {
	case ir.BoolType:
		return t.literals(of, 0, 1)
	case ir.EnumType:
		if count := len(of.Enum.Values); count <= mostListed {
			return t.literals(of, 0, int64(count)-1)
		}
	case ir.IntType:
		if of.Lo != nil {
			return t.integers(t.ends(of)).members
		}
	case ir.NodeType:
	case ir.OptionalType:
		return append(t.universe(of.Elem), t.single(t.True, t.blank(of)))
	case ir.RecordType, ir.MessageType:
		return t.tuples(of.Kind, itemTypes(of))
	default:
		t.giveUp("a set of sets, sequences or maps, or a quantifier over them")
	}
	v := t.Var(t.sortOf(of))
	element := t.newValue(value{kind: of.Kind, word: v})
	return []member{{theory.Family{Vars: []term{v}, Guard: t.within(element, of)}, element}}
}

func (t *translator) literals(of *ir.Type, lo, hi int64) []member {
	var members []member
	for n := lo; n <= hi; n++ {
		members = append(members, t.single(t.True, t.literal(of, n)))
	}
	return members
}

// tuples lists each way to give a value to each of some types, as the fields of one value.
func (t *translator) tuples(kind ir.Kind, types []*ir.Type) []member {
	tuples := []member{t.single(t.True, t.newValue(value{kind: kind}))}
	for _, of := range types {
		var longer []member
		for _, last := range t.universe(of) {
			for _, front := range tuples {
				family := theory.Family{Vars: slices.Concat(front.Vars, last.Vars), Guard: t.And(front.Guard, last.Guard)}
				fields := append(slices.Clip(front.element.fields), last.element)
				longer = append(longer, member{family, t.newValue(value{kind: kind, fields: fields})})
			}
		}
		if len(longer) > mostMembers {
			t.giveUp("a type with so many values")
		}
		tuples = longer
	}
	return tuples
}

// unchecked returns a type without the range or the role that an expression's type may have, but need not keep to.
func unchecked(of *ir.Type) *ir.Type {
	if of == nil {
		return nil
	}
	return &ir.Type{Kind: of.Kind, Elem: unchecked(of.Elem), Key: of.Key, Enum: of.Enum, Record: of.Record, Message: of.Message}
}

// convert faults on each none that a type has no room for.
func (t *translator) convert(v *value, to *ir.Type) *value {
	t.failIf(t.strayNone(v, to))
	return t.withoutStrayNone(v, to)
}

func (t *translator) strayNone(v *value, to *ir.Type) term {
	if to.Kind == ir.OptionalType {
		return t.And(t.Not(v.none), t.strayNone(v.withNone(t.False), to.Elem))
	}
	inside := t.some(v.members, func(element *value) term { return t.strayNone(element, to.Elem) })
	if v.kind == ir.MapType {
		key := t.Var(v.table.key.Sort)
		inside = t.Exists([]term{key}, t.And(t.hasKey(v.table, key), t.strayNone(t.itemAt(v.table, key), to.Elem)))
	}
	return t.Or(v.none, inside)
}

func (t *translator) withoutStrayNone(v *value, to *ir.Type) *value {
	if to.Kind == ir.OptionalType {
		return t.withoutStrayNone(v, to.Elem).withNone(v.none)
	}
	out := v.withNone(t.False)
	out.members = mapped(v.members, func(m member) member { return member{m.Family, t.withoutStrayNone(m.element, to.Elem)} })
	if v.table != nil {
		out.table = &table{v.table.key, v.table.domain, t.withoutStrayNone(v.table.item, to.Elem)}
	}
	return out
}
