package tracefile

import "reflect"

// Convert copies a [Trace] into the public type of the same shape, or back. Nil stays nil.
// Parts that have the same type in both, such as the nodes' variables, are shared.
func Convert[To, From any](from *From) (to *To) {
	convert(reflect.ValueOf(&to).Elem(), reflect.ValueOf(from))
	return to
}

func convert(to, from reflect.Value) {
	switch {
	case from.IsZero():
	case from.Type() == to.Type():
		to.Set(from)
	case from.Kind() == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		convert(to.Elem(), from.Elem())
	case from.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), from.Len(), from.Len()))
		for i := range from.Len() {
			convert(to.Index(i), from.Index(i))
		}
	case from.Kind() == reflect.Struct:
		for i := range from.NumField() {
			convert(to.Field(i), from.Field(i))
		}
	default:
		to.Set(from.Convert(to.Type()))
	}
}
