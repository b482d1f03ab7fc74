package tensorio_test

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices/cpu"
	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/internal/device"
	"github.com/tensorrepl/tensorrepl/internal/dtype"
	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
)

func tree(x *ragged.Tensor) *array.Array { return (*array.Array)(x) }

// randomArray returns n entries of any type, with nulls at any depth.
func randomArray(r *rand.Rand, n, depth int) *array.Array {
	var a *array.Array
	switch kind := r.IntN(5); {
	case depth == 0 || kind == 0:
		a = randomElements(r, n)
	case kind <= 2:
		lengths, total := make([]int, n), 0
		for i := range lengths {
			lengths[i] = r.IntN(4)
			total += lengths[i]
		}
		a = array.NewLevel(device.Scan(device.Upload(cpu.Device, lengths...)), randomArray(r, total, depth-1))
	case kind == 3:
		size := r.IntN(3)
		a = array.NewAxis(n, size, randomArray(r, n*size, depth-1))
	default:
		names := []string{[]string{"", "a.b", "é"}[r.IntN(3)]}
		fields := []*array.Array{randomArray(r, n, depth-1)}
		if r.IntN(3) > 0 {
			names, fields = append(names, "list"), append(fields, randomArray(r, n, depth-1))
		}
		a = array.NewRecord(cpu.Device, n, names, fields)
	}
	if r.IntN(3) > 0 {
		return a
	}
	valid := make([]bool, n)
	for i := range valid {
		valid[i] = r.IntN(3) > 0
	}
	return column.EmptyUnderNulls(a.WithValid(device.Upload(cpu.Device, valid...)))
}

func randomElements(r *rand.Rand, n int) *array.Array {
	t := dtype.Bool + dtype.DType(r.IntN(int(dtype.String)))
	if t == dtype.String {
		var texts column.Strings
		for range n {
			texts.Add([]byte([]string{"", "a", "é\n", "=1+1", "a much longer string, \"quoted\"", "\xff"}[r.IntN(6)]))
		}
		return texts.Array()
	}
	content := make([]byte, n*t.Size())
	for i := range content {
		content[i] = byte(r.IntN(256) * r.IntN(2))
	}
	return column.Leaf(device.UploadBytes(cpu.Device, t, content))
}

// randomTensor returns a tensor, a scalar or a bundle.
func randomTensor(r *rand.Rand) *ragged.Tensor {
	x := (*ragged.Tensor)(randomArray(r, r.IntN(12), r.IntN(5)))
	switch kind := r.IntN(8); {
	case kind == 0 && x.Len() > 0:
		return x.At(0)
	case kind == 1:
		return ragged.Bundle("x", x, "y", randomTensor(r))
	}
	return x
}

// Arrow and Parquet hold everything. The others give back what they take, and name a format for what they refuse.
func TestRandomTensorsReturnExactlyOrAreRefused(t *testing.T) {
	r, held := rand.New(rand.NewPCG(8, 8)), map[string]int{}
	extensions := []string{".arrow", ".arrows", ".parquet", ".npy", ".npz", ".safetensors", ".lod", ".pb", ".ARROW.GZ"}
	for range 400 {
		x := randomTensor(r)
		for _, extension := range extensions {
			content, err := tensorio.Encode(extension, x)
			if err != nil {
				if message := err.Error(); strings.Contains(extension, "arrow") || extension == ".parquet" ||
					!strings.Contains(message, "an .arrow file holds") && !strings.Contains(message, "an .npz file holds") {
					t.Fatalf("%s: %v", describe(x), err)
				}
				continue
			}
			held[extension]++
			if back, err := tensorio.Decode(extension, content, 0); err != nil || !ragged.Equal(back, x) {
				t.Fatalf("through %s: %v\n%s\n%v", extension, err, describe(x), back)
			}
		}
	}
	if len(held) != len(extensions) {
		t.Errorf("some formats refused everything: %v", held)
	}
}

