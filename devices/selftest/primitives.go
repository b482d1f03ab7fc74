package selftest

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func primitives() []primitive {
	const funcs, reductions = int(device.Floor) + 1, int(device.Least) + 1
	always := func(form) bool { return true }
	indices := func(f form) bool { return f.dtype == dtype.Int64 }
	keyed := func(f form) bool { return f.variant == 0 || indices(f) }
	numbers := func(f form) bool { return f.dtype.IsNumber() }
	floats := func(f form) bool { return f.dtype.IsFloat() }
	computes := func(f form) bool { return floats(f) || device.Func(f.variant) < device.Pow }
	reduces := func(f form) bool {
		kind := device.Reduction(f.variant)
		return floats(f) || kind >= device.Greatest || kind == device.Sum && numbers(f)
	}
	return []primitive{
		{"Iota", 1, indices, (*trial).iota},
		{"Progress", 2, indices, (*trial).progress},
		{"Scan", 1, indices, (*trial).scan},
		{"Extent", 3, indices, (*trial).extent},
		{"Sort", 1, indices, (*trial).sort},
		{"Group", 1, indices, (*trial).group},
		{"Count", 1, indices, (*trial).count},
		{"SortSequences", 2, always, (*trial).sortSequences},
		{"SortValues", 2, always, (*trial).sortValues},
		{"SortStrings", 2, indices, (*trial).sortStrings},
		{"Compare", 3, indices, (*trial).compareStrings},
		{"Encode", 2, keyed, (*trial).encode},
		{"Find", 2, keyed, (*trial).find},
		{"Partition", 1, indices, (*trial).partition},
		{"Compact", 1, indices, (*trial).compact},
		{"Mark", 1, indices, (*trial).mark},
		{"Invert", 1, indices, (*trial).invert},
		{"Resolve", 2, indices, (*trial).resolve},
		{"Descend", 2, indices, (*trial).descend},
		{"Join", 1, always, (*trial).join},
		{"Move", 2, always, (*trial).move},
		{"CopyBlock", 3, always, (*trial).copyBlock},
		{"Pad", 1, always, (*trial).pad},
		{"Windows", 1, always, (*trial).windows},
		{"Map", funcs, computes, (*trial).apply},
		{"Spread", int(device.Atan2) + 1, computes, (*trial).spread},
		{"Select", 1, always, (*trial).choose},
		{"Cast", int(dtype.Float64), always, (*trial).cast},
		{"Reduce", reductions, reduces, (*trial).reduce},
		{"Locate", 2, numbers, (*trial).locate},
		{"SumRows", 1, numbers, (*trial).sumRows},
		{"Accumulate", 1, numbers, (*trial).accumulate},
		{"ScatterAdd", 2, numbers, (*trial).scatterAdd},
		{"MatMul", 4, floats, (*trial).matMul},
	}
}

// report makes what a primitive returned part of the comparison.
func (s *side) report(values ...int) { s.put(device.Upload(cpu.Device, values...)) }

func (t *trial) iota() {
	start, step := t.Int()>>t.IntN(63), t.IntN(9)-4
	t.compare(func(s *side) { s.Iota(s.room(dtype.Int64, t.n), start, step) })
}

func (t *trial) progress() {
	offsets := t.offsets(t.n)
	t.compare(func(s *side) {
		var firsts device.Buffer
		if t.variant == 1 {
			firsts = s.put(offsets).Ends()
		}
		s.Progress(s.room(dtype.Int64, t.n), firsts, s.put(offsets), -1, -3)
	})
}

func (t *trial) scan() {
	lengths := t.below(t.n, oneOf(t, 3, 1<<40))
	t.compare(func(s *side) { s.Scan(s.room(dtype.Int64, t.n+1), s.put(lengths)) })
}

// extent asks again after a write, which a remembered answer must not outlive.
func (t *trial) extent() {
	n, reach := t.n+1, oneOf(t, 0, 40)
	values := generate(n+1, func() int { return int(t.Uint64()) >> reach })
	t.compare(func(s *side) {
		both := s.put(values)
		a, minus := both.Ends(), [...]device.Buffer{{}, both.Starts(), s.put(values.Starts())}[t.variant]
		s.report(s.Extent(both, device.Buffer{}))
		s.report(s.Extent(a, minus))
		s.Iota(a.Slice(n/2, n/2+1), math.MaxInt>>(reach/2), 0)
		s.report(s.Extent(a, minus))
	})
}

func (t *trial) sort() {
	reach := oneOf(t, 0, 40, 52, 58, 62, 63)
	keys := generate(t.n, func() int { return int(t.Uint64()) >> reach })
	least, greatest := device.Extent(keys, device.Buffer{})
	t.compare(func(s *side) { s.Sort(s.room(dtype.Int64, t.n), s.put(keys), least, greatest) })
}

