package rtype

import (
	"cmp"
	"go/token"
	"math/rand/v2"
	"reflect"
	"slices"
	"unsafe"
)

// Spec describes a type before its parts exist.
type Spec struct {
	// Layout has the kind and memory layout of the type, and as many parameters if it is a function.
	Layout  reflect.Type
	String  string // "main.T", or the literal of a type that has no name
	Named   bool
	PkgPath string
	// Methods and PointerMethods are the sizes of the method sets of the type and of a pointer to it.
	Methods, PointerMethods int
}

// Draft is a type that others may already refer to, but that holds no value until its parts and methods are set.
type Draft struct {
	*header
	pointer    *Draft
	methods    []method
	uncommon   *uncommon
	parameters []*header
}

// New starts a type.
func New(spec Spec) *Draft {
	var parameters int
	if spec.Layout.Kind() == reflect.Func {
		parameters = spec.Layout.NumIn() + spec.Layout.NumOut()
	}
	memory := reflect.New(reflect.StructOf([]reflect.StructField{
		{Name: "Kind", Type: descriptor(spec.Layout.Kind())},
		{Name: "Uncommon", Type: reflect.TypeFor[uncommon]()},
		{Name: "Parameters", Type: reflect.ArrayOf(parameters, reflect.TypeFor[*header]())},
		{Name: "Methods", Type: reflect.ArrayOf(spec.Methods, reflect.TypeFor[method]())},
	})).Elem()
	part := func(i int) unsafe.Pointer { return memory.Field(i).Addr().UnsafePointer() }
	d := &Draft{
		header:     (*header)(part(0)),
		uncommon:   (*uncommon)(part(1)),
		parameters: memory.Field(2).Slice(0, parameters).Interface().([]*header),
		methods:    memory.Field(3).Slice(0, spec.Methods).Interface().([]method),
	}
	keep(d.header)

	*d.header = *headerOf(spec.Layout)
	d.hash, d.name, d.pointerTo = rand.Uint32(), nameOffset(spec.String, ""), 0
	d.flags = d.flags&^(flagExtraStar|flagNamed) | flagUncommon
	if spec.Named {
		d.flags |= flagNamed
	}
	d.uncommon.methodsOffset = uint32(uintptr(part(3)) - uintptr(part(1)))
	if spec.PkgPath != "" {
		d.uncommon.pkgPath = nameOffset(spec.PkgPath, "")
	}
	d.SetUnderlying(spec.Layout)

	if spec.PointerMethods > 0 {
		d.pointer = New(Spec{Layout: reflect.TypeFor[*byte](), String: "*" + spec.String, PkgPath: spec.PkgPath, Methods: spec.PointerMethods})
		(*elemType)(unsafe.Pointer(d.pointer.header)).elem = d.header
		d.pointerTo = d.pointer.offset()
	}
	return d
}

func descriptor(kind reflect.Kind) reflect.Type {
	switch kind {
	case reflect.Array:
		return reflect.TypeFor[arrayType]()
	case reflect.Chan:
		return reflect.TypeFor[chanType]()
	case reflect.Func:
		return reflect.TypeFor[funcType]()
	case reflect.Interface:
		return reflect.TypeFor[interfaceType]()
	case reflect.Map:
		return reflect.TypeFor[mapType]()
	case reflect.Pointer, reflect.Slice:
		return reflect.TypeFor[elemType]()
	case reflect.Struct:
		return reflect.TypeFor[structType]()
	}
	return reflect.TypeFor[header]()
}

// Type returns the type.
func (d *Draft) Type() reflect.Type { return d.reflect() }

// SetUnderlying gives the type the elements, parameters, fields or interface methods of u.
func (d *Draft) SetUnderlying(u reflect.Type) {
	own := *d.header
	typedmemmove(headerOf(descriptor(u.Kind())), unsafe.Pointer(d.header), unsafe.Pointer(headerOf(u)))
	*d.header = own
	if u.Kind() == reflect.Func {
		for i, parameter := range slices.AppendSeq(slices.Collect(u.Ins()), u.Outs()) {
			d.parameters[i] = headerOf(parameter)
		}
	}
}

// SetFields replaces a struct's fields by as many of the same layout.
func (d *Draft) SetFields(fields []reflect.StructField) {
	s := (*structType)(unsafe.Pointer(d.header))
	s.fields = slices.Clone(s.fields)
	for i, field := range fields {
		s.fields[i].name = encodeName(field.Name, string(field.Tag), "", field.Anonymous)
		s.fields[i].typ = headerOf(field.Type)
		if field.PkgPath != "" {
			s.pkgPath = encodeName(field.PkgPath, "", "", false)
		}
	}
}

// StructOf is reflect.StructOf for fields that are not embedded, except that == skips blank fields, as in Go.
func StructOf(fields []reflect.StructField) reflect.Type {
	t := reflect.StructOf(fields)
	blank := func(field reflect.StructField) bool { return field.Name == "_" }
	if !t.Comparable() || !slices.ContainsFunc(fields, blank) {
		return t
	}
	compared := slices.DeleteFunc(slices.Collect(t.Fields()), blank)
	d := New(Spec{Layout: t, String: t.String()})
	d.equal = func(a, b unsafe.Pointer) bool {
		return !slices.ContainsFunc(compared, func(field reflect.StructField) bool {
			return !headerOf(field.Type).equal(unsafe.Add(a, field.Offset), unsafe.Add(b, field.Offset))
		})
	}
	return d.Type()
}

// Method is a method of a type or an interface.
type Method struct {
	Name    string
	PkgPath string       // empty when Name is exported
	Type    reflect.Type // without the receiver
	Code    *Slot        // takes the receiver first; nil for an interface
}

// sortMethods puts methods in the order in which the runtime matches them, and counts the exported ones.
func sortMethods(methods []Method) (exported int) {
	private := func(m Method) int { return min(len(m.PkgPath), 1) }
	slices.SortFunc(methods, func(a, b Method) int {
		return cmp.Or(private(a)-private(b), cmp.Compare(a.Name, b.Name), cmp.Compare(a.PkgPath, b.PkgPath))
	})
	for exported < len(methods) && token.IsExported(methods[exported].Name) {
		exported++
	}
	return exported
}

// SetInterface sets the methods that an interface asks for.
func (d *Draft) SetInterface(methods []Method) {
	sortMethods(methods)
	i := (*interfaceType)(unsafe.Pointer(d.header))
	i.methods = nil
	for _, m := range methods {
		i.methods = append(i.methods, interfaceMethod{nameOffset(m.Name, m.PkgPath), headerOf(m.Type).offset()})
	}
}

// SetMethods sets the method sets of the type and of a pointer to it.
func (d *Draft) SetMethods(value, pointer []Method) error {
	exported := sortMethods(value)
	for i, m := range value {
		viaInterface := m
		if d.flags&flagDirect == 0 { // an interface passes a pointer to the value
			viaInterface = pointer[slices.IndexFunc(pointer, func(p Method) bool { return p.Name == m.Name && p.PkgPath == m.PkgPath })]
		}
		if err := cmp.Or(m.Code.reserveEntry(), viaInterface.Code.reserveEntry()); err != nil {
			return err
		}
		d.methods[i] = method{nameOffset(m.Name, m.PkgPath), headerOf(m.Type).offset(), viaInterface.Code.entry, m.Code.entry}
	}
	d.uncommon.count, d.uncommon.exported = uint16(len(value)), uint16(exported)
	if d.pointer == nil {
		return nil
	}
	return d.pointer.SetMethods(pointer, nil)
}
