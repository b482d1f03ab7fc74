package gpu

import (
	"embed"
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

//go:embed kernels/*.cl
var kernelFiles embed.FS

// Threads is the size of every group of threads.
const Threads = 256

// The shapes that the kernels and their plans agree on.
const (
	items      = 4 // to a thread
	tile       = Threads * items
	digitBits  = 4 // sorted in one pass
	radixItems = 8 // keys to a thread
	matMulSide = 64
	widestWord = 16 // bytes that a thread moves at once
)

// Source returns the text of all kernels. Without float64 it mentions no doubles, which some devices lack.
func Source(float64s bool) string {
	var text source
	text.constants(float64s)
	text.include("dialect", "tiles", "elements", "operands", "index", "sort", "keys", "search")
	for size := 1; size <= widestWord; size *= 2 {
		text.instance(wordSuffix(size), []macro{{"Word", fmt.Sprint("u", 8*size)}}, "move")
	}
	class := func(t dtype.DType, number, widest, elements string, more ...string) {
		macros := []macro{{"Number", number}, {"WIDEST", widest}, {"DTYPE(type)", elements}}
		text.instance(classSuffix(t), macros, append([]string{"numbers", "map", "reduce"}, more...)...)
	}
	class(dtype.Int64, "u64", "UINT64", "(type)")
	class(dtype.Float16, "float", "FLOAT32", "((type) == FLOAT16 ? FLOAT16 : BFLOAT16)")
	class(dtype.Float32, "float", "FLOAT32", "FLOAT32", "matmul")
	if float64s {
		class(dtype.Float64, "double", "FLOAT64", "FLOAT64", "matmul")
	}
	return text.String()
}

// wordSuffix ends the names of the kernels that move words of a size.
func wordSuffix(size int) string {
	return [...]string{1: "_1", 2: "_2", 4: "_4", 8: "_8", 16: "_16"}[size]
}

// classSuffix ends the names of the kernels that compute with a dtype.
func classSuffix(t dtype.DType) string {
	switch {
	case t == dtype.Float64:
		return "_float64"
	case t == dtype.Float32:
		return "_float32"
	case t.IsHalf():
		return "_half"
	}
	return "_integer"
}

type source struct{ strings.Builder }

type macro struct{ name, body string }

func (s *source) constants(float64s bool) {
	define := func(name string, v int) { fmt.Fprintf(s, "#define %s %#x\n", name, v) }
	define("HAS_FLOAT64", flag(float64s).Offset)
	define("THREADS", Threads)
	define("ITEMS", items)
	define("TILE", tile)
	define("DIGITS", 1<<digitBits)
	define("RADIX_ITEMS", radixItems)
	define("MATMUL_SIDE", matMulSide)
	sizes := 0
	for t := dtype.Bool; t <= dtype.Float64; t++ {
		define(strings.ToUpper(t.String()), int(t))
		sizes |= t.Size() << (4 * t)
	}
	define("SIZES", sizes)
	for fn, name := range [...]string{
		device.Add: "ADD", device.Sub: "SUB", device.Mul: "MUL", device.Div: "DIV", device.Rem: "REM",
		device.Max: "MAX", device.Min: "MIN", device.Second: "SECOND",
		device.Less: "LESS", device.LessEqual: "LESS_EQUAL", device.Equal: "EQUAL",
		device.Pow: "POW", device.Atan2: "ATAN2", device.TanhSlope: "TANH_SLOPE", device.SigmoidSlope: "SIGMOID_SLOPE",
		device.Exp: "EXP", device.Log: "LOG", device.Sqrt: "SQRT",
		device.Sin: "SIN", device.Cos: "COS", device.Sinh: "SINH", device.Cosh: "COSH", device.Tanh: "TANH",
		device.Sigmoid: "SIGMOID", device.Floor: "FLOOR",
	} {
		define(name, fn)
	}
	for kind, name := range [...]string{
		device.Sum: "SUM", device.Mean: "MEAN", device.SqrtN: "SQRT_N", device.Greatest: "GREATEST", device.Least: "LEAST",
	} {
		define(name, kind)
	}
}

func (s *source) include(names ...string) {
	for _, name := range names {
		text, err := kernelFiles.ReadFile("kernels/" + name + ".cl")
		if err != nil {
			panic(err)
		}
		fmt.Fprintf(s, "#line 1 \"%s.cl\"\n%s", name, text)
	}
}

// instance includes files that are written for any type, in which OF(name) adds the suffix.
func (s *source) instance(suffix string, macros []macro, files ...string) {
	macros = append(macros, macro{"OF(name)", "name##" + suffix})
	for _, m := range macros {
		fmt.Fprintf(s, "#define %s %s\n", m.name, m.body)
	}
	s.include(files...)
	for _, m := range macros {
		name, _, _ := strings.Cut(m.name, "(")
		fmt.Fprintf(s, "#undef %s\n", name)
	}
}
