package selftest

import (
	"strings"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// strings returns n strings that often tie, or differ only late or in length. Their offsets may start past 0.
func (t *trial) strings(n int) device.Keys {
	bytes, offsets, letters := []byte(nil), make([]int, n+1), oneOf(t, 2, 4, 9)
	for i := range offsets {
		bytes = append(bytes, strings.Repeat("p", oneOf(t, 0, 0, 0, 5, 13, 30))...)
		for range t.IntN(letters) {
			bytes = append(bytes, oneOf[byte](t, 0, 'p', 0xff))
		}
		offsets[i] = len(bytes)
	}
	return device.Keys{Values: device.Upload(cpu.Device, bytes...), Offsets: device.Upload(cpu.Device, offsets...)}
}

// keys returns values in the first variant, and strings in the second.
func (t *trial) keys(n int) device.Keys {
	if t.variant == 1 {
		return t.strings(n)
	}
	return device.Keys{Values: t.values(n)}
}

func (s *side) putKeys(keys device.Keys) device.Keys {
	return device.Keys{Values: s.put(keys.Values), Offsets: s.put(keys.Offsets)}
}

func (t *trial) group() {
	values := oneOf(t, 1, 20, 2*t.n+1)
	keys := t.below(t.n, values)
	t.compare(func(s *side) { s.Group(s.room(dtype.Int64, t.n), s.room(dtype.Int64, values+1), s.put(keys)) })
}

func (t *trial) count() {
	values := oneOf(t, 1, 20, 2*t.n+1)
	keys := t.below(t.n, values)
	t.compare(func(s *side) { s.Count(s.room(dtype.Int64, values), s.put(keys)) })
}

func (t *trial) sortSequences() {
	keys, offsets := t.values(t.n), t.offsets(t.n)
	t.compare(func(s *side) { s.SortSequences(s.room(dtype.Int64, t.n), s.put(keys), s.put(offsets), t.variant == 1) })
}

func (t *trial) sortValues() {
	values, offsets := t.values(t.n), t.offsets(t.n)
	t.compare(func(s *side) { s.SortValues(s.room(t.dtype, t.n), s.put(values), s.put(offsets), t.variant == 1) })
}

func (t *trial) sortStrings() {
	keys, offsets := t.strings(t.n), t.offsets(t.n)
	t.compare(func(s *side) {
		s.SortStrings(s.room(dtype.Int64, t.n), s.putKeys(keys), s.put(offsets), t.variant == 1)
	})
}

func (t *trial) compareStrings() {
	counts := oneOf(t, [2]int{t.n, t.n}, [2]int{t.n, 1}, [2]int{3, t.n})
	fn, a, b := device.Less+device.Func(t.variant), t.strings(counts[0]), t.strings(counts[1])
	t.compare(func(s *side) { s.Compare(fn, s.room(dtype.Bool, t.n), s.putKeys(a), s.putKeys(b)) })
}

func (t *trial) encode() {
	keys := t.keys(t.n)
	t.compare(func(s *side) { s.keep(s.Encode(s.room(dtype.Int64, t.n), s.putKeys(keys)), t.n) })
}

func (t *trial) find() {
	known, keys := t.keys(oneOf(t, 0, 5, t.n)), t.keys(t.n)
	t.compare(func(s *side) { s.Find(s.room(dtype.Int64, t.n), s.putKeys(known), s.putKeys(keys)) })
}

func (t *trial) compact() {
	mask, offsets := t.mask(t.n), t.offsets(t.n)
	t.compare(func(s *side) {
		s.keep(s.Compact(s.room(dtype.Int64, offsets.Len()), s.put(mask), s.put(offsets)), t.n)
		s.keep(s.Compact(device.Buffer{}, s.put(mask), device.Buffer{}), t.n)
	})
}

func (t *trial) mark() {
	mask, offsets := t.mask(t.n+1), t.offsets(t.n)
	t.compare(func(s *side) { s.Mark(s.put(mask), s.put(offsets)) })
}

func (t *trial) locate() {
	rows, width := t.shape()
	kind, values, offsets := device.Greatest+device.Reduction(t.variant), t.values(rows*width), t.offsets(rows)
	t.compare(func(s *side) {
		s.Locate(kind, s.room(dtype.Int64, (offsets.Len()-1)*width), s.put(values), s.put(offsets))
	})
}

// keep makes the positions that a primitive returned part of the comparison.
func (s *side) keep(positions device.Buffer, most int) {
	s.Write(s.room(dtype.Int64, most).Slice(0, positions.Len()), device.Download[byte](positions))
}
