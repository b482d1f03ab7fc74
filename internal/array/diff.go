package array

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/fault"
)

// Diff describes how a and b differ: likely causes, then the first places. It is empty when they are equal.
func Diff(a, b *Array) []string {
	const shown = 5
	if Equal(a, b) {
		return nil
	}
	found := places(a, b, shown+1)
	if len(found) > shown {
		found[shown] = "… and more"
	}
	likely := causes(a, b)
	if likely == nil {
		likely = missingRow(a, b)
	}
	return append(likely[:min(len(likely), shown)], found...)
}

// places describes up to limit places where a and b differ.
func places(a, b *Array, limit int) []string {
	d := differ{limit: limit}
	d.whole(a, b)
	return d.found
}

type differ struct {
	limit int
	path  []pathStep
	found []string
}

// pathStep is a field's name, or an index where name is nil.
type pathStep struct {
	name  *string
	index int
}

func formatPath(steps []pathStep) string {
	var path strings.Builder
	for _, step := range steps {
		if step.name != nil {
			path.WriteString("." + Label(*step.name))
		} else {
			fmt.Fprintf(&path, "[%d]", step.index)
		}
	}
	return path.String()
}

func (d *differ) report(format string, args ...any) {
	if len(d.found) == d.limit {
		return
	}
	place := formatPath(d.path)
	if place != "" {
		place += ": "
	}
	d.found = append(d.found, place+fmt.Sprintf(format, args...))
}

func (d *differ) whole(a, b *Array) {
	switch {
	case a.kind == Bundle && b.kind == Bundle && slices.Equal(a.Names(), b.Names()):
		for k := range a.Names() {
			d.path = append(d.path, pathStep{name: &a.Names()[k]})
			d.whole(a.Fields()[k], b.Fields()[k])
			d.path = d.path[:len(d.path)-1]
		}
	case a.scalar != b.scalar || !SameType(a, b):
		d.report("a is %s, b is %s", a.Type(), b.Type())
	case a.scalar:
		d.entry(a.snapshot(), 0, b.snapshot(), 0)
	default:
		d.entries(a.snapshot(), 0, a.n, b.snapshot(), 0, b.n)
	}
}

func (d *differ) entries(a *snapshot, aLo, aHi int, b *snapshot, bLo, bHi int) {
	if aHi-aLo != bHi-bLo {
		d.report("a has %s, b has %d", fault.Count(aHi-aLo, "item"), bHi-bLo)
	}
	d.path = append(d.path, pathStep{})
	for i, n := 0, min(aHi-aLo, bHi-bLo); i < n && len(d.found) < d.limit; i++ {
		if a.values != nil && a.flags == nil && b.flags == nil {
			if i += a.values.(comparer).agreement(aLo+i, b.values, bLo+i, n-i); i == n {
				break
			}
		}
		d.path[len(d.path)-1].index = i
		d.entry(a, aLo+i, b, bLo+i)
	}
	d.path = d.path[:len(d.path)-1]
}

func (d *differ) entry(a *snapshot, i int, b *snapshot, j int) {
	switch {
	case a.null(i) && b.null(j):
	case a.null(i) || b.null(j) || a.values != nil && !a.values.same(i, b.values, j):
		d.report("a is %s, b is %s", a.Item(i), b.Item(j))
	case a.inner != nil:
		aLo, aHi := a.span(i)
		bLo, bHi := b.span(j)
		d.entries(a.inner, aLo, aHi, b.inner, bLo, bHi)
	default:
		for k := range a.members {
			d.path = append(d.path, pathStep{name: &a.Names()[k]})
			d.entry(a.members[k], i, b.members[k], j)
			d.path = d.path[:len(d.path)-1]
		}
	}
}
