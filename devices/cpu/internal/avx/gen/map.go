package main

import "strings"

const (
	mapResults   = "(at int, hard uint64)"
	mapSignature = "(dst, a, b *byte, n int, singleA, singleB, stream bool) " + mapResults
)

var numbers = []lanes{f32, f64, i32, i64, u8}

// How many vectors a function takes at a turn, in AVX-512 and in AVX2. The registers set the limit.
var singly, twice, thrice, often = [2]int{1, 1}, [2]int{2, 2}, [2]int{3, 1}, [2]int{6, 2}

func mapKernels() {
	maps := newTable("Maps", "[device.Floor + 1][dtype.Float64 + 1]", "Map", mapSignature,
		"fills n elements from those of a and b, of which either may be a single one. To stream, dst starts a cache line.\n"+
			"If it meets elements that it cannot work out, such as the sine of 1e300, it stops soon after:\n"+
			"bit i of hard is set if element at+i holds rubbish. Those before the highest such bit are otherwise done.")
	for _, t := range numbers {
		add := func(fn string, arity int, width lanes, vectors [2]int, resultSize int, f formula) {
			inputs, keys := []input{{"a", t.size, "singleA"}, {"b", t.size, "singleB"}}[:arity], t.keys()
			switch fn {
			case "Second":
				inputs = inputs[1:]
				fallthrough
			case "Add", "Sub", "Mul", "Equal":
				if !t.float && t != u8 {
					keys = append(keys, strings.Replace(keys[0], "Int", "Uint", 1))
				}
			}
			if arity == 1 {
				inputs[0].single = ""
			}
			maps.add("device."+fn, keys, func() { elementwise(pace{width, byTier(vectors[0], vectors[1])}, resultSize, inputs, f) })
		}
		plain := func(fn string, f func(a, b vector) vector) {
			add(fn, 2, t, singly, t.size, func(v []vector) (vector, verdict) { return f(v[0], v[len(v)-1]), nil })
		}
		comparison := func(fn string, r relation) {
			vectors := [2]int{min(4, t.size), 1} // few results a turn would leave the loop's own cost the greater
			add(fn, 2, t, vectors, 1, func(v []vector) (vector, verdict) { return t.bools(t.compare(r, v[0], v[1])), nil })
		}
		plain("Add", t.add)
		plain("Sub", t.sub)
		plain("Max", t.max)
		plain("Min", t.min)
		plain("Second", func(_, b vector) vector { return b })
		comparison("Less", lessThan)
		comparison("LessEqual", lessEqual)
		comparison("Equal", equals)
		if t == u8 {
			continue
		}
		plain("Mul", t.mul)
		if !t.float {
			add("Div", 2, f64, singly, t.size, inFloat64(t, quotient))
			add("Rem", 2, f64, singly, t.size, inFloat64(t, remainder))
			continue
		}
		plain("Div", t.div)
		add("Sqrt", 1, t, singly, t.size, func(v []vector) (vector, verdict) { return t.sqrt(v[0]), nil })
		add("Floor", 1, t, singly, t.size, func(v []vector) (vector, verdict) { return t.round(down, v[0]), nil })
		p, byPrecision := precision{t == f64}, often
		if p.double {
			byPrecision = thrice
		}
		for _, f := range []struct {
			name    string
			arity   int
			formula formula
			vectors [2]int
		}{
			{"Exp", 1, p.exp, often}, {"Tanh", 1, p.tanh, often}, {"Sigmoid", 1, p.sigmoid, often}, {"Log", 1, p.log, byPrecision},
			{"Sin", 1, p.sin, byPrecision}, {"Cos", 1, p.cos, byPrecision}, {"Pow", 2, p.pow, singly},
			{"Sinh", 1, p.sinh, singly}, {"Cosh", 1, p.cosh, singly}, {"Rem", 2, remainder, singly}, {"Atan2", 2, p.atan2, singly},
			{"TanhSlope", 2, tanhSlope, twice}, {"SigmoidSlope", 2, sigmoidSlope, twice},
		} {
			add(f.name, f.arity, f64, f.vectors, t.size, inFloat64(t, f.formula))
		}
	}
	maps.close("has the kernel, or nil, for each function and the dtype of its arguments.")

	for _, t := range []lanes{u8, i32, i64} {
		kernel("Select"+map[int]string{1: "8", 4: "32", 8: "64"}[t.size], "(dst, mask, yes, no *byte, n int, singleYes, singleNo, stream bool) "+mapResults,
			"takes each element from yes or no. It is like a [Map] that never stops.", func() {
				inputs := []input{{"yes", t.size, "singleYes"}, {"no", t.size, "singleNo"}, {"mask", 1, ""}}
				elementwise(pace{t, 1}, t.size, inputs, func(v []vector) (vector, verdict) { return t.choose(t.trues(v[2]), v[0], v[1]), nil })
			})
	}
}

// inFloat64 applies a formula of float64 to another type.
func inFloat64(t lanes, f formula) formula {
	return func(operands []vector) (vector, verdict) {
		wide, doubts := make([]vector, len(operands)), make([]verdict, len(operands))
		for i, v := range operands {
			wide[i], doubts[i] = toFloat64(t, v)
		}
		results, hard := f(wide)
		for _, doubt := range doubts {
			hard = anyHard(hard, doubt)
		}
		results, _ = fromFloat64(t, results) // an integer result is no greater than its operands
		return results, hard
	}
}

func anyHard(a, b verdict) verdict {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return anyOf(a, b)
}
