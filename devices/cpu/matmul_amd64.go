package cpu

import "unsafe"

// Steps and the stride are in bytes.
//
//go:noescape
func addTile32(out, a, b unsafe.Pointer, rowStep, columnStep, stride, rows, width, depth int)

//go:noescape
func addTile64(out, a, b unsafe.Pointer, rowStep, columnStep, stride, rows, width, depth int)

func (t tile[T]) add() {
	if !vectorized() {
		t.addGo()
		return
	}
	size, kernel := sizeOf[T](), addTile64
	if size == 4 {
		kernel = addTile32
	}
	kernel(address(t.out), address(t.a.data), address(t.b), t.a.rowStep*size, t.a.columnStep*size, t.stride*size, t.rows, t.width, t.depth)
}
