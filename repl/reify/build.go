package reify

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

var kinds = [...]reflect.Kind{
	types.Bool: reflect.Bool, types.String: reflect.String, types.UnsafePointer: reflect.UnsafePointer,
	types.Int: reflect.Int, types.Int8: reflect.Int8, types.Int16: reflect.Int16, types.Int32: reflect.Int32,
	types.Int64: reflect.Int64, types.Uint: reflect.Uint, types.Uint8: reflect.Uint8, types.Uint16: reflect.Uint16,
	types.Uint32: reflect.Uint32, types.Uint64: reflect.Uint64, types.Uintptr: reflect.Uintptr,
	types.Float32: reflect.Float32, types.Float64: reflect.Float64,
	types.Complex64: reflect.Complex64, types.Complex128: reflect.Complex128,
	types.UntypedNil: reflect.UnsafePointer,
}

var directions = [...]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}

// start returns the run-time type of typ. The drafts that it leads to are finished later, which ends any recursion.
func (t *Types) start(typ types.Type) reflect.Type {
	typ = types.Unalias(typ)
	if basic, ok := typ.(*types.Basic); ok {
		return rtype.Basic(kinds[types.Default(basic).(*types.Basic).Kind()])
	}
	if t.recent[typ] == nil {
		t.recent[typ] = t.build(typ)
	}
	return t.recent[typ]
}

func (t *Types) build(typ types.Type) reflect.Type {
	switch typ := typ.(type) {
	case *types.Pointer:
		return reflect.PointerTo(t.start(typ.Elem()))
	case *types.Slice:
		return reflect.SliceOf(t.start(typ.Elem()))
	case *types.Array:
		return arrayOf(typ, t.start(typ.Elem()))
	case *types.Chan:
		return reflect.ChanOf(directions[typ.Dir()], t.start(typ.Elem()))
	case *types.Map:
		return reflect.MapOf(t.start(typ.Key()), t.start(typ.Elem()))
	case *types.Signature:
		return reflect.FuncOf(each(typ.Params(), t.start), each(typ.Results(), t.start), typ.Variadic())
	case *types.Interface:
		if typ.NumMethods() == 0 {
			return reflect.TypeFor[any]()
		}
	case *types.Struct:
		special := func(field *types.Var) bool { return field.Embedded() || field.Name() == "_" }
		if owner := compiledOwner(typ); owner != nil {
			return owner
		} else if !slices.ContainsFunc(slices.Collect(typ.Fields()), special) {
			return reflect.StructOf(t.fields(typ))
		}
	case *types.Named:
		if result := compiled(typ); result != nil {
			return result
		}
	default:
		panic(fmt.Errorf("%s has no values", typ))
	}
	return t.draft(typ)
}

// arrayOf refuses an array so large that allocating one would end the process.
func arrayOf(array *types.Array, elem reflect.Type) reflect.Type {
	const limit = 1 << 33
	if elem.Size() > 0 && uintptr(array.Len()) > limit/elem.Size() {
		panic(fmt.Errorf("type %s is larger than 8 GiB", spell(array, false)))
	}
	return reflect.ArrayOf(int(array.Len()), elem)
}

// draft returns a type that reflect cannot make: the one already built, unless its methods have changed since.
func (t *Types) draft(typ types.Type) reflect.Type {
	key, serial := t.Key(typ)
	known, ok := t.staged[key]
	if !ok {
		known, ok = t.built[key]
	}
	if ok && serial <= known.serial {
		return known.typ
	}
	value, pointer := methodSets(typ)
	fingerprint := t.fingerprint(typ)
	if ok && fingerprint == known.fingerprint {
		t.staged[key] = built{known.typ, serial, fingerprint}
		t.unfinished = append(t.unfinished, func() { // asking for the methods again compiles their new bodies
			t.start(typ.Underlying())
			t.methods(append(value, pointer...))
		})
		return known.typ
	}

	spec := rtype.Spec{Layout: t.layout(typ), String: spell(typ, false), Methods: len(value), PointerMethods: len(pointer)}
	if named, ok := typ.(*types.Named); ok {
		spec.Named, spec.PkgPath = true, named.Obj().Pkg().Path()
	}
	d := rtype.New(spec)
	t.staged[key] = built{d.Type(), serial, fingerprint}
	t.unfinished = append(t.unfinished, func() {
		t.setUnderlying(d, typ.Underlying())
		if err := d.SetMethods(t.methods(value), t.methods(pointer)); err != nil {
			panic(err)
		}
	})
	return d.Type()
}

