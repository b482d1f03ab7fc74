package array

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// SameType reports whether the entries of a and b have one type. Whether they can be null plays no part.
func SameType(a, b *Array) bool {
	if a.kind != b.kind {
		return false
	}
	switch a.kind {
	case Leaf:
		return a.data.DType() == b.data.DType()
	case Axis:
		return a.size == b.size && SameType(a.child, b.child)
	case Level, Text:
		return SameType(a.child, b.child)
	}
	return a.kind == Record && slices.Equal(a.Names(), b.Names()) && slices.EqualFunc(a.Fields(), b.Fields(), SameType)
}

// OnlyOrderDiffers reports whether a and b would have one type if their fields came in one order.
func OnlyOrderDiffers(a, b *Array) bool { return !SameType(a, b) && SameType(a.sorted(), b.sorted()) }

// sorted returns a with its fields, at every depth, in the order of their names.
func (a *Array) sorted() *Array {
	if a.child != nil {
		return a.WithChild(a.child.sorted())
	}
	names := slices.Sorted(slices.Values(a.Names()))
	b := a.WithFields(func(k int, _ *Array) *Array { return a.Fields()[slices.Index(a.Names(), names[k])].sorted() })
	if b.parts != nil {
		b.parts.names = names
	}
	return b
}

// Type describes a whole value, such as "4 × var × float32".
func (a *Array) Type() string {
	switch {
	case a.kind == Bundle:
		return "bundle " + a.fieldTypes((*Array).Type)
	case a.scalar:
		return a.EntryType()
	}
	return fmt.Sprintf("%d × %s", a.n, a.EntryType())
}

// EntryType describes one entry, such as "var × {pt: ?float64}". A question mark allows null.
func (a *Array) EntryType() string {
	nullable := ""
	if a.valid.Present() {
		nullable = "?"
	}
	switch a.kind {
	case Level:
		return nullable + "var × " + a.child.EntryType()
	case Axis:
		return fmt.Sprintf("%s%d × %s", nullable, a.size, a.child.EntryType())
	case Record:
		return nullable + a.fieldTypes((*Array).EntryType)
	}
	return nullable + a.DType().String()
}

func (a *Array) fieldTypes(describe func(*Array) string) string {
	const shown = 24
	var parts []string
	for i, name := range a.Names()[:min(len(a.Names()), shown)] {
		parts = append(parts, Label(name)+": "+describe(a.Fields()[i]))
	}
	if len(a.Names()) > shown {
		parts = append(parts, fmt.Sprintf("… %d more", len(a.Names())-shown))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Label returns a field's name as it is if it is a plain word, else quoted, so that it stays inert text.
func Label(name string) string {
	odd := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	if name == "" || len(name) > longestString || strings.ContainsFunc(name, odd) {
		return quote(name, len(name))
	}
	return name
}

const longestString = 60

// quote quotes the start of a string of size bytes, marking a cut.
func quote(start string, size int) string {
	if size <= longestString {
		return strconv.Quote(start)
	}
	return strconv.Quote(strings.ToValidUTF8(start[:longestString], "")) + "…"
}
