package gpu

import (
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
)

// MatMul implements [device.Backend].
func (d *Device) MatMul(dst, a, b device.Buffer, shape device.MatMulShape) {
	if dst.Len() == 0 {
		return
	}
	t := dst.DType()
	if t.IsHalf() {
		wide := d.Alloc(dtype.Float32, dst.Len())
		d.MatMul(wide, device.Cast(a, dtype.Float32), device.Cast(b, dtype.Float32), shape)
		d.Cast(dst, wide)
		return
	}
	// The gradient of a layer's weights is a small matrix summed over very many rows: too few squares to
	// fill the device, unless groups share the sum.
	const leastShare = 256
	squares := ceilDiv(shape.M, matMulSide) * ceilDiv(shape.N, matMulSide)
	share := max(ceilDiv(shape.K, max(d.resident()/squares, 1)), leastShare)
	parts, products := max(ceilDiv(shape.K, share), 1), dst
	if parts > 1 {
		products = d.Alloc(t, parts*dst.Len())
	}
	d.launch("matmul"+classSuffix(t), squares*parts, out(products), in(a), flag(shape.TransposeA), in(b), flag(shape.TransposeB),
		num(shape.M), num(shape.K), num(shape.N), num(share))
	if parts > 1 {
		d.Reduce(device.Sum, dst, products, device.Iota(d, 2, 0, parts))
	}
}
