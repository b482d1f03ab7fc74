package main

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// The two halves of a quicksort: a sorting network for what fits the registers, and a partition for the rest.

func sortKernels() {
	for _, t := range []lanes{i32, i64} {
		kernel("Sort"+t.name, "(words *byte, n int)",
			"sorts words that fill at most 16 vectors of AVX-512, or 8 of AVX2.", func() { sortFew(t) })
		kernel("Partition"+t.name, "(words *byte, n, pivot int) (lows int)",
			"moves the words below pivot to the front. They are too many for Sort"+t.name+".", func() { partition(t) })
		kernel("Mirror"+t.name, "(dst, src *byte, n, flip, infinity int) (disguised bool)",
			"inverts all but the sign of each negative word, and then the bits of flip in every word.\n"+
				"It reports whether any, as a float, was -0 or NaN.", func() { mirror(t) })
	}
}

// sortVectors is the most vectors that a network sorts: half of the registers.
func sortVectors() int { return byTier(16, 8) }

func (t lanes) greatestInteger() vector { return t.bits(math.MaxInt64 >> (64 - 8*t.size)) }

func mirror(t lanes) {
	dst, src, n := argument("dst"), argument("src"), argument("n")
	flip, infinity := repeated(t.size, parameter("flip")), repeated(t.size, parameter("infinity"))
	unsigned, one, alarms := t.greatestInteger(), t.bits(1), zeros()
	step := func(s span) {
		v := s.load(at(src, 0))
		s.store(xor(t.choose(t.negative(v), xor(v, unsigned), v), flip), at(dst, 0))
		magnitude := and(v, unsigned)
		assign(alarms, or(alarms, or(t.sub(infinity, magnitude), and(v, t.sub(magnitude, one))))) // in the signs
	}
	while(greater(n, imm(t.count())), func() {
		step(whole(vectorBytes()))
		advance(imm(vectorBytes()), dst, src)
		advance(imm(-t.count()), n)
	})
	step(firstItems(n, t.size, vectorBytes(), 1)[0])
	t.reportAny(alarms, "disguised")
}

// shuffler exchanges lanes, and loads each permutation only once.
type shuffler struct {
	lanes
	permutations map[int]vector
}

func newShuffler(t lanes) shuffler { return shuffler{t, map[int]vector{}} }

// swapped returns v with lane i in the place of lane i^flip.
func (s shuffler) swapped(v vector, flip int) vector {
	quarters := func(flip int) imm { return imm(0b11_10_01_00 ^ flip*0b01_01_01_01) }
	switch flip *= s.size / 4; {
	case flip < 4:
		return compute("VPSHUFD", quarters(flip), v)
	case !avx512 && flip%2 == 0:
		return compute("VPERMQ", quarters(flip/2), v)
	}
	return compute("VPERMD", v, s.permutation(flip))
}

// permutation pairs the 4-byte lanes whose numbers differ by flip.
func (s shuffler) permutation(flip int) vector {
	if s.permutations[flip] == nil {
		const ones = 0x0101010101010101
		order := constant(0x0706050403020100^uint64(flip)*ones, 0x0f0e0d0c0b0a0908^uint64(flip)*ones)
		s.permutations[flip] = computeIn(vectorBytes(), "VPMOVZXBD", order)
	}
	return s.permutations[flip]
}

// orderLanes orders each lane of each vector with the lane whose number differs by flip.
func (s shuffler) orderLanes(vs []vector, flip int) {
	laneBit := 1 << (bits.Len(uint(flip)) - 1)
	uppers := func(repeat int) (mask imm) {
		for i := range s.count() * repeat {
			if i/repeat&laneBit != 0 {
				mask |= 1 << i
			}
		}
		return mask
	}
	k := registers.K()
	if avx512 {
		set("KMOVW", constant(uint64(uppers(1))), k)
	}
	for i, v := range vs {
		other := s.swapped(v, flip)
		if vs[i] = s.min(v, other); avx512 {
			update(s.packed("MAXS"), v, other, k, vs[i])
		} else {
			vs[i] = compute("VPBLENDD", uppers(s.size/4), s.max(v, other), vs[i])
		}
	}
}

// bitonic sorts the lanes of the vectors, whose number is a power of two.
func (s shuffler) bitonic(vs []vector) {
	n := s.count()
	order := func(i, j int, other vector) { vs[i], vs[j] = s.min(vs[i], other), s.max(vs[i], other) }
	// Each round merges sorted halves into runs: by their mirror images first, and then at halving distances.
	for run := 2; run <= n*len(vs); run *= 2 {
		for gap := run / 2; gap > 0; gap /= 2 {
			flip := gap
			if 2*gap == run {
				flip = run - 1
			}
			if gap < n {
				s.orderLanes(vs, flip)
				continue
			}
			for i := range vs {
				if j := i ^ flip/n; i < j && flip != gap {
					order(i, j, s.swapped(vs[j], n-1))
				} else if i < j {
					order(i, j, vs[j])
				}
			}
		}
	}
}

