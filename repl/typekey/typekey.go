// Package typekey spells types as strings that are equal when the types are, even if they were checked apart.
//
// It is not for other programs to import: its names may change in any release.
package typekey

import (
	"go/types"
	"strconv"
	"strings"
)

// Of returns the key of t. Name gives the part for each defined type in it, without type arguments.
func Of(t types.Type, name func(*types.Named) string) string {
	w := writer{name: name}
	w.write(t)
	return w.String()
}

type writer struct {
	strings.Builder
	name func(*types.Named) string
}

// part writes a text and then a type.
func (w *writer) part(text string, t types.Type) {
	w.WriteString(text)
	w.write(t)
}

func (w *writer) write(t types.Type) {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		w.WriteString(types.Typ[t.Kind()].Name())
		return
	case *types.Named:
		w.WriteString(w.name(t))
		for arg := range t.TypeArgs().Types() {
			w.part("[", arg)
		}
	case *types.TypeParam:
		w.WriteString("$" + strconv.Itoa(t.Index()))
	case *types.Pointer:
		w.part("*", t.Elem())
	case *types.Slice:
		w.part("[]", t.Elem())
	case *types.Array:
		w.part("["+strconv.FormatInt(t.Len(), 10)+"]", t.Elem())
	case *types.Chan:
		w.part("chan"+strconv.Itoa(int(t.Dir())), t.Elem())
	case *types.Map:
		w.part("map[", t.Key())
		w.part("]", t.Elem())
	case *types.Tuple:
		for v := range t.Variables() {
			w.part(",", v.Type())
		}
	case *types.Signature:
		w.part("func"+strconv.FormatBool(t.Variadic()), t.Params())
		w.part("", t.Results())
	case *types.Struct:
		w.WriteString("struct")
		for i := range t.NumFields() {
			field := t.Field(i)
			w.part(" "+field.Id()+strconv.Quote(t.Tag(i))+strconv.FormatBool(field.Embedded()), field.Type())
		}
	case *types.Interface:
		w.WriteString("interface")
		for method := range t.Methods() {
			w.part(" "+method.Id(), method.Type())
		}
		for embedded := range t.EmbeddedTypes() {
			if !t.IsMethodSet() {
				w.part(" ", embedded)
			}
		}
	case *types.Union:
		for term := range t.Terms() {
			w.part("|"+strconv.FormatBool(term.Tilde()), term.Type())
		}
	}
	w.WriteByte(';')
}
