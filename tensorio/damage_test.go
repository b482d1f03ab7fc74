package tensorio_test

import (
	"flag"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/column"
)

var fuzzedExtensions = []string{".arrow", ".arrows", ".parquet", ".npy", ".npz", ".safetensors", ".lod", ".pb", ".csv", ".tsv", ".txt", ".jsonl"}

var seedFolder = flag.String("seeds", "", "a `folder` of more files to damage, such as tests/files/testdata/write_files.py fills")

// seeds calls add with small files of every format.
func seeds(t testing.TB, add func(format uint8, content []byte)) {
	r := rand.New(rand.NewPCG(3, 3))
	dense := ragged.Dense([]int16{1, 2, 3, 4, 5, 6}, 3, 2)
	tensors := []*ragged.Tensor{
		dense, ragged.FromLengths(dense, []int{2, 1}), ragged.Bundle("a", dense, "b", true), ragged.Of([][]string{{"é", "b"}, {"c"}}),
		ragged.Record("a", []any{1.5, nil}, "b", []string{"x\"", "=y"}), ragged.Dense([]string{"ab", "c"}),
		(*ragged.Tensor)(randomArray(r, 5, 3)), (*ragged.Tensor)(randomArray(r, 5, 4)),
	}
	for format, extension := range fuzzedExtensions {
		for _, x := range tensors {
			if content, err := tensorio.Encode(extension, x); err == nil {
				add(uint8(format), content)
			}
		}
		paths, _ := filepath.Glob(filepath.Join(*seedFolder, "*"+extension))
		if extension == ".pb" {
			paths = append(paths, filepath.Join(t.TempDir(), "list.pb"))
			if err := tensorio.SaveList(paths[len(paths)-1], ragged.ListOfLists(nil, ragged.NewList(ragged.Int16, []int{-1, 2}, dense, nil))); err != nil {
				t.Fatal(err)
			}
		}
		for _, path := range paths {
			if content, err := os.ReadFile(path); err == nil && len(content) < 32<<10 {
				add(uint8(format), content)
			}
		}
	}
}

// checkRules fails unless a keeps the rules of package array, on which the ops rely without looking.
func checkRules(t *testing.T, a *array.Array) {
	children, size := a.Fields(), a.Len()
	switch a.Kind() {
	case array.Level, array.Text:
		offsets := column.View[int](a.Offsets())
		if children, size = []*array.Array{a.Child()}, offsets[a.Len()]; offsets[0] != 0 || !slices.IsSorted(offsets) {
			t.Fatalf("the offsets are %v", offsets)
		}
	case array.Axis:
		children, size = []*array.Array{a.Child()}, a.Len()*a.Size()
	}
	if a.Valid().Present() && a.Valid().Len() != a.Len() {
		t.Fatalf("%s has %d null flags", a.Type(), a.Valid().Len())
	}
	for _, child := range children {
		if checkRules(t, child); a.Kind() != array.Bundle && child.Len() != size {
			t.Fatalf("%s has a child of %d entries, want %d", a.Type(), child.Len(), size)
		}
	}
}

// survives loads any bytes, which must give an error or a sound tensor.
func survives(t *testing.T, format uint8, content []byte) {
	extension := fuzzedExtensions[int(format)%len(fuzzedExtensions)]
	if x, err := tensorio.Decode(extension, content, 4<<20); err == nil && x != nil {
		checkRules(t, tree(x))
		if tidy := column.EmptyUnderNulls(tree(x)); tidy.Bytes() != tree(x).Bytes() {
			t.Fatalf("%s has values under nulls", describe(x))
		}
	}
}

func FuzzLoad(f *testing.F) {
	seeds(f, func(format uint8, content []byte) { f.Add(format, content) })
	f.Fuzz(survives)
}

func TestDamagedFilesNeverPanic(t *testing.T) {
	seeds(t, func(format uint8, content []byte) {
		for at, b := range content {
			for _, wrong := range []byte{0, 0x7f, 0xff, b + 1} {
				damaged := slices.Clone(content)
				damaged[at] = wrong
				survives(t, format, damaged)
			}
		}
	})
}

func TestTruncatedFilesAreRefused(t *testing.T) {
	dense := ragged.Dense([]int16{1, 2, 3, 4, 5, 6}, 3, 2)
	for _, name := range []string{"x.arrow", "x.parquet", "x.npy", "x.npz", "x.safetensors", "x.lod", "x.jsonl.gz"} {
		content, err := tensorio.Encode(name, dense)
		if err != nil {
			content, _ = tensorio.Encode(name, ragged.Bundle("a", dense))
		}
		for size := 1; size < len(content); size++ {
			if x, err := tensorio.Decode(name, content[:size], 0); err == nil || !strings.HasPrefix(err.Error(), name+":") {
				t.Fatalf("%d of the %d bytes of %s gave %v, %v", size, len(content), name, x, err)
			}
		}
	}
}
