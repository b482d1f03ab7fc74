// Package files_test checks tensorio against other people's files and libraries, and through the program.
package files_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ops"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

// python runs a script of testdata with the interpreter that .ci/file-tools prints.
func python(t *testing.T, script string, arguments ...string) {
	t.Helper()
	interpreter := os.Getenv("TENSORREPL_PYTHON")
	if interpreter == "" {
		testenv.Missing(t, "TENSORREPL_PYTHON=$(.ci/file-tools)")
	}
	command := exec.Command(interpreter, append([]string{"-B", filepath.Join("testdata", script)}, arguments...)...)
	command.Env = append(os.Environ(), "TF_CPP_MIN_LOG_LEVEL=3")
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func items(l *ragged.List) any {
	values := make([]any, l.Len())
	for i := range values {
		if l.DType() == ragged.Variant {
			values[i] = items(l.ListAt(i))
		} else if item := l.At(i); item != nil {
			values[i] = item.Nested()
		}
	}
	return values
}

// difference describes the first place where a value is not exactly what JSON says.
func difference(got, want any) string {
	switch want := want.(type) {
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i := range want {
				if found := difference(got[i], want[i]); found != "" {
					return fmt.Sprintf("[%d]%s", i, found)
				}
			}
			return ""
		}
	case map[string]any:
		if got, ok := got.(map[string]any); ok && slices.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
			for name := range want {
				if found := difference(got[name], want[name]); found != "" {
					return "." + name + found
				}
			}
			return ""
		}
	case json.Number:
		number, _ := want.Float64()
		if v := reflect.ValueOf(got); v.CanFloat() && v.Float() == number || (v.CanInt() || v.CanUint()) && fmt.Sprint(got) == want.String() {
			return ""
		}
	default:
		if got == want {
			return ""
		}
	}
	return fmt.Sprintf(": got %.200s, want %.200s", fmt.Sprint(got), fmt.Sprint(want))
}

// checkFolder loads each file F that has its value in F.json.
func checkFolder(t *testing.T, folder string) {
	expectations, _ := filepath.Glob(filepath.Join(folder, "*.*.json"))
	if len(expectations) == 0 {
		t.Fatalf("%s has no files", folder)
	}
	for _, expectation := range expectations {
		content, err := os.ReadFile(expectation)
		decoder := json.NewDecoder(bytes.NewReader(content))
		decoder.UseNumber()
		var got, want any
		if err := cmp.Or(err, decoder.Decode(&want)); err != nil {
			t.Fatal(err)
		}
		path := strings.TrimSuffix(expectation, ".json")
		x, err := tensorio.Load(path)
		if errors.Is(err, tensorio.ErrList) {
			var l *ragged.List
			if l, err = tensorio.LoadList(path); err == nil {
				got = items(l)
			}
		} else if err == nil {
			got = x.Nested()
		}
		if err != nil {
			t.Error(err)
		} else if found := difference(got, want); found != "" {
			t.Error(filepath.Base(path), found)
		}
	}
}

func TestPublicTestFilesLoad(t *testing.T) { checkFolder(t, testenv.Shared(t, "formats")) }

func TestWhatOtherLibrariesSaveLoads(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	python(t, "write_files.py", folder)
	checkFolder(t, folder)
	if got := tensorio.MustLoad(filepath.Join(folder, "layouts.parquet")).Field("fixed_list").Shape(); !slices.Equal(got, []int{30, 2}) {
		t.Errorf("a fixed-size list has the shape %v", got)
	}
	for _, name := range []string{"pandas.parquet", "pandas.feather"} {
		if got := tensorio.MustLoad(filepath.Join(folder, name), tensorio.Columns("id")).String(); got != "[{id: 10} {id: 7}]" {
			t.Errorf("the index of %s is %s", name, got)
		}
	}
	damage(t, folder)
}

// damage changes one byte at a time of the files that have what Save never writes. A fault ends the test binary.
func damage(t *testing.T, folder string) {
	random := rand.New(rand.NewPCG(8, 8))
	for _, name := range []string{"layouts.arrow", "layouts.parquet", "unions.arrows", "logical.parquet", "DELTA_BYTE_ARRAY.parquet", "structured.npy", "tensors.arrow"} {
		path := filepath.Join(folder, name)
		content, err := os.ReadFile(path)
		refused := 0
		for i := 0; i < 300 && err == nil; i++ {
			damaged := slices.Clone(content)
			damaged[random.IntN(len(damaged))] = []byte{0, 1, 0x7f, 0xff}[i%4]
			err = os.WriteFile(path, damaged, 0o600)
			if _, err := tensorio.Load(path); err != nil {
				refused++
			}
		}
		if err != nil || refused == 0 {
			t.Errorf("%s: %d were refused: %v", name, refused, err)
		}
	}
}

func TestOtherLibrariesLoadWhatWeSave(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	expect := func(name string, value any, err error) {
		content, jsonErr := json.Marshal(value)
		if err := cmp.Or(err, jsonErr, os.WriteFile(filepath.Join(folder, name+".json"), content, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	save := func(name string, x *ragged.Tensor, extensions ...string) {
		for _, extension := range extensions {
			expect(name+extension, x.Nested(), tensorio.Save(filepath.Join(folder, name+extension), x))
		}
	}
	saveList := func(name string, l *ragged.List) {
		expect(name, items(l), tensorio.SaveList(filepath.Join(folder, name), l))
	}

	tables := []string{".arrow", ".arrows", ".parquet"}
	var members []any
	for d := ragged.Bool; d <= ragged.Float64; d++ {
		x := ops.Cast(ragged.Dense([]int{1, 0, 1, 1, 0, 0}, 3, 2), d)
		if d != ragged.Bool {
			x = ops.Mul(x, 100)
		}
		if save(d.String(), x, append(tables, ".pb")...); d != ragged.BFloat16 {
			save(d.String(), x, ".npy")
			members = append(members, d.String(), x)
		}
	}
	save("bundle", ragged.Bundle(append(members, "scalar é", -2.5, "none", ragged.Dense([]int{}, 0, 2))...), ".npz", ".safetensors")
	save("strings", ragged.Dense([]string{"é😀", "", "a", "b"}, 2, 2), append(tables, ".npy", ".pb")...)
	save("scalar", ragged.Of(int8(-3)), ".npy", ".pb")
	save("ragged", ragged.Of([]any{[]any{[]any{-1, nil}, nil, []any{}}, nil, []any{}}), tables...)
	save("limits", ragged.Record("u", []uint64{math.MaxUint64}, "v", []uint32{math.MaxUint32}, "i", []int8{math.MinInt8}), tables...)
	save("flat", ragged.Record("a", []any{0.1, nil}, "b", []string{"é,\"\n", "x"}, "c", []bool{true, false}), append(tables, ".csv", ".jsonl")...)
	type muon struct {
		Pt   *float64
		Hits []string
	}
	save("events", ragged.Record("id", []int{1, 2, 3}, "muons", [][]*muon{{{new(1.5), []string{"a", ""}}, nil}, {}, {{}}}), append(tables, ".jsonl")...)

	partial := ragged.NewList(ragged.Int32, []int{-1}, ragged.Of([]int32{1, -2}), nil, ragged.Of([]int32{}))
	saveList("list_int32.pb", partial)
	saveList("list_string.pb", ragged.NewList(ragged.String, nil, ragged.Of("é"), ragged.Of([]string{"a", ""})).WithMaxSize(4))
	saveList("list_variant-int32.pb", ragged.ListOfLists(partial, partial))
	python(t, "read_back.py", folder)
}
