package worker

import (
	"runtime/debug"
	"testing"
)

func TestGarbageFollowsTheCostOfACollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(usualPercent))
	const mib = 1 << 20
	p := &pace{percent: usualPercent}
	after := func(what string, collections int, live, scanned, want uint64) {
		t.Helper()
		for range collections {
			p.collected(live*mib, scanned*mib)
		}
		if got := metric("/gc/gogc:percent"); got != want {
			t.Errorf("after %s, GOGC is %d; want %d", what, got, want)
		}
	}
	after("short work", patience, 32, 2, 100)
	after("long work", 1, 32, 2, 400)
	after("some tensors", 1, 512, 2, 25)
	after("many tensors", 1, 8192, 2, 12)
	after("many pointers", 1, 8192, 8000, 100)
	after("the heap has shrunk", 1, 32, 2, 400)
	p.rest()
	after("a rest", 0, 32, 2, usualPercent)
	after("short work again", 1, 32, 2, 100)
	debug.SetGCPercent(50)
	after("the user's choice", 2*patience, 32, 2, 50)
}
