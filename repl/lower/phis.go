package lower

// eliminatePhis gives each φ-node a variable that every predecessor assigns and the block copies from.
// Going through it is right even when the nodes swap values, or a predecessor may go elsewhere.
func eliminatePhis(f *function) {
	for _, b := range f.blocks {
		var copies []*statement
		for _, p := range b.phis {
			carrier := f.newVariable(p.variable.typ)
			for i, from := range p.from {
				from.beforeExit(assign(carrier, p.values[i]))
			}
			copies = append(copies, assign(p.variable.expr(), carrier))
		}
		b.statements, b.phis = append(copies, b.statements...), nil
	}
}
