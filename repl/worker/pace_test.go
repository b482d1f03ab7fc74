package worker

import (
	"runtime/debug"
	"testing"
)

func TestOnlyLongWorkOnASmallHeapIsRelaxed(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(usualPercent))
	p := &pace{percent: usualPercent}
	after := func(what string, collections int, live, want uint64) {
		t.Helper()
		for range collections {
			p.collected(live)
		}
		if got := metric("/gc/gogc:percent"); got != want {
			t.Errorf("after %s, GOGC is %d; want %d", what, got, want)
		}
	}
	after("short work", patience, 1<<20, usualPercent)
	after("long work", 1, 1<<20, relaxedPercent)
	after("the heap has grown", 1, 1<<30, usualPercent)
	after("it has shrunk", 1, 1<<20, relaxedPercent)
	p.rest()
	after("a rest", 1, 1<<20, usualPercent)
	debug.SetGCPercent(50)
	after("the user's choice", 2*patience, 1<<20, 50)
}
