package array

// Paged returns a for printing: reading its entries one by one costs few trips to a GPU.
// Nothing but reads may be done with the result.
func (a *Array) Paged() *Array {
	if a == nil || a.Device().Name() == "cpu" {
		return a
	}
	b := a.WithFields(func(_ int, field *Array) *Array { return field.Paged() })
	b.data, b.valid, b.child = a.data.Paged(), a.valid.Paged(), a.child.Paged()
	return b
}