func (t *Types) setUnderlying(d *rtype.Draft, underlying types.Type) {
	switch u := underlying.(type) {
	case *types.Struct:
		if compiledOwner(u) == nil {
			d.SetFields(t.fields(u))
		}
	case *types.Interface:
		var methods []rtype.Method
		for method := range u.Methods() {
			methods = append(methods, t.method(method, method.Type()))
		}
		d.SetInterface(methods)
	default:
		d.SetUnderlying(t.start(u))
	}
}

// layout returns a type of the same kind and memory layout that leads to no other declared type.
func (t *Types) layout(typ types.Type) reflect.Type {
	word := func(types.Type) reflect.Type { return reflect.TypeFor[*byte]() }
	switch u := typ.Underlying().(type) {
	case *types.Pointer:
		return word(u)
	case *types.Slice:
		return reflect.TypeFor[[]byte]()
	case *types.Chan:
		return reflect.TypeFor[chan int]()
	case *types.Map:
		return reflect.TypeFor[map[int]int]()
	case *types.Signature:
		return reflect.FuncOf(each(u.Params(), word), each(u.Results(), word), false)
	case *types.Array:
		return arrayOf(u, t.layout(u.Elem()))
	case *types.Interface:
		if u.NumMethods() > 0 {
			return reflect.TypeFor[error]()
		}
	case *types.Struct:
		if owner := compiledOwner(u); owner != nil {
			return owner
		}
		fields := make([]reflect.StructField, u.NumFields())
		for i := range fields {
			fields[i] = reflect.StructField{Name: "F" + strconv.Itoa(i), Type: t.layout(u.Field(i).Type())}
			if u.Field(i).Name() == "_" {
				fields[i].Name, fields[i].PkgPath = "_", "main"
			}
		}
		return rtype.StructOf(fields)
	}
	return t.start(typ.Underlying())
}

// compiledOwner returns the compiled type that declares a struct, whose private fields the checker does not know.
func compiledOwner(s *types.Struct) reflect.Type {
	if s.NumFields() == 0 {
		return nil
	}
	last := s.Field(s.NumFields() - 1)
	if last.Exported() || last.Pkg().Path() == "main" {
		return nil
	}
	for _, name := range last.Pkg().Scope().Names() {
		obj, ok := last.Pkg().Scope().Lookup(name).(*types.TypeName)
		if ok && !obj.IsAlias() && obj.Type().Underlying() == s {
			return compiled(obj.Type().(*types.Named))
		}
	}
	return nil
}

func (t *Types) fields(s *types.Struct) []reflect.StructField {
	fields := make([]reflect.StructField, s.NumFields())
	for i := range fields {
		field := s.Field(i)
		fields[i] = reflect.StructField{
			Name: field.Name(), PkgPath: privatePath(field), Type: t.start(field.Type()),
			Tag: reflect.StructTag(s.Tag(i)), Anonymous: field.Embedded(),
		}
	}
	return fields
}

// methodSets returns the methods of a type and of a pointer to it. A private type that the binary lacks has none.
func methodSets(typ types.Type) (value, pointer []*types.Selection) {
	named, _ := typ.(*types.Named)
	if types.IsInterface(typ) || named != nil && !named.Obj().Exported() && !declaredHere(named.Obj()) {
		return nil, nil
	}
	return slices.Collect(types.NewMethodSet(typ).Methods()), slices.Collect(types.NewMethodSet(types.NewPointer(typ)).Methods())
}

func (t *Types) methods(set []*types.Selection) []rtype.Method {
	methods := make([]rtype.Method, len(set))
	for i, selection := range set {
		methods[i] = t.method(selection.Obj(), selection.Type())
		methods[i].Code = t.declarations.Method(selection)
	}
	return methods
}

func (t *Types) method(obj types.Object, signature types.Type) rtype.Method {
	return rtype.Method{Name: obj.Name(), PkgPath: privatePath(obj), Type: t.start(signature)}
}

func privatePath(obj types.Object) string {
	if obj.Exported() {
		return ""
	}
	return obj.Pkg().Path()
}

func each[T any](tuple *types.Tuple, convert func(types.Type) T) (converted []T) {
	for v := range tuple.Variables() {
		converted = append(converted, convert(v.Type()))
	}
	return converted
}
