package gpu

import "github.com/tensorrepl/tensorrepl/internal/device"

// Map implements [device.Backend].
func (d *Device) Map(fn device.Func, dst, a, b device.Buffer) {
	width := 1
	for _, operand := range [...]device.Buffer{a, b} {
		if operand.Len() < dst.Len() {
			width = max(width, operand.Len())
		}
	}
	d.apply(fn, dst, a, b, absent, width)
}

// Spread implements [device.Backend].
func (d *Device) Spread(fn device.Func, dst, a, b, offsets device.Buffer) {
	if dst.Len() > 0 {
		d.apply(fn, dst, a, b, offsets, b.Len()/(offsets.Len()-1))
	}
}

func (d *Device) apply(fn device.Func, dst, a, b, offsets device.Buffer, width int) {
	t, kernel := a.DType(), "map"
	switch {
	case fn == device.Second:
		a = absent
	case fn >= device.Pow, fn == device.Rem, fn == device.Div && !t.IsFloat():
		kernel = "map_costly"
	}
	d.launch(kernel+classSuffix(t), perTile(dst.Len()), out(dst), in(a), num(a.Len()), in(b), num(b.Len()),
		in(offsets), num(offsets.Len()-1), num(width), num(dst.Len()), num(fn), num(t))
}

// Select implements [device.Backend].
func (d *Device) Select(dst, mask, yes, no device.Buffer) {
	d.launch("choose", perTile(dst.Len()), out(dst), in(mask), in(yes), flag(yes.Len() > 1), in(no), flag(no.Len() > 1),
		num(dst.DType()), num(dst.Len()))
}

// Cast implements [device.Backend].
func (d *Device) Cast(dst, src device.Buffer) {
	d.launch("cast"+classSuffix(src.DType()), perTile(dst.Len()), out(dst), num(dst.DType()), in(src), num(src.DType()), num(dst.Len()))
}
