package worker

import (
	"flag"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/tensorrepl/tensorrepl/repl"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line is parsed later, and may choose another
	m.Run()
}

func TestCaptureFindsMarksHoweverTheStreamIsCut(t *testing.T) {
	mark := newMark()
	pieces := []string{"a", "é", "世", "😀", "\n", string(mark), string(mark[:5]) + " "}
	rapid.Check(t, func(t *rapid.T) {
		stream := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "stream"), "")
		var reads []io.Reader
		for rest := stream; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "read")
			reads, rest = append(reads, strings.NewReader(rest[:n])), rest[n:]
		}
		var got strings.Builder
		capture(io.MultiReader(reads...), mark, func(text string) {
			if !utf8.ValidString(strings.ReplaceAll(text, "\xFF", "")) {
				t.Errorf("%q splits a character", text)
			}
			got.WriteString(text)
		}, func() { got.WriteString("|") })
		if want := strings.ReplaceAll(stream, string(mark), "|"); got.String() != want {
			t.Errorf("got %q, want %q", &got, want)
		}
	})
}

func write(text string) event { return event{Op: opWrite, Stream: repl.Stdout, Text: text} }

func TestBudgetAccountsForEveryByte(t *testing.T) {
	for _, piece := range []string{"line\n", strings.Repeat("é", 5000), strings.Repeat("long line ", 40) + "\n", "\n"} {
		var shown, notes strings.Builder
		b := newBudget(func(e event) {
			map[repl.Stream]*strings.Builder{repl.Stdout: &shown, repl.Stderr: &notes}[e.Stream].WriteString(e.Text)
		})
		b.now = func() time.Time { return b.paid }
		chunk := strings.Repeat(piece, 10_000/len(piece))
		for range 300 {
			b.add(write(chunk))
		}
		b.report()
		var lines, bytes int
		report := notes.String()[strings.LastIndex(notes.String(), "["):]
		if _, err := fmt.Sscanf(report, "[%d lines (%d bytes) were cut", &lines, &bytes); err != nil {
			t.Fatalf("%q: %v", &notes, err)
		}
		if got, want := shown.Len()+bytes, 300*len(chunk); got != want || shown.Len() > textBurst+tailBytes || !utf8.ValidString(shown.String()) {
			t.Errorf("%.10q: showed %d bytes and cut %d, of %d", piece, shown.Len(), bytes, want)
		}
		if got, want := strings.Count(shown.String(), "\n")+lines, 300*strings.Count(chunk, "\n"); got != want {
			t.Errorf("%.10q: accounted for %d lines of %d", piece, got, want)
		}
	}
}

func TestBudgetCutsOnlyWhileTheFloodLasts(t *testing.T) {
	var shown int
	b := newBudget(func(e event) { shown += strings.Count(e.Text, "step") })
	clock := time.Now()
	b.now = func() time.Time { return clock }
	printFor := func(seconds, linesASecond int) int {
		shown = 0
		for range seconds {
			clock = clock.Add(time.Second)
			b.add(write(strings.Repeat("step 123 loss 0.456\n", linesASecond)))
		}
		return shown
	}
	if got := printFor(100_000, 10); got != 1_000_000 {
		t.Errorf("a steady log lost lines: %d are left", got)
	}
	printFor(100, 1000)
	if got := printFor(1000, 1000); got != 0 {
		t.Errorf("a flood leaked %d lines", got)
	}
	printFor(10, 1)
	if got := printFor(10, 1); got != 10 {
		t.Errorf("after the flood, %d lines of 10 were shown", got)
	}
}

// page is what a notebook shows after some events.
type page struct {
	outputs  []string
	live     map[string]string
	clearing bool
}

func (p *page) add(e event) {
	if e.Op == opClear && !e.Wait || p.clearing && e.Op != opClear && e.Op != opUpdate {
		p.outputs, p.clearing = nil, false
	}
	switch e.Op {
	case opClear:
		p.clearing = e.Wait
	case opUpdate:
		p.live[e.Content.ID] = e.Text
	default:
		p.outputs = append(p.outputs, e.Text)
	}
}

func TestBatchingChangesNothingThatIsSeen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var mu sync.Mutex
		mu.Lock()
		defer mu.Unlock()
		direct, batched := page{live: map[string]string{}}, page{live: map[string]string{}}
		b := &batcher{mu: &mu, next: batched.add, seen: unbatched}
		for i, kind := range rapid.SliceOf(rapid.IntRange(0, 5)).Draw(t, "events") {
			if kind == 5 {
				b.flush()
				continue
			}
			e := []event{
				write(""), {Op: opClear}, {Op: opClear, Wait: true},
				{Op: opUpdate, Content: &content{ID: "a"}}, {Op: opUpdate, Content: &content{ID: "b"}},
			}[kind]
			e.Text = fmt.Sprint(i)
			direct.add(e)
			b.add(e)
		}
		if b.flush(); fmt.Sprint(batched) != fmt.Sprint(direct) {
			t.Errorf("got %v, want %v", batched, direct)
		}
	})
}

func TestBatchingSendsOnlyTheLastFrame(t *testing.T) {
	var mu sync.Mutex
	mu.Lock()
	defer mu.Unlock()
	sent := 0
	b := &batcher{mu: &mu, next: func(event) { sent++ }, seen: unbatched}
	for i := range 1000 {
		live := &content{ID: fmt.Sprint(i)}
		for _, e := range []event{{Op: opClear, Wait: true}, write("frame"), {Op: opDisplay, Content: live}, {Op: opUpdate, Content: live}} {
			b.add(e)
		}
	}
	if b.flush(); sent != 4 {
		t.Errorf("sent %d events, want 4", sent)
	}
}
