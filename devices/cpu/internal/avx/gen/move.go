package main

import "github.com/mmcloughlin/avo/operand"

// farAhead is how many bytes ahead a loop that reads straight on prefetches.
const farAhead = 2048

func moveKernels() {
	kernel("Stream", "(dst, src *byte, size int)",
		"copies at least 64 bytes past the cache. [EndStream] follows it.", streamBlock)
	kernel("EndStream", "()",
		"makes what was written past the cache visible to other threads.", func() { use("SFENCE") })
	kernel("CopyRuns", "(out *byte, starts, bounds *int, runs int, low, high uintptr, split, rowBytes, ahead int, stream, brief bool)",
		"fills out with runs of rows, of one row each if bounds is nil, and prefetches the run that is some ahead.\n"+
			"Row r is at low + r*rowBytes if r < split, else at high + r*rowBytes. Brief is as for [Expand].", copyRuns)
	kernel("Pad", "(out, src *byte, offsets *int, sequences, rowBytes, slotBytes int, fill uint64, stream bool)",
		"copies each sequence into a slot, and makes that up with fill. For AVX2, rowBytes is a multiple of 4.\n"+
			"To stream, the slots are whole cache lines.", pad)
	kernel("Extent", "(values, minus *int, n int) (least, greatest int)",
		"returns the least and the greatest of values[i] - minus[i]. Minus may be nil, but n is not 0.", extent)
}

// copyFew copies n bytes, at most a cache line, and moves on past them.
func copyFew(to, from, n integer) {
	for i, s := range firstBytes(n) {
		s.store(s.load(at(from, i*s.bytes)), at(to, i*s.bytes))
	}
	if !avx512 {
		when(anyBit(3, n), func() {
			done := copyOf(n)
			update("ANDQ", imm(-4), done)
			copySingly(to, from, done, n)
		})
	}
	advance(n, from, to)
}

// copyLines copies whole cache lines, and prefetches as many from ahead. It moves on past them.
func copyLines(to, from, ahead, size integer, lines int, write func(vector, operand.Mem)) {
	for i := 0; i < lines*cacheLine; i += vectorBytes() {
		if i%cacheLine == 0 {
			prefetch(at(ahead, i))
		}
		write(load(vectorBytes(), at(from, i)), at(to, i))
	}
	advance(imm(lines*cacheLine), to, from, ahead)
	advance(imm(-lines*cacheLine), size)
}

// streamLines copies size bytes, at least a cache line, past the cache, but leaves the last part of a line.
// It prefetches them, and on nearing their end goes on with what is ahead.
func streamLines(to, from, ahead, size integer) {
	when(anyBit(cacheLine-1, to), func() {
		head := minus(imm(0), to)
		update("ANDQ", imm(cacheLine-1), head)
		update("SUBQ", head, size)
		copyFew(to, from, head)
	})
	own := addressOf(at(from, farAhead))
	while(greater(size, imm(farAhead)), func() { copyLines(to, from, own, size, 1, stream) })
	while(atLeast(size, imm(cacheLine)), func() { copyLines(to, from, ahead, size, 1, stream) })
}

func streamBlock() {
	to, from, size := argument("dst"), argument("src"), argument("size")
	streamLines(to, from, addressOf(element(from, size, 1)), size)
	when(nonZero(size), func() { copyFew(to, from, size) })
}

