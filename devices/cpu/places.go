package cpu

import (
	"math/bits"
	"slices"
	"sort"
)

// places is how many low bits of a word hold a position. Sorting such words is stable, whatever the method.
// The bits above hold as much of a key as fits; words that tie in them are sorted again by more of it.
type places uint

func placesFor(n int) places { return places(bits.Len(uint(n))) }

func (p places) mask() int { return 1<<(p&63) - 1 }

// excess returns how many of a key's bits do not fit.
func (p places) excess(keyBits uint) uint { return max(keyBits+uint(p), 63) - 63 }

// unpack leaves only the positions, counted from first.
func (p places) unpack(words []int, first int) {
	type unpacking struct {
		words       []int
		mask, first int
	}
	share(len(words), grain(8), unpacking{words, p.mask(), first}, func(u unpacking, lo, hi int) {
		part := u.words[lo:hi]
		for i, w := range part {
			part[i] = w&u.mask + u.first
		}
	})
}

// nextTie returns the first run of sorted words that differ only in position, and what follows it.
func (p places) nextTie(words []int) (run, rest []int) {
	mask := uint(p.mask())
	for start := 0; start+1 < len(words); start++ {
		if w := words[start]; uint(w^words[start+1]) <= mask {
			end := start + 2
			for end < len(words) && uint(w^words[end]) <= mask {
				end++
			}
			return words[start:end], words[end:]
		}
	}
	return nil, nil
}

// untier sorts words that tie by more of their keys. Progress says how much of those the words held.
type untier interface {
	untie(run []int, progress int)
}

// resort sorts words that tied. They are in order already if their keys are equal, as is common.
func resort(run []int) {
	if !slices.IsSorted(run) {
		sortWords(run)
	}
}

// eachTie unties the runs of sorted words that differ only in position.
func (p places) eachTie(job untier, words []int, progress int) {
	if len(words) <= grain(32) {
		p.untieAll(job, words, progress)
		return
	}
	cuts := p.cuts(words)
	parallel(len(cuts)-1, 1, func(k, _ int) { p.untieAll(job, words[cuts[k]:cuts[k+1]], progress) })
}

// cuts returns the offsets of tasks in sorted words, of which none divides a tie.
func (p places) cuts(words []int) []int {
	cuts := []int{0}
	for at := 0; at < len(words); cuts = append(cuts, at) {
		at = min(at+grain(32), len(words))
		at += sort.SearchInts(words[at:], words[at-1]|p.mask())
	}
	return cuts
}

func (p places) untieAll(job untier, words []int, progress int) {
	for run, rest := p.nextTie(words); run != nil; run, rest = p.nextTie(rest) {
		job.untie(run, progress)
	}
}
