package tensorio

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// readBundle reads the chosen arrays of a file of named arrays.
func readBundle(names []string, s settings, read func(k int) *array.Array) *array.Array {
	chosen := column.Choose(names, s.needed())
	members := make([]*array.Array, len(chosen))
	source.Each(len(chosen), func(i int) {
		source.Within(func() { members[i] = read(chosen[i]) }, "array %s", array.Label(names[chosen[i]]))
	})
	return column.Bundle(column.Pick(names, chosen), members)
}

// eachMember calls write for each tensor of a bundle that is being saved as named arrays.
func eachMember(a *array.Array, extension string, write func(name string, member *array.Array)) {
	if a.Kind() != array.Bundle {
		panic(column.Refuse(`%s holds named arrays, such as ragged.Bundle("values", x.Values(), "offsets", x.Offsets(0)), and not %s`, extension, a.Type()))
	}
	for k, name := range a.Names() {
		if !utf8.ValidString(name) || strings.ContainsRune(name, 0) {
			panic(source.Errorf("%s cannot hold the name %q", extension, name))
		}
		source.Within(func() { write(name, a.Fields()[k]) }, "array %s", array.Label(name))
	}
}

// coded returns the dtype that has a code in a format's table, or Invalid.
func coded[T comparable](codes []T, code T) dtype.DType {
	return dtype.DType(max(slices.Index(codes, code), 0))
}
