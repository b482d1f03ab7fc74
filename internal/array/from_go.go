package array

import (
	"cmp"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// maxDepth bounds the nesting of Go values, and so ends one that contains itself.
const maxDepth = 200

// FromGo copies a Go value to a device. Messages call the value name.
func FromGo(op fault.Op, name string, dev device.Backend, value any) *Array {
	if m, ok := value.(mat.Matrix); ok && isMatrix(reflect.TypeOf(m)) {
		return fromMatrix(op, name, dev, m)
	}
	v := reflect.ValueOf(value)
	if v.Kind() == reflect.Slice && dtype.Of(v.Type().Elem()).Size() > 0 {
		t := dtype.Of(v.Type().Elem())
		return NewLeaf(device.UploadBytes(dev, t, sliceBytes(v, t)))
	}
	var root builder
	(&reader{op: op, name: name}).add(&root, v)
	return root.finish(dev).Item(0)
}

// reader walks a Go value, and knows where in it it is.
type reader struct {
	op    fault.Op
	name  string
	path  []pathStep
	depth int
}

func (r *reader) errorf(format string, args ...any) *fault.Error {
	return r.op.Errorf("%s "+format, append([]any{r.name + formatPath(r.path)}, args...)...)
}

// declare settles as much of b as a type says, so that an empty slice or a nil pointer has a type too.
// Within holds the types being declared around it.
func (r *reader) declare(b *builder, t reflect.Type, within []reflect.Type) {
	if slices.Contains(within, t) {
		panic(r.errorf("has the recursive type %v, but a tensor has a fixed depth", t))
	}
	within = append(within, t)
	kind, size := Record, 0
	switch t.Kind() {
	case reflect.Interface:
		return
	case reflect.Pointer:
		b.nullable = b.nullable || !isMatrix(t)
		r.declare(b, t.Elem(), within)
		return
	case reflect.Slice:
		kind = Level
	case reflect.Array:
		kind, size = Axis, t.Len()
	case reflect.String:
		kind = Text
	case reflect.Struct:
		if t.ConvertibleTo(reflect.TypeFor[Array]()) || t.ConvertibleTo(reflect.TypeFor[List]()) {
			panic(r.errorf("holds a tensor or a list; combine those with ragged.Record, ragged.NewList or ops.Concat"))
		}
		if isMatrix(t) {
			kind = Level
		} else if isOpaque(t) {
			panic(r.errorf("holds a %v, whose fields are private; convert it to a number or a string, as a time's UnixNano or Format does", t))
		}
	case reflect.Map:
		if t.Key().Kind() != reflect.String {
			panic(r.errorf("is a %v, but only a map with string keys makes a record", t))
		}
	default:
		if kind = Leaf; dtype.Of(t) == dtype.Invalid {
			panic(r.errorf("holds a %v, which no dtype can hold", t))
		}
	}
	var names []string
	if kind == Record {
		names = fieldNames(t)
	}
	if b.kind == Record && !slices.Equal(b.names, names) || !b.settle(kind, dtype.Of(t), size, t) {
		panic(r.errorf("holds %v, but the values before it hold %v; one place holds one type", t, cmp.Or(b.goType, reflect.TypeFor[mat.Matrix]())))
	}
	if kind == Level && t.Kind() == reflect.Struct {
		return // the width of a matrix is not in its type
	}
	if kind == Level || kind == Axis {
		r.declare(b.child, t.Elem(), within)
	}
	b.names = names
	for field := range structFields(t) {
		r.path = append(r.path, pathStep{name: &field.Name})
		r.declare(b.alignedField(field.Name), field.Type, within)
		r.path = r.path[:len(r.path)-1]
	}
}

// add appends a value whose type b may not have met.
func (r *reader) add(b *builder, v reflect.Value) {
	if v.Kind() == reflect.Interface {
		v = v.Elem()
	}
	if !v.IsValid() {
		b.addNull()
		return
	}
	if v.Type() != b.goType {
		r.declare(b, v.Type(), nil)
	}
	r.addDeclared(b, v)
}

func (r *reader) addDeclared(b *builder, v reflect.Value) {
	if r.depth++; r.depth > maxDepth {
		panic(r.op.Errorf("%s is nested more than %d deep; does it contain itself?", r.name, maxDepth))
	}
	switch kind := v.Kind(); {
	case kind == reflect.Interface:
		r.add(b, v)
	case kind == reflect.Pointer:
		if v.IsNil() {
			b.addNull()
		} else {
			r.addDeclared(b, v.Elem())
		}
	case b.kind == Level || b.kind == Axis:
		r.addItems(b.child, v)
		if b.n++; b.kind == Level {
			b.offsets.addInt(b.child.n)
		}
	case b.kind == Record:
		r.addFields(b, v)
		b.n++
	default:
		b.addElement(v)
	}
	r.depth--
}

func (r *reader) addItems(b *builder, v reflect.Value) {
	if v.Kind() == reflect.Struct {
		r.addMatrix(b, v)
		return
	}
	if (v.Kind() == reflect.Slice || v.CanAddr()) && dtype.Of(v.Type().Elem()).Size() > 0 {
		b.addBytes(sliceBytes(v, b.dtype))
		return
	}
	if v.Kind() == reflect.Slice && b.addDirectly(v) {
		return
	}
	r.path = append(r.path, pathStep{})
	for i := range v.Len() {
		r.path[len(r.path)-1].index = i
		r.addDeclared(b, v.Index(i))
	}
	r.path = r.path[:len(r.path)-1]
}

func (r *reader) addFields(b *builder, v reflect.Value) {
	r.path = append(r.path, pathStep{})
	last := len(r.path) - 1
	if v.Kind() == reflect.Map {
		for entry := v.MapRange(); entry.Next(); {
			name := entry.Key().String()
			r.path[last].name = &name
			r.add(b.alignedField(name), entry.Value())
		}
	} else {
		v = addressable(v)
		for k := range b.names {
			r.path[last].name = &b.names[k]
			if v.NumField() == len(b.names) {
				r.addDeclared(b.alignedField(b.names[k]), readable(v.Field(k)))
			} else {
				r.addDeclared(b.alignedField(b.names[k]), readable(v.FieldByName(b.names[k])))
			}
		}
	}
	r.path = r.path[:last]
}
