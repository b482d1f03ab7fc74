package column

import (
	"bytes"
	"math/big"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// What a count of time is counted from.
const (
	Duration      = ""
	SinceEpoch    = "_since_1970"
	SinceEpochUTC = "_since_1970_utc"
	SinceMidnight = "_since_midnight"
)

// Timed returns counts of time as records whose one field says what they count, such as us_since_1970.
func Timed(counts *array.Array, unit, since string) *array.Array {
	return Record(counts.Len(), []string{unit + since}, []*array.Array{counts.WithValid(device.Buffer{})}).WithValid(counts.Valid())
}

// InZone adds the name of a time zone to instants from [Timed], unless their field's name says it already.
func InZone(f *source.File, instants *array.Array, zone string) *array.Array {
	if zone == "UTC" {
		return instants
	}
	n := instants.Len()
	f.Spend(n, len(zone))
	zones := FixedStrings(f, bytes.Repeat([]byte(zone), n), n, len(zone))
	return Record(n, []string{instants.Names()[0], "zone"}, []*array.Array{instants.Fields()[0], zones}).WithValid(instants.Valid())
}

// Part is a field of a packed structure.
type Part struct {
	Name  string
	DType dtype.DType
}

// Unpack returns n records from structures that lie end to end.
func Unpack(f *source.File, packed []byte, n int, parts ...Part) *array.Array {
	names, fields, at := make([]string, len(parts)), make([]*array.Array, len(parts)), 0
	for k, part := range parts {
		values := f.Alloc(part.DType, n)
		Unstride(View[byte](values), packed, at, part.DType.Size(), len(packed)/max(n, 1))
		names[k], fields[k], at = part.Name, array.NewLeaf(values), at+part.DType.Size()
	}
	return Record(n, names, fields)
}

// Unstride fills dst with the size bytes at a position in each stride of src.
func Unstride(dst, src []byte, at, size, stride int) {
	for ; len(dst) > 0; dst, at = dst[size:], at+stride {
		copy(dst[:size], src[at:])
	}
}

// maxDecimalDigits is well above the 76 that Arrow's widest decimal has.
const maxDecimalDigits = 1000

// Decimals returns n decimals as exact strings, from big-endian integers in two's complement.
func Decimals(f *source.File, n, scale int, unscaled func(i int) []byte) *array.Array {
	if scale < -maxDecimalDigits || scale > maxDecimalDigits {
		panic(source.Errorf("a decimal has the scale %d: the file is damaged", scale))
	}
	f.Spend(n, 8+max(scale, -scale))
	var (
		out          Strings
		value, wrap  big.Int
		digits, text []byte
	)
	for i := range n {
		raw := unscaled(i)
		if len(raw) > maxDecimalDigits {
			panic(source.Errorf("a decimal has %d bytes: the file is damaged", len(raw)))
		}
		value.SetBytes(raw)
		if text = text[:0]; len(raw) > 0 && raw[0] >= 0x80 {
			value.Sub(wrap.Lsh(wrap.SetInt64(1), uint(8*len(raw))), &value)
			text = append(text, '-')
		}
		if value.IsUint64() {
			digits = strconv.AppendUint(digits[:0], value.Uint64(), 10)
		} else {
			digits = value.Append(digits[:0], 10)
		}
		for range scale + 1 - len(digits) {
			text = append(text, '0')
		}
		text = append(text, digits...)
		if scale > 0 {
			text = slices.Insert(text, len(text)-scale, '.')
		} else if scale < 0 {
			text = strconv.AppendInt(append(text, 'e'), int64(-scale), 10)
		}
		out.Add(text)
	}
	return out.Array()
}

// FixedStrings returns n strings of one size that lie end to end.
func FixedStrings(f *source.File, content []byte, n, size int) *array.Array {
	f.Spend(n, dtype.Int64.Size())
	return array.NewText(device.Iota(cpu.Device, n+1, 0, size), Adopt(dtype.Uint8, content))
}

// IsUTF8 reports whether every string of a Text is valid UTF-8.
func IsUTF8(text *array.Array) bool {
	content := View[byte](text.Child().Data())
	return utf8.Valid(content) && !slices.ContainsFunc(View[int](text.Offsets()), func(at int) bool {
		return at < len(content) && !utf8.RuneStart(content[at])
	})
}
