package main

// indicesAhead is how many indices ahead a scatter prefetches its target.
const indicesAhead = 64

func scatterKernels() {
	for _, t := range []lanes{f32, f64, i64} {
		kernel("AddScalars"+t.name, "(sums, updates *byte, indices *int, n int)",
			"adds n updates, at least one, to 64-bit sums at their indices.", func() { addScalars(t) })
		kernel("AddRows"+t.name, "(sums, updates *byte, indices *int, n, width int)",
			"adds n rows of updates, at least one, to rows of 64-bit sums at their indices.", func() { addRows(t) })
	}
}

// addWidened returns the sums plus the first of the updates, of which floats are widened.
func addWidened(t lanes, sums, updates vector) vector {
	if t == f32 {
		return f64.add(sums, computeIn(int(sums.Size()), "VCVTPS2PD", updates))
	}
	return t.add(sums, updates)
}

func addScalars(t lanes) {
	sums, updates, indices := argument("sums"), argument("updates"), argument("indices")
	last := addressOf(element(indices, argument("n"), 8).Offset(-8))
	countDown(argument("n"), func() {
		later := smaller(addressOf(at(indices, 8*indicesAhead)), last)
		prefetch(element(sums, copyOf(at(later, 0)), 8))
		// What is read once must not push the sums out of the cache.
		use("PREFETCHNTA", at(indices, farAhead))
		use("PREFETCHNTA", at(updates, farAhead/2))
		sum := element(sums, copyOf(at(indices, 0)), 8)
		store(8, addWidened(t, load(8, sum), load(t.size, at(updates, 0))), sum)
		advance(imm(8), indices)
		advance(imm(t.size), updates)
	})
}

func addRows(t lanes) {
	sums, updates, indices, width := argument("sums"), argument("updates"), argument("indices"), argument("width")
	count, rowBytes, rest := f64.count(), times(width, copyOf(imm(8))), copyOf(width)
	update("ANDQ", imm(count-1), rest)
	restOfSums, restOfUpdates := firstItems(rest, 8, vectorBytes(), 1)[0], firstItems(rest, t.size, count*t.size, 1)[0]
	countDown(argument("n"), func() {
		row, left := times(at(indices, 0), rowBytes), copyOf(width)
		advance(sums, row)
		add := func(ofSums, ofUpdates span) {
			ofSums.store(addWidened(t, ofSums.load(at(row, 0)), ofUpdates.load(at(updates, 0))), at(row, 0))
		}
		while(atLeast(left, imm(count)), func() {
			prefetch(at(updates, farAhead))
			add(whole(vectorBytes()), whole(count*t.size))
			advance(imm(vectorBytes()), row)
			advance(imm(count*t.size), updates)
			advance(imm(-count), left)
		})
		when(nonZero(rest), func() {
			add(restOfSums, restOfUpdates)
			set("LEAQ", element(updates, rest, t.size), updates)
		})
		advance(imm(8), indices)
	})
}
