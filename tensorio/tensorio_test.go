package tensorio_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/testenv"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

func ExampleLoad() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "words.jsonl")
	_ = os.WriteFile(path, []byte(`{"id": 1, "words": ["a", "b"]}`+"\n"+`{"words": []}`), 0o600)

	x, err := tensorio.Load(path)
	fmt.Println(x, err)
	// Output: [{id: 1, words: ["a" "b"]} {id: null, words: []}] <nil>
}

func TestFormatFollowsTheExtensionUnlessGiven(t *testing.T) {
	path := write(t, "batch.log", "[1]\n[]\n")
	if _, err := tensorio.Load(path); err == nil || !strings.Contains(err.Error(), "tensorio.Format") {
		t.Errorf("got %v, want the option named", err)
	}
	if got := tensorio.MustLoad(path, tensorio.Format("jsonl")).String(); got != "[[1] []]" {
		t.Errorf("got %s", got)
	}
}

func TestMissingFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "none.jsonl")
	if _, err := tensorio.Load(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("Load: got %v", err)
	}
	if err := ragged.Try(func() { tensorio.MustLoad(path) }); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("MustLoad: got %v", err)
	}
}

func TestRefusedSaveKeepsTheOldFile(t *testing.T) {
	path := write(t, "old.jsonl", "[1]\n")
	for want, x := range map[string]*ragged.Tensor{
		"not valid UTF-8": ragged.Of([]string{"ok", "\xff"}),
		"bundle":          ragged.Bundle("a", ragged.Of(1)),
		"scalar":          ragged.Of(1),
		"x is nil":        nil,
	} {
		if err := tensorio.Save(path, x); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		if text, _ := os.ReadFile(path); string(text) != "[1]\n" {
			t.Errorf("%s: the file now holds %q", want, text)
		}
	}
}

func TestSaveWritesNarrowTypesAsTheyRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "x.jsonl")
	x := ragged.Record("f", ragged.Of([][2]float32{{0.1, 2}}), "i", ragged.Of([]int8{-3}))
	if err := tensorio.Save(path, x); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(path); string(text) != `{"f":[0.1,2.0],"i":-3}`+"\n" {
		t.Errorf("got %s", text)
	}
}

func TestRealFilesAgreeWithEncodingJSON(t *testing.T) {
	for _, name := range []string{"litbank", "events", "storms"} {
		path := testenv.Shared(t, "data/"+name+".jsonl")
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := json.Marshal(tensorio.MustLoad(path).Nested())
		if err != nil {
			t.Fatal(err)
		}
		var got, want any
		lines := bytes.ReplaceAll(bytes.TrimSpace(text), []byte("\n"), []byte(","))
		if err := errors.Join(json.Unmarshal(loaded, &got), json.Unmarshal(fmt.Appendf(nil, "[%s]", lines), &want)); err != nil {
			t.Fatal(err)
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs", name)
		}
	}
}
