package device

// MapPairs returns [Map] of a[i] and b[i], which have one length, for each i, end to end at the given offsets.
// It saves many small buffers a call each. Fn keeps the dtype.
func MapPairs(fn Func, a, b []Buffer, offsets []int) Buffer {
	dev, t := a[0].Device(), a[0].DType()
	some := func(on *Backend, lo, hi int) (part Buffer, at int) {
		n := offsets[hi] - offsets[lo]
		left, right := (*on).Alloc(t, n), (*on).Alloc(t, n)
		dev.Join(left, a[lo:hi])
		dev.Join(right, b[lo:hi])
		dev.Map(fn, left, left, right)
		return left, offsets[lo]
	}
	host, ok := dev.(assembler)
	if !ok {
		whole, _ := some(&dev, 0, len(a))
		return whole
	}
	dst := dev.Alloc(t, offsets[len(a)])
	host.Assemble(dst, Upload(dev, offsets...), len(a), t.Size(), some)
	return dst
}
