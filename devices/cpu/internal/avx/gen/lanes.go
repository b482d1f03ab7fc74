package main

import (
	"math"

	"github.com/mmcloughlin/avo/ir"
)

// lanes is a type of number, and the arithmetic on vectors of it.
type lanes struct {
	name  string // as in package dtype
	size  int
	float bool
}

var (
	f32 = lanes{"Float32", 4, true}
	f64 = lanes{"Float64", 8, true}
	i32 = lanes{"Int32", 4, false}
	i64 = lanes{"Int64", 8, false}
	u8  = lanes{"Uint8", 1, false}
)

// count is how many fill a vector.
func (t lanes) count() int { return vectorBytes() / t.size }

// packed completes the name of an instruction that floats and integers both have.
func (t lanes) packed(stem string) string {
	if t.float {
		return "V" + stem + t.floatSuffix()
	}
	return "VP" + stem + integerSuffix(t.size)
}

func (t lanes) floatSuffix() string { return map[int]string{4: "PS", 8: "PD"}[t.size] }

// bits returns a vector with the same bits in every lane.
func (t lanes) bits(bits uint64) vector { return repeated(t.size, constant(bits)) }

// all returns a vector with v in every lane.
func (t lanes) all(v float64) vector {
	switch {
	case math.Float64bits(v) == 0:
		return zeros()
	case t == f64:
		return t.bits(math.Float64bits(v))
	case t == f32:
		return t.bits(uint64(math.Float32bits(float32(v))))
	}
	return t.bits(uint64(int64(v)))
}

// keys returns the dtypes whose elements are such lanes.
func (t lanes) keys() []string {
	if t == u8 {
		return []string{"dtype.Uint8", "dtype.Bool"}
	}
	return []string{"dtype." + t.name}
}

func clone(v vector) vector { return compute("VMOVAPS", v) }

// assign gives a variable a new value, which is not used again under its own name.
func assign(variable, value vector) {
	last, _ := function.Nodes[len(function.Nodes)-1].(*ir.Instruction)
	if last != nil && len(last.Inputs) == len(last.Operands)-1 && len(last.Outputs) == 1 && last.Outputs[0] == op(value) {
		last.Operands[len(last.Inputs)], last.Outputs[0] = variable, variable
	} else {
		set("VMOVAPS", value, variable)
	}
}

func and(a, b vector) vector { return compute("VANDPS", b, a) }
func or(a, b vector) vector  { return compute("VORPS", b, a) }
func xor(a, b vector) vector { return compute("VXORPS", b, a) }

// without clears in a the bits of b.
func without(a, b vector) vector { return compute("VANDNPS", a, b) }

func (t lanes) add(a, b vector) vector { return compute(t.packed("ADD"), b, a) }
func (t lanes) sub(a, b vector) vector { return compute(t.packed("SUB"), b, a) }
func (t lanes) div(a, b vector) vector { return compute(t.packed("DIV"), b, a) }
func (t lanes) sqrt(a vector) vector   { return compute(t.packed("SQRT"), a) }

func (t lanes) mul(a, b vector) vector {
	switch {
	case t.float:
		return compute(t.packed("MUL"), b, a)
	case t == i64 && !avx512:
		crossed := t.add(compute("VPMULUDQ", t.shiftRight(a, 32), b), compute("VPMULUDQ", t.shiftRight(b, 32), a))
		return t.add(compute("VPMULUDQ", a, b), t.shiftLeft(crossed, 32))
	}
	return compute(t.packed("MULL"), b, a)
}

// addProduct adds a·b to sum in place, with one rounding, and returns it.
func (t lanes) addProduct(sum, a, b vector) vector {
	update(t.packed("FMADD231"), a, b, sum)
	return sum
}

// subProduct is addProduct for -a·b.
func (t lanes) subProduct(sum, a, b vector) vector {
	update(t.packed("FNMADD231"), a, b, sum)
	return sum
}

// timesPlus makes a into a·b + c, with one rounding, and returns it.
func (t lanes) timesPlus(a, b, c vector) vector {
	update(t.packed("FMADD213"), c, b, a)
	return a
}

// rounding is a way to make a float whole, by the processor's number for it.
type rounding imm

const (
	nearest rounding = 0
	down    rounding = 1
	toZero  rounding = 3
)

func (t lanes) round(how rounding, v vector) vector {
	return compute(t.packed(byTier("RNDSCALE", "ROUND")), imm(how), v)
}

func (t lanes) signBit() vector      { return t.bits(1 << (8*t.size - 1)) }
func (t lanes) sign(v vector) vector { return and(v, t.signBit()) }
func (t lanes) abs(v vector) vector  { return without(v, t.signBit()) }

// integers returns the type that sees the same lanes as bits.
func (t lanes) integers() lanes { return map[int]lanes{1: u8, 4: i32, 8: i64}[t.size] }

func (t lanes) shiftLeft(v vector, by imm) vector { return compute(t.integers().packed("SLL"), by, v) }

// shiftRight brings in zeros.
func (t lanes) shiftRight(v vector, by imm) vector { return compute(t.integers().packed("SRL"), by, v) }

// signs fills each lane with its sign bit.
func (t lanes) signs(v vector) vector {
	if t.size == 8 && !avx512 {
		return compute("VPCMPGTQ", v, low(zeros(), int(v.Size())))
	}
	return compute(t.integers().packed("SRA"), imm(8*t.size-1), v)
}

func (t lanes) min(a, b vector) vector { return t.extreme("MIN", a, b) }
func (t lanes) max(a, b vector) vector { return t.extreme("MAX", a, b) }

// extreme is as Go's min and max: NaN wins, and -0 is below 0.
func (t lanes) extreme(which string, a, b vector) vector {
	switch {
	case t.float:
		// The instruction returns its second operand for a NaN or for two zeros, so it is tried both ways.
		one, other := compute(t.packed(which), b, a), compute(t.packed(which), a, b)
		if which == "MIN" {
			return or(one, other)
		}
		return t.sub(or(one, other), xor(one, other))
	case t == u8:
		return compute("VP"+which+"UB", b, a)
	case t == i64 && !avx512 && which == "MIN":
		return t.choose(t.less(a, b), a, b)
	case t == i64 && !avx512:
		return t.choose(t.less(a, b), b, a)
	}
	return compute(t.packed(which+"S"), b, a)
}

// across combines the lanes of v into its first, by halves.
func (t lanes) across(v vector, combine func(a, b vector) vector) vector {
	for half := int(v.Size()) / 2; half >= t.size; half /= 2 {
		if half >= 16 {
			v = combine(low(v, half), upperHalf(v))
		} else {
			v = combine(v, compute("VPSRLDQ", imm(half), v))
		}
	}
	return v
}
