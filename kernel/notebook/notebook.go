// Package notebook reads, runs and writes Jupyter notebooks (nbformat 4) with no Jupyter installed.
// Running replaces the outputs and execution counts; everything else is written back as it was read.
//
// It is not for other programs to import: its names may change in any release.
package notebook

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
)

const (
	formatMajor = 4
	minorWithID = 5 // from this minor version on, every cell has an id; before it, none may
)

// errNotUTF8 refuses text that encoding/json would silently alter.
var errNotUTF8 = errors.New("the file's text is not UTF-8")

// fields is a JSON object whose values are kept as they were written.
type fields map[string]json.RawMessage

func (f fields) set(key string, value any) { f[key] = content.MustMarshal(value) }

// Notebook is a Go notebook.
type Notebook struct {
	fields fields
	cells  []*cell
}

type cell struct {
	parsedCell
	fields  fields
	count   *int // nil until it has run
	outputs []*output
}

// parsedCell is the part of a cell that running and drawing it need.
type parsedCell struct {
	Type     string    `json:"cell_type"`
	ID       string    `json:"id"`
	Source   multiline `json:"source"`
	Metadata struct {
		Tags []string `json:"tags"`
	} `json:"metadata"`
	Attachments map[string]fields `json:"attachments"`
}

func (c *cell) tagged(tag string) bool { return slices.Contains(c.Metadata.Tags, tag) }

// multiline is text that a notebook stores either whole or as a list of lines.
type multiline string

func (m *multiline) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var lines []string
	err := json.Unmarshal(data, &lines)
	*m = multiline(strings.Join(lines, ""))
	return err
}

func (m multiline) MarshalJSON() ([]byte, error) {
	return content.Marshal(slices.AppendSeq([]string{}, strings.Lines(string(m))))
}

// Read reads a notebook, and refuses one in another language.
func Read(path string) (*Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	nb, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}

// FromCode returns a notebook of one cell.
func FromCode(code string) (*Notebook, error) {
	if !utf8.ValidString(code) {
		return nil, errNotUTF8
	}
	return Parse(content.MustMarshal(map[string]any{
		"nbformat":       formatMajor,
		"nbformat_minor": minorWithID,
		"cells":          []any{map[string]any{"cell_type": "code", "source": multiline(code)}},
	}))
}

// Parse is Read for the bytes of a file.
func Parse(data []byte) (*Notebook, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) {
		return nil, errNotUTF8
	}
	var file struct {
		Major    int               `json:"nbformat"`
		Minor    int               `json:"nbformat_minor"`
		Metadata fields            `json:"metadata"`
		Cells    []json.RawMessage `json:"cells"`
	}
	nb := &Notebook{}
	if err := cmp.Or(json.Unmarshal(data, &file), json.Unmarshal(data, &nb.fields)); err != nil {
		return nil, fmt.Errorf("it is not a notebook: %w", locate(err, data))
	}
	switch {
	case file.Major != 0 && file.Major != formatMajor:
		return nil, fmt.Errorf("its format is version %d, and only %d can be read; convert it with: jupyter nbconvert --to notebook", file.Major, formatMajor)
	case file.Major == 0 || file.Cells == nil:
		return nil, errors.New(`it is not a notebook: it lacks "nbformat" or "cells"`)
	}
	metadata, err := adopt(file.Metadata)
	if err != nil {
		return nil, err
	}
	for i, raw := range file.Cells {
		c, err := parseCell(raw)
		if err != nil {
			return nil, fmt.Errorf("cell %d of %d is malformed: %w", i+1, len(file.Cells), err)
		}
		nb.cells = append(nb.cells, c)
		if c.ID != "" {
			file.Minor = max(file.Minor, minorWithID)
		}
	}
	if file.Minor >= minorWithID {
		nb.giveIDs()
	}
	nb.fields.set("nbformat_minor", file.Minor)
	nb.fields.set("metadata", metadata)
	return nb, nil
}

// locate adds the line to an error of syntax, which is most often a merge conflict or a cut download.
func locate(err error, data []byte) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", 1+bytes.Count(data[:max(0, syntax.Offset-1)], []byte("\n")), err)
	}
	return err
}

func parseCell(raw json.RawMessage) (*cell, error) {
	c := &cell{}
	if err := cmp.Or(json.Unmarshal(raw, &c.fields), json.Unmarshal(raw, &c.parsedCell)); err != nil {
		return nil, err
	}
	if c.Type == "" || c.Type == "code" && c.fields["source"] == nil {
		return nil, errors.New(`it lacks "cell_type" or "source"`)
	}
	if !bytes.HasPrefix(c.fields["metadata"], []byte("{")) {
		c.fields.set("metadata", fields{})
	}
	return c, nil
}

// adopt checks that a notebook is in Go, and returns its metadata with what this kernel adds.
func adopt(metadata fields) (fields, error) {
	var kernel, info struct{ Name, Language string }
	// Metadata of an odd shape names no language, which is allowed.
	_ = json.Unmarshal(metadata["kernelspec"], &kernel)
	_ = json.Unmarshal(metadata["language_info"], &info)

	goNames := []string{content.Language, "golang", content.KernelName, "gophernotes", "gonb"}
	language := cmp.Or(kernel.Language, info.Name, kernel.Name, content.Language)
	if !slices.Contains(goNames, strings.ToLower(language)) && !slices.Contains(goNames, kernel.Name) {
		return nil, fmt.Errorf("it is a notebook for %q, and tensorrepl runs only Go", language)
	}
	if metadata == nil {
		metadata = fields{}
	}
	if kernel.Name == "" {
		metadata.set("kernelspec", map[string]string{"name": content.KernelName, "display_name": content.DisplayName(content.KernelName), "language": content.Language})
	}
	metadata.set("language_info", content.LanguageInfo())
	return metadata, nil
}

// giveIDs replaces the ids that are missing, invalid or repeated, as copying cells between files leaves them.
func (nb *Notebook) giveIDs() {
	valid := regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)
	owner := map[string]*cell{}
	for _, c := range slices.Backward(nb.cells) {
		owner[c.ID] = c
	}
	next := 0
	for _, c := range nb.cells {
		for owner[c.ID] != c || !valid.MatchString(c.ID) {
			next++
			if id := fmt.Sprint("cell-", next); owner[id] == nil {
				c.ID, owner[id] = id, c
			}
		}
		c.fields.set("id", c.ID)
	}
}

// JSON returns the notebook as an .ipynb file, laid out as Jupyter lays it out.
func (nb *Notebook) JSON() []byte {
	cells := []fields{}
	for _, c := range nb.cells {
		if c.Type == "code" {
			outputs := []map[string]any{}
			for _, o := range c.outputs {
				outputs = append(outputs, o.stored(c.count))
			}
			c.fields.set("outputs", outputs)
			c.fields.set("execution_count", c.count)
		}
		cells = append(cells, c.fields)
	}
	nb.fields.set("cells", cells)
	var file bytes.Buffer
	_ = json.Indent(&file, content.MustMarshal(nb.fields), "", " ") // it fails only on invalid JSON
	return append(file.Bytes(), '\n')
}
