package array

import (
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// lineBudget is the length after which a line only closes its brackets, saying what each leaves out.
const lineBudget = 200

// line prints values on one line of bounded length, fetching only what it shows.
type line struct{ strings.Builder }

func (a *Array) String() string {
	var l line
	l.whole(a)
	return l.String()
}

func (l *line) whole(a *Array) {
	switch {
	case a.kind == Bundle:
		l.named(a, l.whole)
	case a.scalar:
		l.entry(a, 0)
	default:
		l.entries(a, 0, a.n)
	}
}

func (l *line) entries(a *Array, lo, hi int) {
	l.list("[", " ", "]", hi-lo, func(i int) { l.entry(a, lo+i) })
}

func (l *line) named(a *Array, value func(*Array)) {
	l.list("{", ", ", "}", len(a.Names()), func(i int) {
		l.WriteString(Label(a.Names()[i]) + ": ")
		value(a.Fields()[i])
	})
}

func (l *line) list(open, separator, closing string, n int, item func(i int)) {
	l.WriteString(open)
	for i := range n {
		if i > 0 {
			l.WriteString(separator)
		}
		if l.Len() > lineBudget {
			fmt.Fprintf(l, "… %d more", n-i)
			break
		}
		item(i)
	}
	l.WriteString(closing)
}

func (l *line) entry(a *Array, i int) {
	switch {
	case a.IsNull(i):
		l.WriteString("null")
	case a.kind == Leaf:
		fmt.Fprint(l, a.Element(i))
	case a.kind == Text:
		lo, hi := a.Span(i)
		l.WriteString(quote(string(device.Download[byte](a.child.data.Slice(lo, min(hi, lo+longestString)))), hi-lo))
	case a.kind == Record:
		l.named(a, func(field *Array) { l.entry(field, i) })
	default:
		lo, hi := a.Span(i)
		l.entries(a.child, lo, hi)
	}
}

func (list *List) String() string {
	var l line
	l.items(list)
	return l.String()
}

func (l *line) items(list *List) {
	l.list("list[", " ", "]", list.n, func(i int) {
		switch {
		case list.ListAt(i) != nil:
			l.items(list.ListAt(i))
		case list.At(i) != nil:
			l.whole(list.At(i))
		default:
			l.WriteString("unset")
		}
	})
}
