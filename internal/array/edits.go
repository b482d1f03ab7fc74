package array

// edits is an immutable trie of the items that have been put in a list since it was made, by index.
// Versions of a list share all of it but one path, so a change takes logarithmic time.
type edits struct {
	item any // *Array or *List, nil of its type for unset; no value where there is no edit
	next [branching]*edits
}

const branching = 6 // fills 64 bytes

// The root is index 0, and the rest count as the digits 1 to branching do, the lowest digit first.
func descend(i int) (branch, rest int) { return (i - 1) % branching, (i - 1) / branching }

func (e *edits) at(i int) any {
	for e != nil && i > 0 {
		branch, rest := descend(i)
		e, i = e.next[branch], rest
	}
	if e == nil {
		return nil
	}
	return e.item
}

func (e *edits) with(i int, item any) *edits {
	var edited edits
	if e != nil {
		edited = *e
	}
	if i == 0 {
		edited.item = item
	} else {
		branch, rest := descend(i)
		edited.next[branch] = edited.next[branch].with(rest, item)
	}
	return &edited
}
