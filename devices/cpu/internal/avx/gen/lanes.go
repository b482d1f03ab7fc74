package main

import (
	"math"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/reg"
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
		var upper vector
		switch half {
		case 32:
			upper = computeIn(half, "VEXTRACTF64X4", imm(1), v)
		case 16:
			upper = computeIn(half, byTier("VEXTRACTF32X4", "VEXTRACTF128"), imm(1), v)
		default:
			upper = compute("VPSRLDQ", imm(half), v)
		}
		v = combine(low(v, half), upper)
	}
	return v
}

// verdict is a bool for each lane: a mask register in AVX-512, and in AVX2 a vector whose lanes are all ones or zeros.
type verdict = reg.Register

func (t lanes) less(a, b vector) verdict {
	if avx512 {
		k := registers.K()
		set(t.packed("CMP"), imm(1), b, a, k)
		return k
	}
	return compute(t.packed("CMPGT"), a, b)
}

func (t lanes) choose(v verdict, yes, no vector) vector {
	if avx512 {
		return computeIn(int(yes.Size()), "VPBLENDM"+integerSuffix(t.size), yes, no, v)
	}
	return compute("VBLENDV"+t.floatSuffix(), v, yes, no)
}