func TestLargeTensorsSpanPagesAndRowGroups(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	x := ragged.Record("deep", (*ragged.Tensor)(randomArray(r, 300_000, 3)), "wide", ragged.Dense(make([]float64, 300_000*15), 300_000, 15))
	for _, name := range []string{"x.parquet", "x.arrow", "x.arrows.gz"} {
		path := filepath.Join(t.TempDir(), name)
		if err := tensorio.Save(path, x); err != nil {
			t.Fatal(err)
		}
		if diff := ragged.Diff(tensorio.MustLoad(path), x); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestColumnsAndGroups(t *testing.T) {
	x := ragged.Record("doc", []string{"b", "a", "b", "b"}, "line", []int{1, 1, 2, 1}, "word", []string{"w", "x", "y", "z"})
	for _, name := range []string{"x.csv", "x.tsv", "x.jsonl.gz", "x.arrow", "x.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		if err := tensorio.Save(path, x); err != nil {
			t.Fatal(err)
		}
		for want, options := range map[string][]tensorio.Option{
			`[["w" "y" "z"] ["x"]]`:       {tensorio.GroupBy("doc")},
			`[["w" "z"] ["x"] ["y"]]`:     {tensorio.GroupBy("doc", "line"), tensorio.Columns("word")},
			`[[["w" "z"] ["y"]] [["x"]]]`: {tensorio.GroupBy("doc"), tensorio.GroupBy("line")},
		} {
			if got := tensorio.MustLoad(path, options...).Field("word").String(); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
		if got := tensorio.MustLoad(path, tensorio.Columns("word", "doc"), tensorio.GroupBy("line")).Fields(); !slices.Equal(got, []string{"word", "doc"}) {
			t.Errorf("%s: got the columns %q", name, got)
		}
		if _, err := tensorio.Load(path, tensorio.Columns("Word")); err == nil || !strings.Contains(err.Error(), `no column "Word" among the 3: ["doc" "line" "word"]`) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestPlainText(t *testing.T) {
	x := tensorio.MustLoad(write(t, "words.TXT", "\ufeffAgent  007\t.\r\n \r\né\n"))
	if want := `2 × var × string = [["Agent" "007" "."] ["é"]]`; describe(x) != want {
		t.Errorf("got %s", describe(x))
	}
	if content, err := tensorio.Encode(".txt", x); string(content) != "Agent 007 .\né\n" {
		t.Errorf("got %q, %v", content, err)
	}
	for _, refused := range [][][]string{{{"a b"}}, {{""}}, {{}}} {
		if _, err := tensorio.Encode(".txt", ragged.Of(refused)); err == nil {
			t.Errorf("%q was saved", refused)
		}
	}
}

func TestListsReturnExactly(t *testing.T) {
	inner := ragged.NewList(ragged.String, nil, ragged.Of([]string{"a", ""}), nil, ragged.Of("b")).WithMaxSize(7)
	path := filepath.Join(t.TempDir(), "x.pb")
	if err := tensorio.SaveList(path, ragged.ListOfLists(nil, inner, ragged.NewList(ragged.Int8, []int{-1, 0}))); err != nil {
		t.Fatal(err)
	}
	back, err := tensorio.LoadList(path)
	if err != nil {
		t.Fatal(err)
	}
	got := fmt.Sprint(back.ListAt(0), back.ListAt(1), back.ListAt(1).MaxSize(), back.ListAt(1).ElementShape() == nil, back.ListAt(2).ElementShape())
	if want := fmt.Sprint("<nil> ", inner, " 7 true [-1 0]"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if _, err := tensorio.Load(path); !errors.Is(err, tensorio.ErrList) {
		t.Errorf("Load: got %v", err)
	}
}

type recordingBar struct{ total, done, ended int }

func (b *recordingBar) Add(n int) { b.done += n }
func (b *recordingBar) Done()     { b.ended++ }

// readerFunc is a file that does something as it is read.
type readerFunc func(p []byte, at int64) (int, error)

func (f readerFunc) ReadAt(p []byte, at int64) (int, error) { return f(p, at) }

func TestLongLoadsShowProgressAndStopWhenInterrupted(t *testing.T) {
	var bar recordingBar
	shown := make(chan struct{})
	tensorio.ShowProgress(func(_ string, total int) tensorio.ProgressBar {
		bar.total = total
		close(shown)
		return &bar
	})
	defer tensorio.ShowProgress(nil)
	const size = 1e9
	endless := readerFunc(func(p []byte, at int64) (int, error) {
		if at > 5e6 {
			<-shown
			fault.Interrupt()
		}
		return copy(p, bytes.Repeat([]byte("\n"), len(p))), nil
	})
	if _, err := tensorio.DecodeAt(".jsonl", endless, size, 0); !errors.Is(err, fault.ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	if bar.total != 1000 || bar.done < 5 || bar.done > 8 || bar.ended != 1 {
		t.Errorf("the bar is %+v", bar)
	}
}

func TestTheBarFillsOnlyWhenALoadSucceeds(t *testing.T) {
	defer tensorio.ShowProgress(nil)
	for text, want := range map[string]int{"[1, 2]": 1, "[1, 2}": 0} {
		var bar recordingBar
		shown := make(chan struct{})
		tensorio.ShowProgress(func(string, int) tensorio.ProgressBar {
			close(shown)
			return &bar
		})
		slow := readerFunc(func(p []byte, at int64) (int, error) {
			<-shown
			return copy(p, text[at:]), nil
		})
		if _, err := tensorio.DecodeAt(".json", slow, len(text), 0); bar.done != want {
			t.Errorf("%s: the bar stands at %d, want %d; the error is %v", text, bar.done, want, err)
		}
	}
}

func TestOrdinaryGzipIsDecompressedOnce(t *testing.T) {
	numbers := make([]int, 100_000)
	for i := range numbers {
		numbers[i] = i * i
	}
	content, err := tensorio.Encode(".jsonl.gz", ragged.Of(numbers))
	if err != nil {
		t.Fatal(err)
	}
	read := 0
	counting := readerFunc(func(p []byte, at int64) (int, error) {
		read += len(p)
		return copy(p, content[at:]), nil
	})
	if _, err := tensorio.DecodeAt(".jsonl.gz", counting, len(content), 0); err != nil || read > len(content)*3/2 {
		t.Errorf("%d bytes of %d were read: %v", read, len(content), err)
	}
}