func copyRuns() {
	to, starts, bounds, rowBytes := argument("out"), argument("starts"), argument("bounds"), argument("rowBytes")
	run, lastRun := copyOf(imm(0)), minus(parameter("runs"), imm(1))
	source := func(run integer) integer { return rowAt(element(starts, run, 8), rowBytes) }
	doWhile(not(greater(run, lastRun)), func() {
		later := argument("ahead")
		advance(run, later)
		ahead := source(smaller(later, lastRun))
		prefetch(at(ahead, 0))
		from, size, next := source(run), copyOf(rowBytes), newLabel()
		when(nonZero(bounds), func() {
			update("IMULQ", minus(element(bounds, run, 8).Offset(8), element(bounds, run, 8)), size)
		})
		when(not(flag("stream")), func() { prefetch(at(to, farAhead)) })
		if avx512 {
			when(flag("brief"), func() {
				when(not(greater(size, imm(32))), func() {
					s := firstItems(size, 1, 32, 1)[0]
					s.store(s.load(at(from, 0)), at(to, 0))
					advance(size, to)
					jump(next)
				})
			})
		}
		prefetch(at(ahead, cacheLine))
		long := greater(size, imm(2*cacheLine))
		when(long, func() {
			advance(imm(2*cacheLine), ahead)
			either(flag("stream"), func() {
				streamLines(to, from, ahead, size)
				jumpIf(isZero(size), next)
			}, func() {
				doWhile(long, func() { copyLines(to, from, ahead, size, 2, storeOnward) })
			})
		})
		// Up to two lines go without a branch on the length, which would be mispredicted.
		first := smaller(imm(cacheLine), size)
		update("SUBQ", first, size)
		copyFew(to, from, first)
		if avx512 {
			moveIf(isZero(size), starts, from) // a load that is wholly masked off still fetches its cache line
			copyFew(to, from, size)
		} else { // whose masked stores cost more than that branch
			when(nonZero(size), func() { copyFew(to, from, size) })
		}
		place(next)
		advance(imm(1), run)
	})
	when(flag("stream"), func() { use("SFENCE") })
}

func storeWhole(v vector, to operand.Mem) { store(vectorBytes(), v, to) }

// storeOnward is storeWhole for a loop that writes straight on, into memory that has probably left the cache.
func storeOnward(v vector, to operand.Mem) {
	if to.Disp%cacheLine == 0 {
		prefetch(to.Offset(farAhead))
	}
	storeWhole(v, to)
}

func pad() {
	to, offsets, rowBytes, fill := argument("out"), argument("offsets"), argument("rowBytes"), repeated(8, parameter("fill"))
	countDown(argument("sequences"), func() {
		from, room := times(at(offsets, 0), rowBytes), argument("slotBytes")
		advance(parameter("src"), from)
		size := times(minus(at(offsets, 8), at(offsets, 0)), rowBytes)
		line := func(write func(i int, v vector)) {
			n := smaller(imm(cacheLine), size)
			prefetch(at(from, farAhead))
			for i, s := range firstBytes(n) {
				write(i, s.loadOver(at(from, i*s.bytes), fill))
			}
			advance(n, from)
			update("SUBQ", n, size)
		}
		lines := func(write func(vector, operand.Mem)) func() {
			return func() {
				while(atLeast(room, imm(cacheLine)), func() {
					line(func(i int, v vector) { write(v, at(to, i*vectorBytes())) })
					advance(imm(cacheLine), to)
					advance(imm(-cacheLine), room)
				})
			}
		}
		either(flag("stream"), lines(stream), lines(storeWhole))
		when(nonZero(room), func() {
			spans := firstBytes(room)
			line(func(i int, v vector) { spans[i].store(v, at(to, i*vectorBytes())) })
			advance(room, to)
		})
		advance(imm(8), offsets)
	})
	when(flag("stream"), func() { use("SFENCE") })
}

func extent() {
	values, subtrahends, n := argument("values"), argument("minus"), argument("n")
	first := repeated(8, at(values, 0))
	when(nonZero(subtrahends), func() { assign(first, i64.sub(first, repeated(8, at(subtrahends, 0)))) })
	least, greatest, i := clone(first), clone(first), copyOf(imm(0))
	include := func(s span) {
		v := s.loadOver(element(values, i, 8), first)
		when(nonZero(subtrahends), func() { assign(v, i64.sub(v, s.load(element(subtrahends, i, 8)))) })
		assign(least, i64.min(least, v))
		assign(greatest, i64.max(greatest, v))
	}
	while(greater(n, imm(i64.count())), func() {
		include(whole(vectorBytes()))
		advance(imm(i64.count()), i)
		advance(imm(-i64.count()), n)
	})
	include(firstItems(n, 8, vectorBytes(), 1)[0])
	store(8, i64.across(least, i64.min), result("least"))
	store(8, i64.across(greatest, i64.max), result("greatest"))
}
