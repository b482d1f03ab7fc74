package notebook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/kernel/internal/sessiontest"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// silent is a console for recorded runs, which show it nothing.
type silent struct{ repl.Output }

func (silent) Medium() display.Medium     { return display.Medium{} }
func (silent) Finish(*repl.Failure) error { return nil }

func file(metadata string, cells ...string) string {
	return fmt.Sprintf(`{"nbformat": 4, "nbformat_minor": 4, "metadata": %s, "cells": [%s]}`, metadata, strings.Join(cells, ","))
}

func code(source string, tags ...string) string {
	return fmt.Sprintf(`{"cell_type": "code", "source": %s, "metadata": {"tags": %s}, "execution_count": 9,
		"outputs": [{"output_type": "stream", "name": "stdout", "text": "stale"}]}`, content.MustMarshal(source), content.MustMarshal(tags))
}

func mustParse(t *testing.T, text string) *Notebook {
	t.Helper()
	nb, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return nb
}

func record(ctx context.Context, nb *Notebook, allowErrors bool) error {
	return nb.Run(ctx, &sessiontest.Session{}, Options{AllowErrors: allowErrors, Console: silent{}, record: true})
}

// summary describes each saved cell as its count and the text of its outputs.
func summary(t *testing.T, nb *Notebook) string {
	t.Helper()
	var saved struct {
		Cells []struct {
			Count   json.RawMessage `json:"execution_count"`
			Outputs []struct {
				Text, Evalue multiline
				Data         map[string]multiline
			}
		}
	}
	if err := json.Unmarshal(nb.JSON(), &saved); err != nil {
		t.Fatal(err)
	}
	var cells []string
	for _, c := range saved.Cells {
		var outputs []multiline
		for _, o := range c.Outputs {
			outputs = append(outputs, o.Text+o.Evalue+o.Data["text/plain"])
		}
		cells = append(cells, fmt.Sprintf("%s%q", c.Count, outputs))
	}
	return strings.Join(cells, " ")
}

func TestRun(t *testing.T) {
	for name, test := range map[string]struct {
		cells          []string
		allow, stopped bool
		want           string
	}{
		"streams join":  {cells: []string{code("out a\nout b\nerr c\nvalue d")}, want: `1["a\nb\n" "c\n" "d"]`},
		"later update":  {cells: []string{code("show a"), code("update b")}, want: `1["b"] 2[]`},
		"clear":         {cells: []string{code("out a\nclear"), code("out a\nclear wait"), code("out a\nclear wait\nout b")}, want: `1[] 2["a\n"] 3["b\n"]`},
		"nobody to ask": {cells: []string{code("ask name")}, want: `1["\"\" EOF"]`},
		"passed over":   {cells: []string{code(" \n"), code("fail x", skipTag), code("value 1")}, want: `null[] null[] 1["1"]`},
		"stop":          {cells: []string{code("out a\nfail x"), code("value 1")}, stopped: true, want: `1["a\n" "cell 1: x"] null[]`},
		"allowed":       {cells: []string{code("fail x"), code("value 1")}, allow: true, want: `1["cell 1: x"] 2["1"]`},
		"expected":      {cells: []string{code("fail x", mayFailTag), code("value 1")}, want: `1["cell 1: x"] 2["1"]`},
	} {
		nb := mustParse(t, file("{}", test.cells...))
		err := record(t.Context(), nb, test.allow)
		if got := summary(t, nb); got != test.want || (err != nil) != test.stopped {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, test.want)
		}
	}
}

func TestAnInterruptStopsEvenWhenErrorsAreAllowed(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	nb := mustParse(t, file("{}", code("block"), code("value 1")))
	if err := record(ctx, nb, true); err == nil || summary(t, nb) != `1["interrupted"] null[]` {
		t.Errorf("got %s, %v", summary(t, nb), err)
	}
}

func TestWhatIsUnknownIsKept(t *testing.T) {
	kept := []string{`"big":12345678901234567890`, `"exact":1.10`, `"text":"<é>"`, `"name":"gophernotes"`, `"slideshow":{"z":1,"a":2}`, `"cell_type":"future"`, `"attachments":{"a.png":{"image/png":"AA=="}}`}
	nb := mustParse(t, file(
		fmt.Sprintf(`{"tool": {%s, %s, %s}, "kernelspec": {%s}}`, kept[0], kept[1], kept[2], kept[3]),
		fmt.Sprintf(`{"cell_type": "code", "source": "", "metadata": {%s}}, {%s}, {"cell_type": "markdown", "source": "", %s}`, kept[4], kept[5], kept[6])))
	var saved bytes.Buffer
	if err := json.Compact(&saved, nb.JSON()); err != nil {
		t.Fatal(err)
	}
	for _, want := range append(kept, `"nbformat_minor":4`) {
		if !strings.Contains(saved.String(), want) {
			t.Errorf("%s is not in %s", want, &saved)
		}
	}
}

func TestCellsGetValidIDs(t *testing.T) {
	var cells, got []string
	for _, id := range []string{"a", "a", "", "cell-1", "not valid"} {
		cells = append(cells, fmt.Sprintf(`{"cell_type": "raw", "id": %q}`, id))
	}
	saved := mustParse(t, string(mustParse(t, file("{}", cells...)).JSON()))
	for _, c := range saved.cells {
		got = append(got, c.ID)
	}
	if want := []string{"a", "cell-2", "cell-3", "cell-1", "cell-4"}; !slices.Equal(got, want) || string(saved.fields["nbformat_minor"]) != "5" {
		t.Errorf("got %v in version 4.%s, want %v in 4.5", got, saved.fields["nbformat_minor"], want)
	}
}