func (t *trial) partition() {
	mask := t.mask(t.n)
	t.compare(func(s *side) { s.report(s.Partition(s.room(dtype.Int64, t.n), s.put(mask))) })
}

func (t *trial) invert() {
	const base = 1 << 33
	targets := oneOf(t, 1, t.n/3+1, 2*t.n+1)
	before, indices := t.below(targets, base), t.below(t.n, targets)
	t.compare(func(s *side) { s.Invert(s.put(before), s.put(indices), base) })
}

// resolve tries indices that all lie within their sequences, and then one that does not.
func (t *trial) resolve() {
	var groups device.Buffer
	sequences := t.n
	if t.variant == 1 {
		groups = t.offsets(t.n)
		sequences = groups.Len() - 1
	}
	offsets, indices := device.Scan(device.MapConstant(device.Add, t.below(sequences, 3), 5)), t.below(t.n, 5)
	at, wrong := t.IntN(max(t.n, 1)), oneOf(t, -1, 7, math.MaxInt, math.MinInt)
	t.compare(func(s *side) {
		given := s.put(indices)
		try := func() {
			if s.Resolve(s.room(dtype.Int64, t.n), given, s.put(groups), s.put(offsets)) {
				s.report(1)
			} else {
				s.report(0)
			}
		}
		try()
		s.Iota(given.Slice(at, min(at+1, t.n)), wrong, 0)
		try()
	})
}

func (t *trial) descend() {
	sources := t.sources(t.n)
	plan, levels := t.runs(sources, t.n, t.variant == 1), make([]device.Buffer, len(sources)-1)
	for k := range levels {
		levels[k] = device.Scan(t.below(sources[k+1]-sources[k], 5))
	}
	t.compare(func(s *side) {
		placed, n := make([]device.Buffer, len(levels)), plan.Starts.Len()
		for k := range levels {
			placed[k] = s.put(levels[k])
		}
		s.Descend(s.room(dtype.Int64, n), s.room(dtype.Int64, n+1), placed, s.putRuns(plan))
	})
}

func (t *trial) join() {
	rows, width := t.shape()
	values, bounds, backwards := t.values(rows*width), t.sources(rows), t.sometimes()
	t.compare(func(s *side) {
		parts := s.putParts(values, bounds, width)
		if backwards {
			slices.Reverse(parts)
		}
		s.Join(s.room(t.dtype, values.Len()), parts)
	})
}

func (t *trial) move() {
	rows, width := t.shape()
	values, sources := t.values(rows*width), t.sources(rows)
	plan := t.runs(sources, rows, t.variant == 1)
	if len(sources) == 2 && width == 1 && t.variant == 0 {
		plan.Shift += t.IntN(5) - 2
	}
	t.compare(func(s *side) {
		s.Move(s.room(t.dtype, plan.Total*width), s.putParts(values, sources, width), s.putRuns(plan), width)
	})
}

func (t *trial) copyBlock() {
	rows, width := t.shape()
	b := device.Block{Rows: rows, Columns: width, RowStep: width + 4*t.IntN(2), ColumnStep: 1, DstStep: width + t.IntN(5)}
	switch t.variant {
	case 1:
		b.RowStep, b.ColumnStep = 1, rows+t.IntN(3)
	case 2:
		b.RowStep, b.ColumnStep, b.DstStep = 1, 0, width
	}
	values := t.values(max(rows*b.RowStep, width*b.ColumnStep))
	t.compare(func(s *side) { s.CopyBlock(s.room(t.dtype, rows*b.DstStep), s.put(values), b) })
}

func (t *trial) pad() {
	rows, width := t.shape()
	values, offsets, fill := t.values(rows*width), t.offsets(rows), t.values(width)
	sequences := offsets.Len() - 1
	slot := t.IntN(2*rows/(sequences+1) + 3)
	t.compare(func(s *side) {
		s.Pad(s.room(t.dtype, sequences*slot*width), s.put(values), s.put(offsets), s.put(fill))
	})
}

func (t *trial) windows() {
	rows, width := t.shape()
	values, offsets, fill := t.values(rows*width), t.offsets(rows), t.values(width)
	start, size := t.IntN(9)-5, t.IntN(4)+1
	t.compare(func(s *side) {
		s.Windows(s.room(t.dtype, rows*size*width), s.put(values), s.put(offsets), s.put(fill), start)
	})
}

// operands returns arguments that the trial's function takes.
func (t *trial) operands(aCount, bCount int) (fn device.Func, a, b device.Buffer) {
	fn = device.Func(t.variant)
	t.inexact = fn >= device.Pow && fn != device.Sqrt && fn != device.Floor
	a, b = t.values(aCount), t.values(bCount)
	switch {
	case fn >= device.Exp:
		b = device.Buffer{}
	case (fn == device.Div || fn == device.Rem) && !t.dtype.IsFloat():
		b = device.Select(device.MapConstant(device.Equal, b, 0), device.Constant(cpu.Device, t.dtype, 1), b)
	}
	return fn, a, b
}

