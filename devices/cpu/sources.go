package cpu

// chain is several slices seen as one, end to end.
type chain[T any] []link[T]

type link[T any] struct {
	data  []T
	first int // the position of data's first row in the chain
	below int // for offsets: the position of what they index in its own chain
}

// find returns the last link that starts at or before position.
// It has no branch on the position, because a merge alternates between its sources at random.
func (c chain[T]) find(position int) *link[T] {
	at := 0
	for n := len(c); n > 1; n -= n / 2 {
		at += n / 2 &^ ((position - c[at+n/2].first) >> 63)
	}
	return &c[at]
}
