package array

import "hash/maphash"

// hasher gives entries numbers that equal entries share, and that others share only by a remote chance.
type hasher struct{ seed maphash.Seed }

const nullHash, nanHash = 1, 2

// entries hashes each entry of a tree.
func (h hasher) entries(s *snapshot) []uint64 {
	var sums []uint64
	if s.values != nil {
		sums = s.values.(comparer).hashes(h.seed)
	} else {
		sums = make([]uint64, s.n)
	}
	if s.inner != nil {
		inner := h.entries(s.inner)
		for i := range sums {
			lo, hi := s.span(i)
			sums[i] = mix(0, uint64(hi-lo))
			for _, part := range inner[lo:hi] {
				sums[i] = mix(sums[i], part)
			}
		}
	}
	for _, member := range s.members {
		for i, part := range h.entries(member) {
			sums[i] = mix(sums[i], part)
		}
	}
	for i, valid := range s.flags {
		if !valid {
			sums[i] = nullHash
		}
	}
	return sums
}

// mix adds a part to a running hash, so that the order of the parts counts.
func mix(sum, part uint64) uint64 {
	const odd = 0x9e3779b97f4a7c15
	sum = (sum*odd + part + 1) * odd
	return sum ^ sum>>32
}

func (c columnOf[T]) hashes(seed maphash.Seed) []uint64 {
	sums := make([]uint64, len(c))
	for i, v := range c {
		if sums[i] = nanHash; v == c[i] { // NaN alone is not itself
			sums[i] = maphash.Comparable(seed, v)
		}
	}
	return sums
}
