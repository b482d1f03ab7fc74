package main

import (
	"math"
	"slices"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// fold is a reduction of one type of number. It works in another, wide, to and from which it converts.
type fold struct {
	item, wide    lanes
	combine       func(a, b vector) vector
	widen, narrow func(v vector) vector
	neutral       uint64 // the bits of an item that changes no result
	summing       bool
}

func same(v vector) vector { return v }

// sum adds floats as float64.
func sum(t lanes) fold {
	f := fold{item: t, wide: t, widen: same, narrow: same, summing: true}
	if t == f32 {
		f.wide = f64
		f.widen = func(v vector) vector { return computeIn(vectorBytes(), "VCVTPS2PD", v) }
		f.narrow = func(v vector) vector {
			if v.Size() == 16 {
				return compute("VCVTPD2PSX", v)
			}
			v, _ = fromFloat64(f32, v)
			return v
		}
	}
	f.combine = f.wide.add
	return f
}

// extreme compares floats as integers that are in the same order, but with every NaN at the winning end.
func extreme(t lanes, greatest bool) fold {
	ints, top := t.integers(), uint64(1)<<(8*t.size-1)
	f := fold{item: t, wide: ints, widen: same, narrow: same, combine: ints.min, neutral: top - 1}
	nans := map[lanes]uint64{f32: 1<<23 - 1, f64: 1<<52 - 1}[t] // of each sign
	switch {
	case t == u8 && greatest:
		f.neutral = 0
	case t == u8:
		f.neutral = math.MaxUint8
	case t.float && greatest:
		f.neutral, nans = top|(top-1-nans), -nans
	case t.float:
		f.neutral -= nans
	case greatest:
		f.neutral = top
	}
	if greatest {
		f.combine = ints.max
	}
	if t.float {
		ordered := func(v vector) vector { return xor(v, t.shiftRight(t.signs(v), 1)) }
		f.widen = func(v vector) vector { return ints.add(ordered(v), low(t.bits(nans), int(v.Size()))) }
		f.narrow = func(v vector) vector { return ordered(ints.sub(v, low(t.bits(nans), int(v.Size())))) }
	}
	return f
}

func foldKernels() {
	const size = "[device.Least + 1][dtype.Float64 + 1]"
	scalars := newTable("ScalarFolds", size, "ScalarFold", "(out, src *byte, offsets *int, sequences int, kind uint8)",
		"reduces sequences of single elements, which start at src, and leaves the results of empty ones as they are.\n"+
			"Kind is a [device.Reduction].")
	rows := newTable("RowFolds", size, "RowFold", "(out, src, base *byte, offsets, order *int, ordered, sequences, width int, kind uint8)",
		"reduces sequences of rows. Order, unless nil, lists the rows of src that they hold, and has ordered entries.\n"+
			"Base, unless nil, has a row for each sum to start from.")
	for _, t := range numbers {
		for _, kind := range []struct {
			name string
			fold fold
		}{{"device.Sum", sum(t)}, {"device.Greatest", extreme(t, true)}, {"device.Least", extreme(t, false)}} {
			if t != u8 || !kind.fold.summing {
				scalars.add(kind.name, t.keys(), kind.fold.scalars)
			}
			if t != u8 {
				rows.add(kind.name, t.keys(), kind.fold.rows)
			}
		}
	}
	const doc = "has the kernel, or nil, for each reduction and dtype. That of Sum serves Mean and SqrtN too."
	scalars.close(doc)
	rows.close(doc)
}

// itemBytes is the size of the items that make one wide vector.
func (f fold) itemBytes() int { return f.wide.count() * f.item.size }

// start returns what the result for a sequence of some length starts from. An empty one gives 0; length is nil if it is not that.
func (f fold) start(length integer) vector {
	if f.summing {
		return zeros()
	}
	item := addressOf(constant(f.neutral))
	if length != nil {
		moveIf(isZero(length), addressOf(constant(0)), item)
	}
	return f.widen(repeated(f.item.size, at(item, 0)))
}

// load leaves neutral items where a span is masked.
func (f fold) load(s span, from integer, i int) vector {
	if f.neutral == 0 || !s.masked {
		return f.widen(s.load(at(from, i*s.bytes)))
	}
	return f.widen(s.loadOver(at(from, i*s.bytes), f.item.bits(f.neutral)))
}

// divide turns the sums of a sequence of some length into what Mean or SqrtN gives, if that is the kind.
func (f fold) divide(length integer, sums ...vector) {
	if !f.summing || !f.item.float {
		return
	}
	is := func(kind device.Reduction) condition {
		return condition{"CMPB", parameter("kind"), imm(kind), "EQ", "NE"}
	}
	when(not(is(device.Sum)), func() {
		rows := copyOf(length)
		moveIf(isZero(rows), constant(1), rows)
		by := computeIn(16, "VCVTSI2SDQ", rows, low(zeros(), 16))
		when(is(device.SqrtN), func() { assign(by, compute("VSQRTSD", by, by)) })
		divisor := low(repeated(8, by), int(sums[0].Size()))
		for _, sum := range sums {
			assign(sum, f64.div(sum, divisor))
		}
	})
}

// scalars takes a sequence in blocks, of which the last is masked, so that a short one needs no branch.
// It keeps a cache line of results in either tier, so both add in the same order.
func (f fold) scalars() {
	to, src, offsets := argument("out"), argument("src"), argument("offsets")
	update("SUBQ", times(at(offsets, 0), imm(f.item.size)), src)
	block := max(32, cacheLine/f.wide.size)
	vectors, kept := block/f.wide.count(), cacheLine/vectorBytes()
	eachOccupied(offsets, argument("sequences"), func(s integer) {
		first := copyOf(element(offsets, s, 8))
		from, length := addressOf(element(src, first, f.item.size)), minus(element(offsets, s, 8).Offset(8), first)
		left, results := copyOf(length), []vector{f.start(nil)}
		for len(results) < kept {
			results = append(results, clone(results[0]))
		}
		include := func(spans []span) {
			for i := 0; i < block*f.item.size; i += cacheLine {
				prefetch(at(from, 4*farAhead+i))
			}
			var tree func(first, count int) vector
			tree = func(first, count int) vector {
				if count == 1 {
					return f.load(spans[first], from, first)
				}
				return f.combine(tree(first, count/2), tree(first+count/2*kept, count/2))
			}
			for i, result := range results {
				assign(result, f.combine(result, tree(i, vectors/kept)))
			}
		}
		while(greater(left, imm(block)), func() {
			include(slices.Repeat([]span{whole(f.itemBytes())}, vectors))
			advance(imm(block*f.item.size), from)
			advance(imm(-block), left)
		})
		include(firstItems(left, f.item.size, f.itemBytes(), vectors))

		if kept > 1 {
			results[0] = f.combine(results[0], results[1])
		}
		result := f.wide.across(results[0], f.combine)
		f.divide(length, result)
		store(f.item.size, f.narrow(result), element(to, s, f.item.size))
	})
}

// eachOccupied runs body for each sequence that is not empty. It finds those 64 at a time, so that a mixture
// with empty ones costs few mispredicted branches.
func eachOccupied(offsets, sequences integer, body func(s integer)) {
	first := copyOf(imm(0))
	doWhile(less(first, sequences), func() {
		occupied, i, count := copyOf(imm(0)), copyOf(imm(0)), smaller(imm(64), minus(sequences, first))
		starts := addressOf(element(offsets, first, 8))
		doWhile(less(i, count), func() {
			s, place := firstItems(smaller(imm(i64.count()), minus(count, i)), 8, vectorBytes(), 1)[0], element(starts, i, 8)
			prefetch(place.Offset(farAhead))
			bits := i64.bitsOf(i64.less(s.load(place), s.load(place.Offset(8))))
			set("SHLXQ", i, bits, bits)
			update("ORQ", bits, occupied)
			advance(imm(i64.count()), i)
		})
		while(nonZero(occupied), func() {
			s := registers.GP64()
			set("TZCNTQ", occupied, s)
			set("BLSRQ", occupied, occupied)
			advance(first, s)
			body(s)
		})
		advance(imm(64), first)
	})
}

// rowsAhead is how many rows ahead a loop that jumps from row to row prefetches.
const rowsAhead = 12

// rows crosses each sequence once for each block of columns, whose results stay in registers.
func (f fold) rows() {
	to, base, order := argument("out"), argument("base"), argument("order")
	rowBytes, first := times(parameter("width"), imm(f.item.size)), copyOf(imm(0))
	update("DECQ", parameter("ordered"))
	// Without an order the prefetching runs straight through src, since memory is quickest read in sequence.
	// AVX2 crosses a sequence more often, so it needs more of it at hand.
	ahead := addressOf(at(argument("src"), byTier(4, 8)*farAhead))
	countDown(parameter("sequences"), func() {
		offsets := argument("offsets")
		length := minus(at(offsets, 8), at(offsets, 0))
		update("ADDQ", imm(8), parameter("offsets"))
		columns, left, end := argument("src"), argument("width"), addressOf(element(first, length, 1))
		block := func(vectors int, s span, bytes op) {
			results := []vector{f.start(minus(end, first))}
			for len(results) < vectors {
				results = append(results, clone(results[0]))
			}
			if f.summing {
				when(nonZero(base), func() {
					for i, result := range results {
						assign(result, f.load(s, base, i))
					}
					advance(bytes, base)
				})
			}
			eachRow := func(locate func(row integer) (from integer)) func() {
				return func() {
					row := copyOf(first)
					while(less(row, end), func() {
						from := locate(row)
						for i, result := range results {
							if i*s.bytes%cacheLine == 0 {
								prefetch(at(ahead, i*s.bytes))
							}
							assign(result, f.combine(result, f.widen(s.load(at(from, i*s.bytes)))))
						}
						advance(imm(1), row)
					})
				}
			}
			address := func(row op) integer {
				r := times(row, rowBytes)
				advance(columns, r)
				return r
			}
			inSequence := eachRow(func(row integer) integer {
				advance(bytes, ahead)
				return address(row)
			})
			if f.summing {
				either(isZero(order), inSequence, eachRow(func(row integer) integer {
					later := addressOf(at(row, max(rowsAhead, indicesAhead/vectors)))
					set("MOVQ", address(element(order, smaller(later, parameter("ordered")), 8)), ahead)
					return address(element(order, row, 8))
				}))
			} else {
				inSequence()
			}
			f.divide(minus(end, first), results...)
			for i, result := range results {
				s.store(f.narrow(result), at(to, i*s.bytes))
			}
			advance(bytes, to, columns)
		}
		most := 8
		if avx512 && f.summing && f.item.float {
			most = 16
		}
		for vectors := most; vectors >= 1; vectors /= 2 {
			items := vectors * f.wide.count()
			while(atLeast(left, imm(items)), func() {
				block(vectors, whole(f.itemBytes()), imm(items*f.item.size))
				advance(imm(-items), left)
			})
		}
		when(nonZero(left), func() {
			s := firstItems(left, f.item.size, f.itemBytes(), 1)[0]
			update("IMULQ", imm(f.item.size), left)
			block(1, s, left)
		})
		set("MOVQ", end, first)
	})
}