// result returns room for fn of n elements, which at times is the operand a.
func (s *side) result(fn device.Func, a device.Buffer, n int) device.Buffer {
	if t := fn.Result(a.DType()); t != a.DType() || a.Len() != n || s.random.IntN(2) == 0 {
		return s.room(t, n)
	}
	return a
}

func (t *trial) apply() {
	rows, width := t.shape()
	n := rows * width
	counts := oneOf(t, [2]int{n, n}, [2]int{n, n}, [2]int{n, 1}, [2]int{1, n}, [2]int{n, width}, [2]int{width, n})
	if device.Func(t.variant) >= device.Exp {
		counts[0] = n
	}
	fn, a, b := t.operands(counts[0], counts[1])
	t.compare(func(s *side) {
		left := s.put(a)
		s.Map(fn, s.result(fn, left, n), left, s.put(b))
	})
}

func (t *trial) spread() {
	rows, width := t.shape()
	offsets := t.offsets(rows)
	fn, a, b := t.operands(rows*width, (offsets.Len()-1)*width)
	t.compare(func(s *side) {
		left := s.put(a)
		s.Spread(fn, s.result(fn, left, a.Len()), left, s.put(b), s.put(offsets))
	})
}

func (t *trial) choose() {
	mask, yes, no := t.mask(t.n), t.values(oneOf(t, 1, t.n)), t.values(oneOf(t, 1, t.n))
	t.compare(func(s *side) { s.Select(s.room(t.dtype, t.n), s.put(mask), s.put(yes), s.put(no)) })
}

func (t *trial) cast() {
	targets := dtypesOn(t.dev)
	to, values := targets[t.variant%len(targets)], t.values(t.n)
	if t.dtype.IsFloat() && to.IsInteger() { // the values must fit
		least, greatest := dtype.Limits(to)
		limit := 0.99 * min(float64(greatest), formatOf(t.dtype).greatest)
		values = device.Cast(generate(t.n, func() float64 { return max(limit*(2*t.Float64()-1), 0.99*float64(least)) }), t.dtype)
	}
	t.compare(func(s *side) { s.Cast(s.room(to, t.n), s.put(values)) })
}

func (t *trial) reduce() {
	rows, width := t.shape()
	kind, offsets, draw := device.Reduction(t.variant), t.offsets(rows), t.addends
	if kind >= device.Greatest {
		draw = t.values
	}
	values := draw(rows * width)
	t.compare(func(s *side) { s.Reduce(kind, s.room(t.dtype, (offsets.Len()-1)*width), s.put(values), s.put(offsets)) })
}

func (t *trial) sumRows() {
	rows, width := t.shape()
	values, indices, offsets := t.addends((rows+1)*width), t.below(rows, rows+1), t.offsets(rows)
	t.compare(func(s *side) {
		s.SumRows(s.room(t.dtype, (offsets.Len()-1)*width), s.put(values), s.put(indices), s.put(offsets), width)
	})
}

func (t *trial) accumulate() {
	rows, width := t.shape()
	values, offsets := t.addends(rows*width), t.offsets(rows)
	t.compare(func(s *side) { s.Accumulate(s.room(t.dtype, values.Len()), s.put(values), s.put(offsets), width) })
}

func (t *trial) scatterAdd() {
	rows, width := t.shape()
	targets := oneOf(t, 1, 20, rows+1)
	values, indices := t.addends((rows+targets)*width), t.below(rows, oneOf(t, targets, min(targets, 2)))
	updates, base := values.Slice(0, rows*width), device.Buffer{}
	if t.variant == 1 {
		base = values.Slice(rows*width, values.Len())
	}
	t.compare(func(s *side) {
		s.ScatterAdd(s.room(t.dtype, targets*width), s.put(base), s.put(indices), s.put(updates), width)
	})
}

// matMul multiplies small integers, whose sums are exact in any order.
func (t *trial) matMul() {
	edge := int(math.Sqrt(float64(t.n)))
	sizes := oneOf(t, [3]int{edge, edge/3 + 1, edge + 1}, [3]int{3, t.n / 4, 5}, [3]int{t.n / 8, t.IntN(20), 1})
	shape := device.MatMulShape{M: sizes[0], K: sizes[1], N: sizes[2], TransposeA: t.variant&1 != 0, TransposeB: t.variant&2 != 0}
	matrix := func(n int) device.Buffer {
		return device.Cast(generate(n, func() int { return t.IntN(9) - 4 }), t.dtype)
	}
	a, b := matrix(shape.M*shape.K), matrix(shape.K*shape.N)
	t.inexact = true // in the sign of a zero
	t.compare(func(s *side) { s.MatMul(s.room(t.dtype, shape.M*shape.N), s.put(a), s.put(b), shape) })
}
