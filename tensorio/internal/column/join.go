package column

import (
	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Join returns one or more arrays of one type end to end.
func Join(parts []*array.Array) *array.Array {
	if len(parts) == 1 {
		return parts[0]
	}
	var j Joiner
	j.Append(parts, 1)
	return j.Array()
}

// Joiner copies arrays of one type end to end as they come, so that their memory can be used again. Touching
// fresh memory is most of what a load costs.
type Joiner struct {
	like        *array.Array // gives the type only
	n           int
	data, valid growing
	children    []Joiner
}

// growing is a buffer with room behind it.
type growing struct {
	room device.Buffer
	n    int
}

// extend returns n more elements. If it must grow, it takes factor times the room that it needs now.
func (g *growing) extend(t dtype.DType, n int, factor float64) device.Buffer {
	if !g.room.Present() || g.n+n > g.room.Len() {
		larger := cpu.Device.Alloc(t, int(float64(g.n+n)*factor))
		copy(View[byte](larger), View[byte](g.filled()))
		g.room = larger
	}
	g.n += n
	return g.room.Slice(g.n-n, g.n)
}

func (g *growing) filled() device.Buffer { return g.room.Slice(0, g.n) }

// Append copies one or more parts. The whole is expected to be at most factor times what has come, which is 1 or more.
func (j *Joiner) Append(parts []*array.Array, factor float64) {
	first, n, nullable := parts[0], 0, j.valid.room.Present()
	data := make([]device.Buffer, len(parts))
	for i, part := range parts {
		data[i], n, nullable = part.Data(), n+part.Len(), nullable || part.Valid().Present()
	}
	if j.like == nil {
		j.like, j.children = first.Zeros(0), make([]Joiner, len(children(first)))
	}
	if nullable {
		flags := View[bool](j.valid.extend(dtype.Bool, j.n+n-j.valid.n, factor))
		for i := range flags {
			flags[i] = true
		}
		flags = flags[len(flags)-n:]
		for _, part := range parts {
			copy(flags, View[bool](part.Valid()))
			flags = flags[part.Len():]
		}
	}
	switch first.Kind() {
	case array.Leaf:
		cpu.Device.Join(j.data.extend(first.DType(), n, factor), data)
	case array.Level, array.Text:
		j.data.extend(dtype.Int64, j.n+n+1-j.data.n, factor)
		JoinOffsets(View[int](j.data.filled())[j.n:], j.children[0].n, data)
	}
	j.n += n
	for k := range j.children {
		inner := make([]*array.Array, len(parts))
		for i, part := range parts {
			inner[i] = children(part)[k]
		}
		j.children[k].Append(inner, factor)
	}
}

func children(a *array.Array) []*array.Array {
	if a.Child() != nil {
		return []*array.Array{a.Child()}
	}
	return a.Fields()
}

// JoinOffsets fills dst with the offsets of the parts' sequences, end to end from base.
func JoinOffsets(dst []int, base int, parts []device.Buffer) {
	places, bases := make([][]int, len(parts)), make([]int, len(parts))
	dst[0], dst = base, dst[1:]
	for i, part := range parts {
		n := part.Len() - 1
		places[i], bases[i], dst, base = dst[:n], base, dst[n:], base+part.Int(n)
	}
	source.Each(len(parts), func(i int) {
		place, base := places[i], bases[i]
		for k, end := range View[int](parts[i])[1:] {
			place[k] = base + end
		}
	})
}

// Array returns all that was appended.
func (j *Joiner) Array() *array.Array {
	inner := make([]*array.Array, len(j.children))
	for k := range inner {
		inner[k] = j.children[k].Array()
	}
	var a *array.Array
	switch j.like.Kind() {
	case array.Leaf:
		a = array.NewLeaf(j.data.filled())
	case array.Text:
		a = array.NewText(j.data.filled(), inner[0].Data())
	case array.Level:
		a = array.NewLevel(j.data.filled(), inner[0])
	case array.Axis:
		a = array.NewAxis(j.n, j.like.Size(), inner[0])
	default:
		a = Record(j.n, j.like.Names(), inner)
	}
	return a.WithValid(j.valid.filled())
}
