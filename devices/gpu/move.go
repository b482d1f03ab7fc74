package gpu

import (
	"math"
	"runtime"
	"unsafe"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// wordSize returns the most bytes that can move at once, given a size and buffers that must all be aligned to it.
func wordSize(size int, buffers ...device.Buffer) int {
	size |= widestWord
	for _, b := range buffers {
		size |= in(b).Offset
	}
	return size & -size
}

// Move implements [device.Backend].
func (d *Device) Move(dst device.Buffer, sources []device.Buffer, runs device.Runs, width int) {
	if dst.Len() == 0 {
		return
	}
	sources = d.coalesce(sources)
	src, second := sources[0], absent
	if len(sources) == 2 {
		second = sources[1]
	} else if len(sources) > 2 {
		src = device.Join(sources...)
	}
	rowBytes := width * dst.DType().Size()
	word := wordSize(rowBytes, dst, src, second)
	split, n := src.Size()/word, dst.Size()/word
	if runs.Bounds.Present() {
		d.moveRuns(dst, src, second, split, runs, rowBytes, word)
		return
	}
	d.launch("take"+wordSuffix(word), perTile(n), out(dst), in(src), in(second), num(split), num(split+second.Size()/word-1),
		in(runs.Starts), num(runs.Shift), num(rowBytes/word), num(n))
}

func (d *Device) moveRuns(dst, src, second device.Buffer, split int, runs device.Runs, rowBytes, word int) {
	// A group searches for its first run once, so it takes several tiles, while that leaves enough groups
	// for the last to finish at about the same time.
	const mostTiles, waves = 8, 4
	n := dst.Size() / word
	share := tile * min(ceilDiv(perTile(n), waves*d.resident()), mostTiles)
	d.launch("move"+wordSuffix(word), ceilDiv(n, share), out(dst), in(src), in(second), num(split),
		in(runs.Starts), in(runs.Bounds), num(runs.Starts.Len()), num(runs.Shift), num(rowBytes/word), num(n), num(share))
}

// coalesce drops the empty parts, and joins views that follow each other in one block, as time steps do.
func (d *Device) coalesce(parts []device.Buffer) []device.Buffer {
	joined := make([]device.Buffer, 0, len(parts))
	var previous *block
	var start, end int
	for _, part := range parts {
		if part.Len() == 0 {
			continue
		}
		owner, offset := blockOf(part)
		if owner == previous && offset == end {
			joined = joined[:len(joined)-1]
		} else {
			previous, start = owner, offset
		}
		end = offset + part.Size()
		t := part.DType()
		joined = append(joined, device.NewBuffer(&d.self, t, end/t.Size(), unsafe.Pointer(owner)).Slice(start/t.Size(), end/t.Size()))
	}
	return joined
}

// Join implements [device.Backend].
func (d *Device) Join(dst device.Buffer, parts []device.Buffer) {
	const fewParts = 4 // cost less to copy one by one than to describe
	for parts = d.coalesce(parts); len(parts) > 0; {
		count, n := 0, 0
		for ; count < len(parts) && in(parts[count]).Space == in(parts[0]).Space; count++ {
			n += parts[count].Len()
		}
		if count > fewParts {
			d.joinInSpace(dst.Slice(0, n), parts[:count])
		} else {
			count, n = 1, parts[0].Len()
			to, from := out(dst), in(parts[0])
			d.do(func() error { return d.driver.Copy(to.Pointer, from.Pointer, parts[0].Size()) })
			runtime.KeepAlive(to)
			runtime.KeepAlive(from)
		}
		dst, parts = dst.Slice(n, dst.Len()), parts[count:]
	}
}

// joinInSpace joins parts in one launch, as runs of words counted from the first part.
func (d *Device) joinInSpace(dst device.Buffer, parts []device.Buffer) {
	word, n := wordSize(0, dst), len(parts)
	for _, part := range parts {
		word = min(word, wordSize(part.Size(), part))
	}
	table := make([]int, 2*n+1)
	starts, bounds := table[:n], table[n:]
	for k, part := range parts {
		starts[k], bounds[k+1] = (in(part).Offset-in(parts[0]).Offset)/word, bounds[k]+part.Size()/word
	}
	plan := device.Upload(d, table...)
	d.moveRuns(dst, parts[0], absent, math.MaxInt, device.Runs{Starts: plan.Slice(0, n), Bounds: plan.Slice(n, len(table))}, word, word)
	runtime.KeepAlive(parts)
}

// Pad implements [device.Backend].
func (d *Device) Pad(dst, src, offsets, fill device.Buffer) {
	if dst.Len() == 0 {
		return
	}
	word := wordSize(fill.Size(), dst, src, fill)
	n := dst.Size() / word
	d.launch("pad"+wordSuffix(word), perTile(n), out(dst), in(src), in(offsets), in(fill),
		num(fill.Size()/word), num(n/(offsets.Len()-1)), num(n))
}

// Windows implements [device.Backend].
func (d *Device) Windows(dst, src, offsets, fill device.Buffer, start int) {
	if dst.Len() == 0 {
		return
	}
	word, rows := wordSize(fill.Size(), dst, src, fill), src.Len()/fill.Len()
	firsts, ends := device.Expand(offsets.Starts(), offsets, rows), device.Expand(offsets.Ends(), offsets, rows)
	n := dst.Size() / word
	d.launch("windows"+wordSuffix(word), perTile(n), out(dst), in(src), in(firsts), in(ends), in(fill),
		num(start), num(fill.Size()/word), num(n/rows), num(n))
}

// CopyBlock implements [device.Backend].
func (d *Device) CopyBlock(dst, src device.Buffer, b device.Block) {
	if b.Rows == 0 || b.Columns == 0 {
		return
	}
	size := dst.DType().Size()
	word := size
	if b.ColumnStep == 1 {
		word = wordSize((b.Columns|b.RowStep|b.DstStep)*size, dst, src)
	}
	inWords := func(elements int) int { return elements * size / word }
	n := b.Rows * inWords(b.Columns)
	d.launch("copy_block"+wordSuffix(word), perTile(n), out(dst), in(src),
		num(inWords(b.DstStep)), num(inWords(b.RowStep)), num(b.ColumnStep), num(inWords(b.Columns)), num(n))
}
