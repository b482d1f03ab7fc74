package cpu

import (
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/device"
)

func TestAFormulaGivesTheSameInPieces(t *testing.T) {
	onEveryPath(t, func(t trial) {
		offsets, width := t.offsets(), t.width()
		bounds, row := place(t, offsets), place(t, numbersOf[int](t, width))
		values, each := place(t, numbersOf[int](t, last(offsets)*width)), place(t, numbersOf[int](t, (len(offsets)-1)*width))
		shifted := func(values, row device.Buffer) device.Buffer {
			return device.Map(device.Mul, device.Map(device.Add, values, row), values)
		}
		centred := func(values, each, offsets device.Buffer) device.Buffer {
			return device.Spread(device.Sub, values, device.Map(device.Add, device.Reduce(device.Greatest, values, offsets, width), each), offsets)
		}
		for _, pair := range [][2]device.Buffer{
			{shifted(values, row), device.ByRows(Device, values.DType(), last(offsets), width, func(p device.Piece) device.Buffer { return shifted(p.Rows(values), p.All(row)) })},
			{centred(values, each, bounds), device.Along(values, bounds, width, func(p device.Piece) device.Buffer {
				return centred(p.Rows(values), p.Each(each), p.Offsets)
			})},
		} {
			if !device.SameInts(pair[0], pair[1]) {
				t.Fatalf("got %v, want %v", view[int](pair[1]), view[int](pair[0]))
			}
		}
	})
}
