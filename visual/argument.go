package visual

import (
	"strconv"
	"strings"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/listing"
)

// argument returns the tensor that v is, or a copy of a Go value as [ragged.Of] makes.
func argument(op fault.Op, name string, v any) *array.Array {
	if x, ok := v.(*ragged.Tensor); ok || v == nil {
		return (*array.Array)(x).Given(op, name)
	}
	return array.FromGo(op, name, cpu.Device, v)
}

// numbersOf returns every element of a tensor of numbers or bools.
func numbersOf(op fault.Op, name string, a *array.Array) figure.Numbers {
	switch kind := a.Elements().Kind(); kind {
	case array.Text:
		panic(op.Errorf("%s is %s; want numbers", name, listing.Type(a)))
	case array.Record, array.Bundle:
		panic(op.Errorf("%s is %s; take a field of numbers with Field", name, listing.Type(a)))
	}
	elements := a.Rows().Flat()
	return figure.Numbers{Data: elements.Data(), Valid: elements.Valid()}
}

// rowOffsets returns the offsets into its elements of the items of a tensor that has two dimensions.
func rowOffsets(a *array.Array) device.Buffer {
	if a.Kind() == array.Level {
		return a.Offsets()
	}
	return device.Iota(a.Device(), a.Len()+1, 0, a.Size())
}

// caption returns a user's words with every control character spelt out.
func caption(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) || strings.ToValidUTF8(text, "") != text {
		return strconv.Quote(text)
	}
	return text
}
