package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/visual/internal/styled"
)

// step is a call, with its tensors and lists.
type step struct {
	*trace.Call
	run              *Run
	arguments        []trace.Value // named as the user wrote them
	in, carried, out []operand     // carried is those of in whose values reach out
	opaque           bool          // some results are of unknown making
}

func (r *Run) step(call *trace.Call) step {
	s := step{Call: call, run: r, arguments: r.spelled(call), out: r.operands(call.Out...)}
	s.in = r.operands(s.arguments...)
	reaching := ancestors(call)
	s.carried = slices.DeleteFunc(slices.Clone(s.in), func(o operand) bool { return !o.among(reaching) })
	s.opaque = unexplained(call, reaching) != nil
	return s
}

// Title names a call, as "Gather" or "gradient of Gather".
func Title(call *trace.Call) string {
	if call.Gradient != nil && !call.IsPart {
		return "gradient of " + call.Name
	}
	return call.Name
}

func (r *Run) mention(call *trace.Call) string {
	return fmt.Sprintf("step %d, %s", r.numbers[call], Title(call))
}

// How much of their plans a view of a step reads: for an item or a cell, and for all rows on the CPU.
const (
	entryBudget = 20_000
	stepBudget  = 3_000_000
)

// sources is what an entry of a result was made from.
type sources struct {
	trace.Selection
	partial bool // it has too many to follow, so these are only what made its ends
}

func (s step) sources(e entry) sources {
	selection := s.run.elements(e)
	s.run.eachHollow(e.node, one(e.index), selection.Add)
	if all := selection.Back(s.Call, entryBudget); all != nil {
		s.forgetSharedLevels(all)
		return sources{Selection: all}
	}
	ends := trace.Selection{}
	span, _ := e.inside()
	for _, k := range styled.Ends(span.Len(), 4) {
		s.run.eachColumn(e.node.Child(), one(span.Lo+k), ends.Add)
	}
	return sources{ends.Back(s.Call, entryBudget), true}
}

// holds reports whether an entry of an argument is among sources.
func (s step) holds(sources trace.Selection, e entry) bool {
	return s.run.touches(sources, e.node, one(e.index)) || s.run.touchesHollow(sources, e.node, one(e.index))
}

// from names sources among some operands.
func (s step) from(operands []operand, sources sources) string {
	places := placesIn(operands, sources.Selection, 4)
	switch more := strings.HasSuffix(places, "…"); {
	case more:
		return places
	case sources.partial && places == "":
		return "too many to follow"
	case sources.partial:
		return places + ", …"
	}
	for _, o := range operands {
		if hollow := o.hollowPlace(sources.Selection); hollow != "" {
			return strings.TrimPrefix(places+", "+hollow, ", ")
		}
	}
	return places
}

// used returns what the call's results were made from, or nil if their plans are too long to read.
func (s step) used() trace.Selection {
	budget := stepBudget
	if slices.ContainsFunc(s.out, operand.isRemote) {
		budget = entryBudget
	}
	return s.run.everything(s.out...).Back(s.Call, budget)
}

// plainly says in a few words what became of the rows, if that is all there is to say.
func (s step) plainly() string {
	made := func(c *trace.Column) bool { return c != nil && c.Call.Within(s.Call) }
	moved := func(o operand) bool { return o.has(func(c *trace.Column) bool { return made(c) && !c.InPlace() }) }
	larger := func(o operand) bool { return o.rows() > 1 && o.rows() != s.out[0].rows() }
	switch {
	case s.opaque:
		return "it is not known which rows made which"
	case len(s.carried) == 0 && slices.ContainsFunc(s.in, func(o operand) bool { return o.rows() > 0 }):
		return "no value of an argument reaches the result"
	case len(s.carried) == 0 || slices.ContainsFunc(s.out, moved):
		return ""
	case slices.ContainsFunc(s.out, func(o operand) bool { return o.has(made) }):
		if slices.ContainsFunc(s.carried, larger) {
			return "element by element, with the smaller operand repeated"
		}
		return "element by element"
	case s.out[0].list == nil && s.carried[0].list == nil:
		return "no row moves"
	}
	return ""
}

// moves says where the first items of a result came from.
func (s step) moves(result operand) (moves []string) {
	for i := range min(result.count(), 8) {
		item, name := result.item(i), at("", i)
		from := s.from(s.carried, s.sources(item))
		switch span, ok := item.inside(); {
		case from == "" && item.node == nil:
			moves = append(moves, name+" unset")
		case from == "" && ok && span.Len() == 0:
			moves = append(moves, name+" empty")
		case result.list == nil && result.tensor.IsScalar():
			moves = append(moves, "from "+cmp.Or(from, "no row"))
		default:
			moves = append(moves, name+" ← "+cmp.Or(from, "no row"))
		}
	}
	return moves
}

// losses says what of the carried arguments reaches no result.
func (s step) losses(used trace.Selection) (notes []string) {
	if used == nil {
		return []string{"rows are not counted at this size; Fate follows any one"}
	}
	for _, o := range s.carried {
		if lost := s.hollowLosses(o); len(lost) > 0 {
			notes = append(notes, styled.Counted(len(lost), "empty or null sequence")+": "+someItems(o.name, lost))
		}
		unused := s.run.everything(o).Without(used)
		if len(unused) == 0 {
			continue
		}
		// A row that has no elements loses none.
		extent := "parts of " + styled.Counted(o.rowsIn(unused), "row")
		if lost := o.rowsIn(s.run.everything(o)) - o.rowsIn(used); lost == o.rowsIn(unused) {
			extent = styled.Count(lost) + " of " + styled.Counted(o.rows(), "row")
		}
		notes = append(notes, extent+": "+o.places(unused, 4).String())
	}
	return notes
}

// fit joins the first of count parts, as many as fit in a width, and counts the rest.
func fit(parts []string, count, width int) styled.Line {
	const separator = " · "
	for shown := len(parts); ; shown-- {
		line := styled.Plain.Of(strings.Join(parts[:shown], separator))
		if shown < count {
			line = styled.Concat(line, styled.Spaces(1), styled.Cut(count-shown))
		}
		if line.Width() <= width || shown <= 1 {
			return line
		}
	}
}
