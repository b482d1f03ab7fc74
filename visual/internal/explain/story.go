package explain

import (
	"fmt"
	"strings"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/visual/internal/figure"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

const (
	mostEntries = 60 // of a story; the rest are counted
	mostParts   = 3  // of one op, such as time steps
	mostValues  = 8  // arguments, or results
)

// Story describes every op in order.
func (r *Run) Story() *figure.Story {
	root := &r.recorder.Root
	var took time.Duration
	for _, call := range root.Calls {
		took += call.Took
	}
	story := &figure.Story{Heading: figure.Heading{Title: "No op ran", Notes: r.caveats()}}
	if len(r.Steps) > 0 {
		story.Title = styled.Counted(len(r.Steps), "op") + " in " + duration(took)
	}
	keep := mostEntries
	for keep > 2 && size(root, keep) > mostEntries {
		keep--
	}
	r.tell(story, root, 0, keep)
	if last := r.Last(); r.Err != nil {
		story.Title += ", then an error"
		if last == nil || last.Err != r.Err { //nolint:errorlint // the same panic
			story.Entries = append(story.Entries, figure.Entry{Title: "outside any op", Failed: true, Facts: failure(r.Err)})
		}
	}
	return story
}

// shown returns which calls in a call there is room for.
func shown(call *trace.Call, keep int) []int {
	if !call.IsPart {
		keep = min(keep, mostParts)
	}
	return styled.Ends(len(call.Calls), keep)
}

func size(call *trace.Call, keep int) (entries int) {
	for _, i := range shown(call, keep) {
		entries += 1 + size(call.Calls[i], keep)
	}
	return entries
}

func (r *Run) tell(story *figure.Story, parent *trace.Call, depth, keep int) {
	next := 0
	styled.Walk(len(parent.Calls), shown(parent, keep), func(i int) {
		call := parent.Calls[i]
		entry := r.heading(call)
		if entry.Depth, next = depth, i+1; !call.IsPart {
			entry.Facts = r.facts(call)
			entry.Picture = func() figure.Figure { return r.mapping(call, false) }
		}
		story.Entries = append(story.Entries, entry)
		r.tell(story, call, depth+1, keep)
	}, func(n int) {
		story.Entries = append(story.Entries, figure.Entry{Depth: depth, Cut: r.cut(parent.Calls[next : next+n])})
	})
}

// cut says which steps some calls are.
func (r *Run) cut(calls []*trace.Call) string {
	first, last := calls[0], calls[len(calls)-1]
	if first.IsPart {
		return fmt.Sprintf("%s more: %s to %s", styled.Count(len(calls)), first.Name, last.Name)
	}
	return fmt.Sprintf("%s more: steps %d to %d", styled.Count(len(calls)), r.numbers[first], r.numbers[last])
}

// heading returns the entry of a call, without its facts.
func (r *Run) heading(call *trace.Call) figure.Entry {
	return figure.Entry{
		Number: r.numbers[call], Title: Title(call), Took: duration(call.Took), Failed: !call.Returned,
		Place: place(call.Site), Code: strings.TrimSpace(code(call.Site)),
	}
}

func (r *Run) facts(call *trace.Call) (facts []figure.Fact) {
	if call.Gradient != nil {
		in, out := r.cotangents(call)
		return append(valueFacts(in, false), valueFacts(out, true)...)
	}
	s := r.step(call)
	for _, v := range s.arguments[:min(len(s.arguments), mostValues)] {
		facts = append(facts, r.valueFacts(v, false)...)
	}
	if more := len(s.arguments) - mostValues; more > 0 {
		facts = append(facts, figure.Fact{Text: figure.Words(styled.Cut(more))})
	}
	if !call.Returned {
		if n := len(call.Calls); call.Err != nil && (n == 0 || call.Calls[n-1].Returned) {
			facts = append(facts, failure(call.Err)...)
		}
		return facts
	}
	for _, v := range call.Out {
		facts = append(facts, r.valueFacts(v, true)...)
	}
	return append(facts, s.rowFacts()...)
}

func failure(err error) []figure.Fact {
	return []figure.Fact{{Name: "error", Text: figure.Words(styled.Absent.Of(figure.Inert(err.Error()))), Wraps: true}}
}

func (r *Run) valueFacts(v trace.Value, result bool) []figure.Fact {
	switch x := v.Value.(type) {
	case nil:
		return nil
	case string:
		return []figure.Fact{{Name: v.Name, Result: result, Text: figure.Words(styled.Plain.Of(x))}}
	case func() string:
		return r.valueFacts(trace.Value{Name: v.Name, Value: x()}, result)
	}
	return valueFacts(r.operands(v), result)
}

func valueFacts(operands []operand, result bool) (facts []figure.Fact) {
	for _, o := range operands[:min(len(operands), mostValues)] {
		kind := styled.Faint.Of(o.kind() + "  ")
		if o.list == nil && o.tensor.Levels() > 0 {
			kind = styled.Faint.Of(o.kind() + ", " + styled.Counted(o.rows(), "row") + "  ")
		}
		facts = append(facts, figure.Fact{Name: o.name, Result: result, Text: func(width int) styled.Line {
			const narrowest = 12
			if room := width - kind.Width(); room >= narrowest {
				return styled.Concat(kind, o.inline(room))
			}
			return kind
		}})
	}
	if more := len(operands) - mostValues; more > 0 {
		facts = append(facts, figure.Fact{Text: figure.Words(styled.Cut(more))})
	}
	return facts
}

// rowFacts says where the rows went.
func (s step) rowFacts() (facts []figure.Fact) {
	if len(s.out) == 0 || s.opaque && len(s.Calls) > 0 { // the steps inside say it
		return nil
	}
	if words := s.plainly(); words != "" {
		return []figure.Fact{{Name: "rows", Text: figure.Words(styled.Plain.Of(words))}}
	}
	if len(s.carried) == 0 {
		return nil
	}
	for _, result := range s.out[:min(len(s.out), 2)] {
		moves, prefix := s.moves(result), ""
		if len(s.out) > 1 && len(moves) > 0 {
			prefix = result.name + " "
		}
		if len(moves) > 0 {
			facts = append(facts, figure.Fact{Name: "rows", Text: func(width int) styled.Line {
				return styled.Concat(styled.Plain.Of(prefix), fit(moves, result.count(), width-len(prefix)))
			}})
		}
	}
	for _, loss := range s.losses(s.used()) {
		facts = append(facts, figure.Fact{Name: "dropped", Text: figure.Words(styled.Plain.Of(loss))})
	}
	return facts
}

// duration writes a time to three digits.
func duration(d time.Duration) string {
	value, units := float64(d), []string{"ns", "µs", "ms", "s"}
	for ; value >= 999.5 && len(units) > 1; units = units[1:] {
		value /= 1000
	}
	return fmt.Sprintf("%.3g %s", value, units[0])
}
