package trace

import (
	"cmp"
	"math/bits"
	"slices"
	"sort"
)

// Span is the elements from Lo up to Hi.
type Span struct{ Lo, Hi int }

// Len returns the number of elements.
func (s Span) Len() int { return s.Hi - s.Lo }

// Clip returns the part of s that lies in other. Its Len is not positive if there is none.
func (s Span) Clip(other Span) Span { return Span{max(s.Lo, other.Lo), min(s.Hi, other.Hi)} }

// Set is some elements of a column, as ascending spans that neither are empty nor touch.
type Set []Span

// Touching returns the spans that have an element in s. The first and the last may reach beyond it.
func (set Set) Touching(s Span) Set {
	if len(set) == 0 || s.Len() <= 0 || s.Hi <= set[0].Lo || s.Lo >= set[len(set)-1].Hi {
		return nil
	}
	set = set[sort.Search(len(set), func(i int) bool { return set[i].Hi > s.Lo }):]
	return set[:sort.Search(len(set), func(i int) bool { return set[i].Lo >= s.Hi })]
}

// Len returns the number of elements.
func (set Set) Len() (n int) {
	for _, s := range set {
		n += s.Len()
	}
	return n
}

// Complement returns the other elements of a column of the given size.
func (set Set) Complement(size int) Set {
	var others Union
	next := 0
	for _, s := range set {
		others.Add(Span{next, s.Lo})
		next = s.Hi
	}
	others.Add(Span{next, size})
	return others.Set()
}

// Union gathers spans, in any order, into a set. Its memory follows the size of that set.
type Union struct {
	spans  []Span
	merged int  // spans when they were last merged
	mixed  bool // they are out of order
}

// Add adds a span, which may be empty.
func (u *Union) Add(s Span) {
	switch last := len(u.spans) - 1; {
	case s.Len() <= 0:
	case last >= 0 && u.spans[last].Lo <= s.Lo && s.Lo <= u.spans[last].Hi:
		u.spans[last].Hi = max(u.spans[last].Hi, s.Hi)
	default:
		u.mixed = u.mixed || last >= 0 && s.Lo < u.spans[last].Lo
		if u.spans = append(u.spans, s); u.mixed && len(u.spans) > 4*u.merged+1024 {
			u.Set()
		}
	}
}

// Set returns what has been added. It is valid until more is.
func (u *Union) Set() Set {
	if !u.mixed {
		return u.spans
	}
	slices.SortFunc(u.spans, func(a, b Span) int { return cmp.Compare(a.Lo, b.Lo) })
	set := u.spans[:0]
	for _, s := range u.spans {
		if last := len(set) - 1; last >= 0 && s.Lo <= set[last].Hi {
			set[last].Hi = max(set[last].Hi, s.Hi)
		} else {
			set = append(set, s)
		}
	}
	u.spans, u.merged, u.mixed = set, len(set), false
	return set
}

// tally is a [Union] that turns into a bitmap once sorting its spans would cost more.
type tally struct {
	Union
	size int
	bits []uint64
}

func newTally(size int) *tally { return &tally{size: size} }

func (t *tally) add(s Span) {
	if t.bits == nil && t.mixed && len(t.spans) > min(t.size/256, 1000) {
		t.bits = make([]uint64, t.size/64+1)
	}
	if t.bits == nil || s.Len() > 4096 {
		t.Add(s)
		return
	}
	t.paint(s)
}

func (t *tally) paint(s Span) {
	for i := s.Lo; i < s.Hi; i = (i | 63) + 1 {
		t.bits[i/64] |= ^uint64(0) >> (64 - min(s.Hi-i, 64)) << (i % 64)
	}
}

func (t *tally) set() Set {
	if t.bits == nil {
		return t.Set()
	}
	long := t.Set()
	t.Union = Union{}
	for _, s := range long {
		t.paint(s)
	}
	for w, word := range t.bits {
		for word != 0 {
			lo := bits.TrailingZeros64(word)
			hi := lo + bits.TrailingZeros64(^(word >> lo))
			t.Add(Span{64*w + lo, 64*w + hi})
			word &= ^uint64(0) << hi
		}
	}
	return t.Set()
}
