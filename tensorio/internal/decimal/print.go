package decimal

import (
	"bytes"
	"math"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// Printer returns a function that writes element i of a column of numbers or bools.
func Printer(data device.Buffer) func(text []byte, i int) []byte {
	switch t := data.DType(); {
	case t == dtype.Bool:
		values := device.Download[bool](data)
		return func(text []byte, i int) []byte { return strconv.AppendBool(text, values[i]) }
	case t == dtype.Uint64:
		values := device.Download[uint64](data)
		return func(text []byte, i int) []byte { return strconv.AppendUint(text, values[i], 10) }
	case t.IsInteger():
		values := device.Download[int64](device.Cast(data, dtype.Int64))
		return func(text []byte, i int) []byte { return strconv.AppendInt(text, values[i], 10) }
	}
	values, bits := device.Download[float64](device.Cast(data, dtype.Float64)), max(8*data.DType().Size(), 32)
	return func(text []byte, i int) []byte { return appendFloat(text, values[i], bits) }
}

// appendFloat writes x as Python's json does, so that it is read back as a float even when it is whole.
func appendFloat(text []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x):
		return append(text, "NaN"...)
	case math.IsInf(x, 1):
		return append(text, "Infinity"...)
	case math.IsInf(x, -1):
		return append(text, "-Infinity"...)
	case x != 0 && (math.Abs(x) < 1e-4 || math.Abs(x) >= 1e16):
		return strconv.AppendFloat(text, x, 'e', -1, bits)
	}
	start := len(text)
	if text = strconv.AppendFloat(text, x, 'f', -1, bits); bytes.IndexByte(text[start:], '.') < 0 {
		text = append(text, ".0"...)
	}
	return text
}
