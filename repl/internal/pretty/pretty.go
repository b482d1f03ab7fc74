// Package pretty writes any Go value for a person to read. The form is that of fmt's %+v, except that strings
// are quoted, pointers are followed, long lines are broken, and what is huge, deep or cyclic is cut and marked.
package pretty

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/internal/runes"
)

const (
	maxElements  = 100 // of one slice, map or struct
	tailElements = 10  // of those, how many come from the end of a slice
	maxDepth     = 12
	maxText      = 5_000  // bytes of one string
	maxTotal     = 10_000 // bytes after which no more elements are begun
	maxSorted    = 10_000
	defaultWidth = 80
)

// Format returns v in lines of at most width columns, as far as its words allow.
func Format(v any, width int) string {
	if text, ok := v.(string); ok && len(text) <= maxText && strings.Contains(text, "\n") && !strings.Contains(text, "`") && isSafe(text) {
		return "`" + text + "`"
	}
	w := walker{left: maxTotal, path: map[visit]bool{}}
	return layOut(w.describe(reflect.ValueOf(&v).Elem(), 0), cmp.Or(width, defaultWidth))
}

// isSafe reports whether text can be shown as it is: it hides nothing and cannot control a terminal.
func isSafe(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		return r == '\uFFFD' || !strconv.IsGraphic(r) && r != '\n' && r != '\t'
	})
}

// walker describes one value.
type walker struct {
	left int            // bytes
	path map[visit]bool // the references that led to the current value
}

type visit struct {
	address uintptr
	length  int
	of      reflect.Type
}

func (w *walker) word(text string) node {
	w.left -= len(text) + 1
	return node{open: text}
}

// describe takes an addressable value, so that it can call the methods of unexported fields too.
func (w *walker) describe(v reflect.Value, depth int) node {
	v = reflect.NewAt(v.Type(), v.Addr().UnsafePointer()).Elem()
	named := false // a struct's name is given where its place does not imply it
	if v.Kind() == reflect.Interface {
		if v.IsNil() {
			return w.word("nil")
		}
		v, named = addressable(v.Elem()), true
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Func, reflect.Chan:
		if v.IsNil() {
			return w.word("nil")
		}
	}
	switch self := v.Interface().(type) {
	case error:
		return w.word("error(" + quote(self.Error()) + ")")
	case fmt.Stringer:
		return w.word(cut(self.String(), quoteIfUnsafe))
	case fmt.Formatter:
		return w.word(cut(fmt.Sprint(self), quoteIfUnsafe))
	}
	switch v.Kind() {
	case reflect.String:
		return w.word(quote(v.String()))
	case reflect.Func:
		return w.word(v.Type().String())
	case reflect.Chan:
		return w.word(fmt.Sprintf("%s(len %d, cap %d)", v.Type(), v.Len(), v.Cap()))
	case reflect.Pointer, reflect.Slice, reflect.Map, reflect.Array, reflect.Struct:
		return w.composite(v, depth, named)
	}
	return w.word(fmt.Sprint(v.Interface()))
}

func (w *walker) composite(v reflect.Value, depth int, named bool) node {
	if depth >= maxDepth {
		return w.word("…")
	}
	if kind := v.Kind(); kind != reflect.Array && kind != reflect.Struct {
		here := visit{address: v.Pointer(), of: v.Type()}
		if kind == reflect.Slice {
			here.length = v.Len()
		}
		if w.path[here] {
			return w.word("<cycle>")
		}
		w.path[here] = true
		defer delete(w.path, here)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.Elem().Kind() == reflect.Struct {
			return w.structure(v.Elem(), depth, named).after("&")
		}
		return w.describe(v.Elem(), depth+1).after("&")
	case reflect.Struct:
		return w.structure(v, depth, named)
	case reflect.Map:
		return w.mapping(v, depth)
	}
	return w.list("[", "]", v.Len(), tailElements, func(i int) node { return w.describe(v.Index(i), depth+1) })
}

func (w *walker) structure(v reflect.Value, depth int, named bool) node {
	open := "{"
	if named {
		open = v.Type().Name() + open
	}
	return w.list(open, "}", v.NumField(), 0, func(i int) node {
		name := v.Type().Field(i).Name
		w.left -= len(name)
		return w.describe(v.Field(i), depth+1).after(name + ":")
	})
}

// mapping shows the first entries in order of their keys or, of a huge map, some entries.
func (w *walker) mapping(v reflect.Value, depth int) node {
	total, wanted := v.Len(), v.Len()
	if total > maxSorted {
		wanted = maxElements
	}
	var entries [][2]reflect.Value
	for it := v.MapRange(); len(entries) < wanted && it.Next(); {
		entries = append(entries, [2]reflect.Value{it.Key(), it.Value()})
	}
	slices.SortFunc(entries, func(a, b [2]reflect.Value) int { return compareKeys(a[0], b[0]) })
	return w.list("map[", "]", total, 0, func(i int) node {
		key := w.describe(addressable(entries[i][0]), depth+1)
		return w.describe(addressable(entries[i][1]), depth+1).after(key.flat() + ":")
	})
}

// list describes as many of n elements as the limits allow, the last tail of them included if it can.
func (w *walker) list(open, closing string, n, tail int, element func(i int) node) node {
	list := node{open: open, close: closing}
	w.left -= len(open) + len(closing)
	head := n
	if n > maxElements {
		head = maxElements - tail
	}
	for i := 0; i < head && w.left > 0; i++ {
		list.elements = append(list.elements, element(i))
	}
	rest := n - len(list.elements)
	if rest == 0 {
		return list
	}
	var last []node
	for i := n - 1; len(last) < min(tail, rest) && w.left > 0; i-- {
		last = append(last, element(i))
	}
	slices.Reverse(last)
	list.elements = append(append(list.elements, w.word(fmt.Sprintf("… %d more …", rest-len(last)))), last...)
	return list
}

func addressable(v reflect.Value) reflect.Value {
	duplicate := reflect.New(v.Type()).Elem()
	duplicate.Set(v)
	return duplicate
}

func compareKeys(a, b reflect.Value) int {
	if a.Kind() == reflect.Interface {
		a, b = a.Elem(), b.Elem()
	}
	switch {
	case a.Kind() != b.Kind() || !a.IsValid():
		return cmp.Compare(a.Kind(), b.Kind())
	case a.CanInt():
		return cmp.Compare(a.Int(), b.Int())
	case a.CanUint():
		return cmp.Compare(a.Uint(), b.Uint())
	case a.CanFloat():
		return cmp.Compare(a.Float(), b.Float())
	case a.Kind() == reflect.String:
		return cmp.Compare(a.String(), b.String())
	case a.Kind() == reflect.Pointer: // fmt would follow it, perhaps in circles
		return cmp.Compare(a.Pointer(), b.Pointer())
	}
	return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b))
}

func quote(text string) string { return cut(text, strconv.QuoteToGraphic) }

func quoteIfUnsafe(text string) string {
	if isSafe(text) {
		return text
	}
	return strconv.QuoteToGraphic(text)
}

func cut(text string, write func(string) string) string {
	if len(text) <= maxText {
		return write(text)
	}
	start := runes.Whole(text[:maxText])
	return fmt.Sprintf("%s… %d more bytes", write(start), len(text)-len(start))
}
