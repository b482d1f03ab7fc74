package reify

import (
	"reflect"
	"sync"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/repl/rtype"
)

// Migrate gives the latest revision to each value that the variables lead to through an interface.
func (t *Types) Migrate(variables []reflect.Value) {
	m := migration{types: t, seen: map[visit]bool{}, holds: map[reflect.Type]bool{}, pending: append(variables, t.watched.pointers()...)}
	for len(m.pending) > 0 {
		v := m.pending[len(m.pending)-1]
		m.pending = m.pending[:len(m.pending)-1]
		m.update(v)
	}
}

type migration struct {
	types   *Types
	seen    map[visit]bool
	holds   map[reflect.Type]bool
	pending []reflect.Value // reached through a pointer, so that a long list does not deepen the stack
}

type visit struct {
	typ     reflect.Type
	address unsafe.Pointer
	length  int
}

func (m *migration) first(v reflect.Value, length int) bool {
	key := visit{v.Type(), v.UnsafePointer(), length}
	if v.IsNil() || m.seen[key] {
		return false
	}
	m.seen[key] = true
	return true
}

// update migrates what the variable v leads to, and reports whether its own bytes changed.
func (m *migration) update(v reflect.Value) (changed bool) {
	if !m.mayHold(v.Type()) {
		return false
	}
	switch v.Kind() {
	case reflect.Interface:
		return m.updateInterface(rtype.InterfaceOf(m.types.Latest(v.Type())), (*rtype.Words)(v.Addr().UnsafePointer()))
	case reflect.Pointer:
		if m.first(v, 0) {
			m.pending = append(m.pending, v.Elem())
		}
	case reflect.Array, reflect.Slice:
		if v.Kind() == reflect.Array || m.first(v, v.Len()) {
			for i := range v.Len() {
				changed = m.update(v.Index(i)) || changed
			}
		}
	case reflect.Chan:
		if m.first(v, 0) && v.Len() > 0 {
			m.pending = append(m.pending, rtype.Buffer(v))
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[sync.Map]() {
			m.updateSyncMap(v.Addr().Interface().(*sync.Map))
		}
		for field, value := range v.Fields() {
			if walked(field) {
				changed = m.update(reflect.NewAt(field.Type, value.Addr().UnsafePointer()).Elem()) || changed
			}
		}
	case reflect.Map:
		if m.first(v, 0) {
			m.updateMap(v)
		}
	}
	return changed
}

func (m *migration) updateInterface(iface rtype.Interface, w *rtype.Words) (changed bool) {
	dynamic := iface.Dynamic(*w)
	if dynamic == nil {
		return false
	}
	held, data := rtype.Held(dynamic, w), w.Data
	if dynamic == reflect.TypeOf(dynamic) { // a reflect.Type
		data = reflect.ValueOf(m.types.Latest(held.Interface().(reflect.Type))).UnsafePointer()
	} else {
		m.update(held)
	}
	moved, ok := iface.Hold(m.types.Latest(dynamic), data)
	if changed = ok && moved != *w; changed {
		*w = moved
	}
	return changed
}

func (m *migration) updateMap(v reflect.Value) {
	variable := func(value reflect.Value) reflect.Value {
		copied := reflect.New(value.Type()).Elem()
		copied.Set(value)
		return copied
	}
	for _, oldKey := range v.MapKeys() {
		if !v.MapIndex(oldKey).IsValid() { // a NaN
			continue
		}
		key, elem := variable(oldKey), variable(v.MapIndex(oldKey))
		if keyChanged, elemChanged := m.update(key), m.update(elem); keyChanged || elemChanged {
			v.SetMapIndex(oldKey, reflect.Value{})
			v.SetMapIndex(key, elem)
		}
	}
}

func (m *migration) updateSyncMap(entries *sync.Map) {
	for oldKey, value := range entries.Range {
		if entry := [...]any{oldKey, value}; m.update(reflect.ValueOf(&entry).Elem()) {
			entries.Delete(oldKey)
			entries.Store(entry[0], entry[1])
		}
	}
}

// walked reports whether a field may hold a cell's value. Other packages' private state is theirs to guard.
func walked(field reflect.StructField) bool {
	switch field.PkgPath {
	case "", "main", "container/list", "container/ring", "errors", "fmt", "sync/atomic":
		return true
	case "context":
		return field.Anonymous || field.Type.Kind() == reflect.Interface
	}
	return false
}

// mayHold reports whether values of a type may lead to an interface. A recursive type counts as one that may.
func (m *migration) mayHold(t reflect.Type) bool {
	holds, ok := m.holds[t]
	if ok {
		return holds
	}
	m.holds[t] = true
	switch t.Kind() {
	case reflect.Interface:
		holds = true
	case reflect.Map:
		holds = m.mayHold(t.Key()) || m.mayHold(t.Elem())
	case reflect.Array, reflect.Chan, reflect.Pointer, reflect.Slice:
		holds = m.mayHold(t.Elem())
	case reflect.Struct:
		holds = t == reflect.TypeFor[sync.Map]()
		for field := range t.Fields() {
			holds = holds || walked(field) && m.mayHold(field.Type)
		}
	}
	m.holds[t] = holds
	return holds
}
