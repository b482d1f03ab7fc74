package ops

import (
	"slices"
	"strconv"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/internal/trace"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// BeamStep advances a beam search by one token. Each innermost sequence of beams holds the hypotheses for
// one source, as records with a "token", the last chosen, and a "score". LogProbs has the same levels,
// with a row for each hypothesis that scores every next token.
//
// It returns the width best continuations for each source, best first, as records with a "token", a "score"
// and a "parent": the position of the hypothesis that it continues, which [GatherWithin] takes to carry a
// decoder's state along. A hypothesis whose token is end is finished, and competes with the score that it has.
// So start each source with one hypothesis of score 0 whose token is not end.
func BeamStep(beams, logProbs *ragged.Tensor, width, end int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("BeamStep", func() *ragged.Tensor { return BeamStep(beams, logProbs, width, end) }, "beams logProbs width end", beams, logProbs, width, end)
	}
	const op fault.Op = "BeamStep"
	checkPositive(op, "width", width)
	b := beamsOf(op, "beams", beams)
	dev, n := b.Device(), b.scores.Len()
	next := operand{"logProbs", tree(logProbs).WithItems(op, "logProbs").On(op, "logProbs", dev)}
	checkLevels(op, b.x, next, b.x.Levels())
	rows := next.Under(b.x.Levels())
	if rows.Kind() != array.Axis || rows.Size() == 0 || !array.SameType(rows.Child(), b.scores) {
		panic(op.Errorf("logProbs is %s; want a row of %v for each hypothesis, with a column for each token", next.Type(), b.scores.DType()))
	}
	rows.RefuseNulls(op, "logProbs")
	size := rows.Size()
	chosen, bounds := b.continuations(rows.Child().Data(), size, width, end)
	running := less(chosen, constant(chosen, n*size))
	parents := device.Select(running, device.MapConstant(device.Div, chosen, size), device.MapConstant(device.Sub, chosen, n*size))
	before := operand{"the scores", array.Take(device.Rows(parents), b.scores)}
	steps := operand{"logProbs", array.Take(device.Rows(orConstant(running, chosen, 0)), rows.Child())}
	return b.regrouped(bounds, array.NewRecord(dev, chosen.Len(), []string{"token", "score", "parent"}, []*array.Array{
		array.NewLeaf(orConstant(running, device.MapConstant(device.Rem, chosen, size), end)),
		choose(running, addition().columns(op, steps, before), before.Array),
		array.NewLeaf(device.Spread(device.Sub, parents, b.Offsets().Starts(), bounds)),
	}))
}

// continuations returns the best candidates of each source. A running hypothesis offers the positions of its row
// of logProbs, and a finished one its own position, counted on from the end of those.
//
// The best lie in the best chunks, judged by their greatest values. Adding a score keeps the order within a
// chunk, so most of logProbs is read only once.
func (b beams) continuations(logProbs device.Buffer, size, width, end int) (chosen, bounds device.Buffer) {
	dev, n, scores, chunk := b.Device(), b.scores.Len(), b.scores.Data(), 64
	if !device.All(less(scores, infinity(scores, 1))) {
		chunk = 1 // adding +Inf does not keep the order: it turns -Inf into NaN, which leads
	}
	perRow, nothing := (size+chunk-1)/chunk, device.Filled(dev, scores.DType(), n, 0)
	// After the chunks of the rows comes one for each hypothesis, which adds nothing to its score.
	edges := device.Join(grid(device.Iota(dev, n, 0, size), perRow, chunk), device.Iota(dev, n+1, n*size, 1))
	finished := equal(b.tokens, constant(b.tokens, end))
	offered := device.Spans(device.Select(finished, device.Iota(dev, n, n*perRow, 1), device.Iota(dev, n, 0, perRow)),
		device.Select(finished, constant(edges, 1), constant(edges, perRow)))
	tops := offered.Move(1, device.Reduce(device.Greatest, logProbs, edges.Slice(0, n*perRow+1), 1), nothing)
	dev.Spread(device.Add, tops, tops, scores, offered.Bounds)

	best, groups := leadingInOrder(tops, lookUp(offered.Bounds, b.Offsets()), width)
	kept := chunksAt(edges, lookUp(offered.Indices(), best))
	sums := kept.Move(1, logProbs, nothing)
	dev.Spread(device.Add, sums, sums, lookUp(device.Expand(scores, offered.Bounds, tops.Len()), best), kept.Bounds)
	return leadingAmong(kept, sums, groups, width)
}

// BeamDecode follows the parents back through the results of [BeamStep]. For each hypothesis of the last
// step it returns a record with its "tokens", up to and including the first end, and its "score".
func BeamDecode(steps []*ragged.Tensor, end int) *ragged.Tensor {
	if trace.Wanted() {
		return recorded("BeamDecode", func() *ragged.Tensor { return BeamDecode(steps, end) }, "steps end", slices.Clone(steps), end)
	}
	const op fault.Op = "BeamDecode"
	if len(steps) == 0 {
		panic(op.Errorf("got no steps; want the results of ops.BeamStep, in order"))
	}
	stepAt := func(t int) beams { return beamsOf(op, "steps["+strconv.Itoa(t)+"]", steps[t]) }
	last := stepAt(len(steps) - 1)
	dev, n := last.Device(), last.scores.Len()
	tokens, lengths := make([]device.Buffer, len(steps)), device.Iota(dev, n, len(steps), 0)
	for t, step, at := len(steps)-1, last, device.Iota(dev, n, 0, 1); ; t-- {
		tokens[t] = lookUp(step.tokens, at)
		lengths = orConstant(not(equal(tokens[t], constant(at, end))), lengths, t+1)
		if t == 0 {
			break
		}
		previous := stepAt(t - 1)
		previous.x.Like(op, previous.x.name, step.x.Array, step.x.name)
		_, parents := previous.positions(op, fieldName(step.x.name, "parent"), tensor(fieldOf(op, step.x, "parent")))
		step, at = previous, lookUp(parents, at)
	}
	kept := device.Spans(device.Iota(dev, n, 0, len(steps)), lengths)
	paths := kept.Move(1, device.Rows(transposition(dev, len(steps), n)).Move(1, tokens...))
	return last.refilled(array.NewRecord(dev, n, []string{"tokens", "score"},
		[]*array.Array{array.NewLevel(kept.Bounds, array.NewLeaf(paths)), last.scores}))
}

// beams is the hypotheses of every source.
type beams struct {
	level
	tokens device.Buffer
	scores *array.Array
}

func beamsOf(op fault.Op, name string, x *ragged.Tensor) beams {
	l := levelOf(op, name, x, tree(x).Level(op, name, -1))
	hypotheses := operand{"a sequence of " + name, l.Child()}
	scores := fieldOf(op, hypotheses, "score")
	needFloats(op, fieldName(name, "score"), scores)
	scores.Vector(op, fieldName(name, "score"), "floats", dtype.DType.IsFloat)
	return beams{l, fieldOf(op, hypotheses, "token").Integers(op, fieldName(name, "token")), scores}
}
