package cpu

import (
	"math/bits"

	"github.com/tensorrepl/tensorrepl/devices/cpu/internal/avx"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

func (host) ScatterAdd(dst, base, indices, updates device.Buffer, width int) {
	if dst.Len() > 0 {
		kernelsOf(dst.DType()).scatterAdd(dst, base, updates, view[int](indices), width)
	}
}

// scatterAdd sums floats in float64, as Reduce does.
func (numbers[T]) scatterAdd(dst, base, updates device.Buffer, indices []int, width int) {
	out, start, in := view[T](dst), view[T](base), view[T](updates)
	switch {
	case width > narrowRow && len(out) > 2*grain(8):
		scatterRows(out, start, in, indices, width)
	case isFloat[T]():
		scatterJob[float64, T]{out, start, in, indices, width}.run()
	default:
		scatterJob[T, T]{out, start, in, indices, width}.run()
	}
}

// Adding each update in its place is quickest while the sums stay in the cache, or a row is a part of a cache line.
const narrowRow = 4

// scatterJob adds each update in its place, in sums of a type that may be wider.
type scatterJob[Wide, T dtype.Number] struct {
	out, base, updates []T
	indices            []int
	width              int
}

func (job scatterJob[Wide, T]) run() {
	n := len(job.out)
	// The number of shares follows the sizes alone, so that results do not depend on the threads, and their sums take
	// less room than the updates.
	shares := 1 << bits.Len(uint(min(len(job.updates)/(4*n), len(job.updates)/grain(8), 16)/2))
	switch {
	case job.width == 1 && n > 8*grain(8) && n/16 <= len(job.updates) && len(job.updates) <= 2*n:
		job.runBlocked()
	case shares == 1 && sizeOf[Wide]() == sizeOf[T]():
		job.copyBase()
		job.add(view[Wide](bufferOf(job.out)), 0, len(job.indices))
	case n+len(job.updates) <= grain(8):
		memory := borrowArena()
		defer memory.giveBack()
		sums := view[Wide](memory.Alloc(dtypeOf[Wide](), n))
		job.begin(sums, 0)
		job.add(sums, 0, len(job.indices))
		cast(bufferOf(job.out), bufferOf(sums), false)
	case len(job.updates) < n/16:
		job.runSparse()
	default:
		job.runShared(shares)
	}
}

func (job scatterJob[Wide, T]) copyBase() {
	if job.base == nil {
		share(len(job.out), grain(sizeOf[T]()), job.out, func(out []T, lo, hi int) { clear(out[lo:hi]) })
	} else {
		copyBytes(device.Bytes(job.out), device.Bytes(job.base))
	}
}

// begin sets sums to what the result starts from, at some element and on.
func (job scatterJob[Wide, T]) begin(sums []Wide, at int) {
	if job.base == nil {
		clear(sums)
	} else {
		cast(bufferOf(sums), bufferOf(job.base[at:][:len(sums)]), false)
	}
}

// runSparse widens only the rows that get an update.
func (job scatterJob[Wide, T]) runSparse() {
	job.copyBase()
	sums := scratch[Wide](len(job.out))
	defer release(sums)
	for _, row := range job.indices {
		convert(sums[row*job.width:], job.out[row*job.width:][:job.width])
	}
	job.add(sums, 0, len(job.indices))
	for _, row := range job.indices {
		convert(job.out[row*job.width:], sums[row*job.width:][:job.width])
	}
}

// runShared sums shares of the updates apart, and then adds up the shares.
func (job scatterJob[Wide, T]) runShared(shares int) {
	n, rows := len(job.out), len(job.indices)
	sums := scratch[Wide](shares * n)
	defer release(sums)
	parallel(shares, 1, func(k, _ int) {
		mine := sums[k*n:][:n]
		if k == 0 {
			job.begin(mine, 0)
		} else {
			clear(mine)
		}
		job.add(mine, k*rows/shares, (k+1)*rows/shares)
	})
	parallel(n, grain(8), func(lo, hi int) {
		for k := 1; k < shares; k++ {
			arithmetic(device.Add, sums[lo:hi], sums[lo:hi], sums[k*n:][lo:hi])
		}
		cast(bufferOf(job.out[lo:hi]), bufferOf(sums[lo:hi]), false)
	})
}

// add adds updates [first, end) to the sums.
func (job scatterJob[Wide, T]) add(sums []Wide, first, end int) {
	serial(end-first, grain(8*job.width), func(lo, hi int) {
		addAt(sums, job.updates[(first+lo)*job.width:], job.indices[first+lo:first+hi], job.width)
	})
}

func addAt[Wide, T dtype.Number](sums []Wide, updates []T, indices []int, width int) {
	to, from, at, n := start(sums), start(updates), &indices[0], len(indices)
	switch single := sizeOf[T]() == 4; {
	case !avx.Enabled() || sizeOf[Wide]() != 8 || width == 1 && len(sums) <= grain(8): // which need no prefetching
		addAtGo(sums, updates, indices, width)
	case width == 1 && single:
		avx.AddScalarsFloat32(to, from, at, n)
	case width == 1 && isFloat[T]():
		avx.AddScalarsFloat64(to, from, at, n)
	case width == 1:
		avx.AddScalarsInt64(to, from, at, n)
	case single:
		avx.AddRowsFloat32(to, from, at, n, width)
	case isFloat[T]():
		avx.AddRowsFloat64(to, from, at, n, width)
	default:
		avx.AddRowsInt64(to, from, at, n, width)
	}
}

func addAtGo[Wide, T dtype.Number](sums []Wide, updates []T, indices []int, width int) {
	if width == 1 {
		for i, v := range updates[:len(indices)] {
			sums[indices[i]] += Wide(v)
		}
		return
	}
	for i, index := range indices {
		row := sums[index*width:][:width]
		for k, v := range updates[i*width:][:len(row)] {
			row[k] += Wide(v)
		}
	}
}

// scatterRows groups the updates by target, so that each row of the result is summed in registers and
// written once, by whichever thread.
func scatterRows[T dtype.Number](out, base, updates []T, indices []int, width int) {
	offsets, order := scratch[int](len(out)/width+1), scratch[int](len(indices))
	defer release(order)
	countingSort(order, offsets, indices, 0, 0)
	parallelSequences(offsets, width*sizeOf[T](), func(lo, hi int) {
		job := foldJob[T]{src: updates, offsets: offsets[lo : hi+1], width: width, order: order[offsets[lo]:]}
		if base != nil {
			job.base = base[lo*width : hi*width]
		}
		job.fold(out[lo*width : hi*width])
	})
}
