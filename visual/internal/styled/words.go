package styled

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Quote writes a user's string of size bytes in Go syntax, so that no control character survives. What
// does not fit in width is cut and counted in bytes. It asks first for no more bytes than could fit.
func Quote(size, width int, first func(bytes int) string) (line Line, whole bool) {
	width = max(width, Cut(size).Width()+len(`""B`))
	// Combining marks take no columns, so the bytes need a bound of their own.
	s := first(min(size, utf8.UTFMax*width))
	if quoted := strconv.Quote(s); len(s) == size && Width(quoted) <= width {
		return Plain.Of(quoted), true
	}
	room := width - Cut(size).Width() - len(`""B`)
	kept := 0
	for utf8.FullRuneInString(s[kept:]) {
		_, n := utf8.DecodeRuneInString(s[kept:])
		if room -= max(Width(strconv.Quote(s[kept:kept+n]))-len(`""`), 1); room < 0 {
			break
		}
		kept += n
	}
	return Concat(Plain.Of(strconv.Quote(s[:kept])), Cut(size-kept), Faint.Of("B")), false
}

// Cut marks n things left out of a line.
func Cut(n int) Line { return Faint.Of("…+" + Count(n)) }

// CutRows marks n things left out of a column.
func CutRows(n int) Line { return Faint.Of("⋮ " + Count(n) + " more") }

// Count writes a quantity with its thousands apart. Indices and offsets go without, as they are typed.
func Count(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Counted writes a quantity with its noun: "1 row", "2 rows".
func Counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Ends returns which of n things to show when there is room for keep: the first two thirds of
// that room from the start, the rest from the end.
func Ends(n, keep int) []int {
	keep = min(n, keep)
	tail := (keep + 1) / 3
	kept := make([]int, keep)
	for i := range kept {
		kept[i] = i
		if i >= keep-tail {
			kept[i] += n - keep
		}
	}
	return kept
}

// Walk visits the ascending indices kept out of n in order, and each run of others between them.
func Walk(n int, kept []int, visit func(index int), skip func(count int)) {
	next := 0
	for _, index := range kept {
		if index > next {
			skip(index - next)
		}
		visit(index)
		next = index + 1
	}
	if next < n {
		skip(n - next)
	}
}

// Bar draws value out of most in width columns. Only zero draws nothing.
func Bar(value, most, width int) string {
	if value == 0 {
		return ""
	}
	eighths := max(int(float64(value)/float64(most)*float64(8*width)), 1)
	return strings.Repeat("█", eighths/8) + []string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
