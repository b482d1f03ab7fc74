package library_test

import (
	"embed"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

//go:embed testdata/*.cells testdata/jobs.json
var jobFiles embed.FS

// peersJobs is what Awkward and PyTorch made of the same files.
type peersJobs struct {
	Masses, Loss, Gradients any
	Peaks                   []int
}

// runJob runs the cells of a job on a data file, and returns the value of the last.
func runJob(t *testing.T, name, path string) (result T, want peersJobs) {
	read := func(name string) []byte {
		content, err := jobFiles.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return content
	}
	if err := json.Unmarshal(read("jobs.json"), &want); err != nil {
		t.Fatal(err)
	}
	e := engine.New(engine.Options{})
	values := run(t, e, fmt.Sprintf("path := %q", path))
	for cell := range strings.SplitSeq(string(read(name+".cells")), "// %%\n") {
		values = run(t, e, cell)
	}
	return values[0].(T), want
}

func TestMassesOfMuonPairsEqualAwkwards(t *testing.T) {
	masses, want := runJob(t, "muons", testenv.Shared(t, "data/events.jsonl"))
	if d := difference(masses.Nested(), want.Masses, 1e-8); d != "" {
		t.Error("masses" + d)
	}
}

func TestPositionsOfStormsAtTheirPeaks(t *testing.T) {
	path := testenv.Shared(t, "data/storms.jsonl")
	positions, want := runJob(t, "storms", path)
	if positions.Len() != len(want.Peaks) {
		t.Fatalf("got %d storms, want %d", positions.Len(), len(want.Peaks))
	}
	storms := tensorio.MustLoad(path)
	for i, peak := range want.Peaks {
		fix := storms.Field("track").At(i, peak)
		requirePrints(t, positions.At(i), fmt.Sprintf("{name: %v, lat: %v, long: %v}", storms.Field("name").At(i), fix.Field("lat"), fix.Field("long")))
	}
}

func TestGRUEqualsPyTorchsAndLearns(t *testing.T) {
	got, want := runJob(t, "gru", testenv.Shared(t, "data/litbank.jsonl"))
	for name, value := range map[string]any{"loss": want.Loss, "gradients": want.Gradients} {
		if d := difference(got.Field(name).Nested(), value, 1e-9); d != "" {
			t.Error(name + d)
		}
	}
	before, after := number(got.Field("loss")), number(got.Field("trained"))
	if t.Logf("the loss fell from %v to %v", before, after); !(after < 0.7*before) {
		t.Error("want it to fall by 30%")
	}
}

// TestFactsOfTheData holds figures that were counted with Awkward and plain Python.
func TestFactsOfTheData(t *testing.T) {
	sentences := ops.Flatten(tensorio.MustLoad(testenv.Shared(t, "data/litbank.jsonl")).Field("sentences"), 0)
	words, counts := ops.Vocabulary(sentences)
	requirePrints(t, []any{words.Len(), ops.GatherWithin(counts, ops.Whole, ops.IndexOf(words, "the"))}, "[9983 3706]")
	requirePrints(t, fmt.Sprint(ops.PaddingWaste(ops.Chunk(sentences, ops.Whole, 32), 1)), "175732 258700")
	requirePrints(t, fmt.Sprint(ops.PaddingWaste(ops.Chunk(ops.Reorder(sentences, ops.Rank(sentences, 0)), ops.Whole, 32), 1)), "2934 85902")

	track := tensorio.MustLoad(testenv.Shared(t, "data/storms.jsonl")).Field("track")
	alwaysNull := ops.All(ops.IsNull(track.Field("category"), 0), 0)
	requirePrints(t, []int{ops.Filter(track, alwaysNull).Len(), ops.Unique(track.Field("status").Values(), ops.Whole).Len()}, "[273 9]")
}