// sortFew picks the least network that has room, and fills its spare lanes with the greatest word.
func sortFew(t lanes) {
	words, n, end := argument("words"), argument("n"), newLabel()
	network := func(count int) {
		vs, filler := make([]vector, count), t.greatestInteger()
		part := func(i int) span {
			if i < count/2 {
				return whole(vectorBytes())
			}
			left, none := minus(n, imm(i*t.count())), copyOf(imm(0))
			moveIf(less(left, none), none, left)
			return firstItems(left, t.size, vectorBytes(), 1)[0]
		}
		for i := range vs {
			vs[i] = part(i).loadOver(at(words, i*vectorBytes()), filler)
		}
		newShuffler(t).bitonic(vs)
		for i, v := range vs {
			part(i).store(v, at(words, i*vectorBytes()))
		}
	}
	for count := 1; count < sortVectors(); count *= 2 {
		when(not(greater(n, imm(count*t.count()))), func() { network(count); jump(end) })
	}
	network(sortVectors())
	place(end)
}

// splitter returns a function that puts the lanes of a vector that are below pivot at its bottom, and counts
// them. The others fill it from the top down.
func splitter(t lanes, pivot vector) func(v vector) (vector, integer) {
	count := func(mask integer) integer { update("POPCNTQ", mask, mask); return mask }
	if avx512 {
		s, compress := newShuffler(t), "VPCOMPRESS"+integerSuffix(t.size)
		return func(v vector) (vector, integer) {
			lows, highs := t.less(v, pivot), registers.K()
			set("KNOTW", lows, highs)
			both := s.swapped(computeIn(vectorBytes(), compress+".Z", v, highs), t.count()-1)
			update(compress, v, lows, both)
			return both, count(t.bitsOf(lows))
		}
	}
	table := addressOf(constant(splitOrders(t)...))
	return func(v vector) (vector, integer) {
		mask := t.bitsOf(t.less(v, pivot))
		return compute("VPERMD", v, computeIn(vectorBytes(), "VPMOVZXBD", element(table, mask, 8))), count(mask)
	}
}

// splitOrders returns, for each mask of low lanes, a byte for each 4 bytes of the split vector that says where they come from.
func splitOrders(t lanes) []uint64 {
	orders, parts := make([]uint64, 1<<t.count()), t.size/4
	for mask := range orders {
		var order [8]byte
		low, high := 0, t.count()
		for lane := range t.count() {
			to := low
			if mask>>lane&1 != 0 {
				low++
			} else {
				high--
				to = high
			}
			for part := range parts {
				order[to*parts+part] = byte(lane*parts + part)
			}
		}
		orders[mask] = binary.LittleEndian.Uint64(order[:])
	}
	return orders
}

// partition works in place by holding back a block at each end, which leaves room to write. A split vector is
// written whole to both sides: what else it covers is free, and is written again later.
func partition(t lanes) {
	width, blockVectors := vectorBytes(), sortVectors()/2
	n, lows := argument("n"), argument("words")
	highs := addressOf(element(lows, n, t.size))
	left, right := addressOf(at(lows, blockVectors*width)), addressOf(at(highs, -blockVectors*width)) // what is unread
	split := splitter(t, repeated(t.size, parameter("pivot")))
	write := func(vs ...vector) {
		for _, v := range vs {
			both, count := split(v)
			store(width, both, at(lows, 0))
			store(width, both, at(highs, -width))
			set("LEAQ", element(lows, count, t.size), lows)
			set("LEAQ", element(highs, count, t.size).Offset(-width), highs)
		}
	}
	block := func(from integer) []vector {
		vs := make([]vector, blockVectors)
		for i := range vs {
			vs[i] = load(width, at(from, i*width))
		}
		return vs
	}
	held := append(block(lows), block(right)...)

	// The words that fill no vector go first. The lanes that they leave land below the highs, and are given back.
	odd := copyOf(n)
	update("ANDQ", imm(t.count()-1), odd)
	write(firstItems(odd, t.size, width, 1)[0].loadOver(at(left, 0), t.greatestInteger()))
	set("LEAQ", element(left, odd, t.size), left)
	set("LEAQ", element(highs, minus(imm(t.count()), odd), t.size), highs)

	update("ANDQ", imm((blockVectors-1)*t.count()), n)
	while(nonZero(n), func() {
		write(load(width, at(left, 0)))
		advance(imm(width), left)
		advance(imm(-t.count()), n)
	})
	while(less(left, right), func() {
		from := copyOf(left)
		either(greater(minus(left, lows), imm(blockVectors*width)), func() {
			advance(imm(-blockVectors*width), right)
			set("MOVQ", right, from)
		}, func() { advance(imm(blockVectors*width), left) })
		write(block(from)...)
	})
	write(held...)
	update("SUBQ", parameter("words"), lows)
	update("SHRQ", imm(bits.TrailingZeros(uint(t.size))), lows)
	set("MOVQ", lows, result("lows"))
}