func TestFilesAsWindowsSavesThem(t *testing.T) {
	clean := file("{}", code("out é"))
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{"\ufeff" + clean, wide, strings.ReplaceAll(clean, "\n", "\r\n")} {
		if !bytes.Equal(mustParse(t, saved).JSON(), mustParse(t, clean).JSON()) {
			t.Errorf("%.20q reads differently", saved)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "not a notebook",
		"[]":                                "not a notebook",
		"null":                              "not a notebook",
		"{\n\n<<<<<<< HEAD\n":               "line 3",
		`{"nbformat": 3, "worksheets": []}`: "version 3",
		file(`{"title": "caf` + "\xe9\"}"):  "not UTF-8",
		file("{}", code(""), "null"):        "cell 2 of 2",
		file("{}", `{"cell_type": "code", "source": 7}`):         "cell 1 of 1",
		file(`{"kernelspec": {"name": "ir", "language": "R"}}`):  `for "R"`,
		file(`{"language_info": {"name": "python"}}`):            `for "python"`,
		file(`{"kernelspec": {"name": "python3"}}`, code("1+1")): `for "python3"`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestSavingKeepsLinksAndPermissions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs Unix links and permissions")
	}
	dir := t.TempDir()
	target, link, page := filepath.Join(dir, "a.ipynb"), filepath.Join(dir, "link.ipynb"), filepath.Join(dir, "link.html")
	for _, err := range []error{os.WriteFile(target, nil, 0o600), os.Symlink(target, link), os.Symlink(target, page)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if _, err := NewDestination(page, target); err == nil {
		t.Error("a page may overwrite its own notebook")
	}
	to, err := NewDestination(link, target)
	if err == nil {
		err = mustParse(t, file("{}", code("value 1"))).RunAndSave(t.Context(), &sessiontest.Session{}, Options{Console: silent{}}, to)
	}
	if err != nil {
		t.Fatal(err)
	}
	info, _ := os.Stat(target)
	if entries, _ := os.ReadDir(dir); info.Size() == 0 || info.Mode() != 0o600 || len(entries) != 3 {
		t.Errorf("the target has %d bytes and mode %v, among %v", info.Size(), info.Mode(), entries)
	}
}

func TestARunInPlaceKeepsAnEditMadeMeanwhile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.ipynb")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Chtimes(path, time.Time{}, time.Unix(1, 0))); err != nil {
		t.Fatal(err)
	}
	to, err := NewDestination(path, path)
	if err := errors.Join(err, os.WriteFile(path, []byte("edited"), 0o600)); err != nil {
		t.Fatal(err)
	}
	err = to.save(mustParse(t, file("{}")))
	if now, _ := os.ReadFile(path); err == nil || string(now) != "edited" {
		t.Errorf("got %v, and the file holds %q", err, now)
	}
}

func TestHTML(t *testing.T) {
	const script = "<script>alert(1)</script>"
	prose := "|a|\n|-|\n|1|\n\n<details>\n<summary>Hint</summary>\n\n" + script + "\n\n<b onclick=x>[l](javascript:x) ![p](attachment:p.png)\n\n<!-- hidden -->"
	nb := mustParse(t, file("{}",
		fmt.Sprintf(`{"cell_type": "markdown", "source": %s, "attachments": {"p.png": {"image/png": ["AA", "==\n"]}}}`, content.MustMarshal(prose)),
		`{"cell_type": "raw", "source": "`+script+`"}`,
		code("out 10%\r\x1b[1m99%\x1b[0m\nerr "+script+"\nvalue "+script+"\nhtml <i>live</i>\nfor \""+script+"\" // 1\nfail "+script)))
	if err := record(t.Context(), nb, true); err != nil {
		t.Fatal(err)
	}
	page, err := nb.HTML(script)
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"<td>1</td>", "<summary>Hint</summary>", `src="data:image/png;base64,AA=="`, "<code>99%\n", "<i>live</i>", `<span class="keyword">for</span>`, "cell 1: &lt;script"} {
		if !bytes.Contains(page, []byte(want)) {
			t.Errorf("%s is not in the page", want)
		}
	}
	for _, unwanted := range []string{"<script", "<b onclick", "javascript:", "hidden"} {
		if bytes.Contains(page, []byte(unwanted)) {
			t.Errorf("%s is in the page", unwanted)
		}
	}
}

// FuzzParse checks that whatever can be read can be drawn, and saved so that it reads the same.
func FuzzParse(f *testing.F) {
	f.Add(file(`{"kernelspec": {"name": "gonb"}}`, code("for `a\r` /*\x00"), `{"cell_type": "markdown", "id": "x", "source": ["<p>\n", "![a](attachment:a)"]}`))
	f.Fuzz(func(t *testing.T, text string) {
		nb, err := Parse([]byte(text))
		if err != nil {
			return
		}
		if _, err := nb.HTML(""); err != nil {
			t.Fatal(err)
		}
		if saved := nb.JSON(); !bytes.Equal(mustParse(t, string(saved)).JSON(), saved) {
			t.Errorf("saving again changes %s", saved)
		}
	})
}
