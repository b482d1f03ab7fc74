package session_test

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/session"
	"github.com/tensorrepl/tensorrepl/repl/worker"
)

// BenchmarkRoundTrip shows the cost of the hop to the worker, as the difference between its two sessions.
func BenchmarkRoundTrip(b *testing.B) {
	for _, c := range []struct {
		name    string
		session repl.Session
	}{{"direct", session.New(session.Options{})}, {"worker", worker.Start(worker.Options{})}} {
		b.Run("cell/"+c.name, func(b *testing.B) {
			for b.Loop() {
				if failure := c.session.Execute(context.Background(), repl.Cell{Code: "1 + 1"}, &cell{}); failure != nil {
					b.Fatal(failure.Text())
				}
			}
		})
		b.Run("completion/"+c.name, func(b *testing.B) {
			for b.Loop() {
				c.session.Complete("ops.Gat", len("ops.Gat"))
			}
		})
		c.session.Close()
	}
}

// BenchmarkInterrupt reports the longest time from an interrupt to the end of its cell.
func BenchmarkInterrupt(b *testing.B) {
	for _, name := range slices.Sorted(maps.Keys(endless)) {
		b.Run(name, func(b *testing.B) {
			u := newUser(b)
			u.medium.Rich = true
			u.ok(prelude)
			var worst time.Duration
			for b.Loop() {
				u.answers = []string{never}
				c := u.begin(endless[name]).waitFor("started")
				time.Sleep(50 * time.Millisecond)
				start := time.Now()
				c.interrupt()
				c.wait()
				worst = max(worst, time.Since(start))
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(worst.Seconds()*1000, "worst-ms")
		})
	}
}
