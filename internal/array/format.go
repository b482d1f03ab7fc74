package array

import (
	"fmt"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

// lineBudget is the length after which a line only closes its brackets, saying what each leaves out.
const lineBudget = 200

// line prints values on one line of bounded length, fetching only what it shows.
type line struct {
	strings.Builder
	directive string // of fmt, for each element; "" for the usual form
}

func (a *Array) String() string {
	var l line
	l.whole(a)
	return l.String()
}

// Print lets a verb of fmt apply to each element, as it does in a slice. A lone string is a Go string to all but %v.
func (a *Array) Print(f fmt.State, verb rune) {
	if a.scalar && a.kind == Text && !a.IsNull(0) && verb != 'v' {
		fmt.Fprintf(f, fmt.FormatString(f, verb), a.Element(0))
		return
	}
	format(f, verb, func(l *line) { l.whole(a) })
}

// Print lets a verb of fmt apply to each element.
func (list *List) Print(f fmt.State, verb rune) {
	format(f, verb, func(l *line) { l.items(list) })
}

// format gives %v and %s the usual line, and leaves any other verb to the elements.
func format(f fmt.State, verb rune, write func(*line)) {
	var l line
	whole := fmt.FormatString(f, 's')
	if verb != 'v' && verb != 's' {
		l.directive, whole = fmt.FormatString(f, verb), "%s"
	}
	write(&l)
	fmt.Fprintf(f, whole, l.String())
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
		fmt.Fprintf(l, l.directiveFor(a), a.Element(i))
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

// directiveFor keeps a verb from the fields that it does not suit, so that %.1f rounds just the floats of a record.
func (l *line) directiveFor(a *Array) string {
	verbs := "t"
	if t := a.DType(); t.IsFloat() {
		verbs = "beEfFgGxX"
	} else if t.IsInteger() {
		verbs = "bcdoOxXU"
	}
	if l.directive == "" || !strings.Contains(verbs, l.directive[len(l.directive)-1:]) {
		return "%v"
	}
	return l.directive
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
