// Package content holds the JSON that Jupyter's messages and its notebook files have in common.
package content

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"

	"github.com/tensorrepl/tensorrepl/internal/mimetype"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// The names under which Jupyter knows the kernel.
const (
	KernelName      = "tensorrepl"
	Language        = "go"
	ProtocolVersion = "5.5"
)

// DisplayName returns what a launcher calls the kernel installed under name.
func DisplayName(name string) string { return "Go (" + name + ")" }

// CellName returns how messages refer to the cell with an execution count.
func CellName(count int) string { return fmt.Sprintf("cell %d", count) }

// Medium is what a notebook can show. Its plain text is saved and diffed, where colour codes are noise.
func Medium() display.Medium { return display.Medium{Rich: true} }

// LanguageInfo tells a front end how to highlight and export cells.
func LanguageInfo() map[string]string {
	return map[string]string{
		"name":            Language,
		"version":         runtime.Version(),
		"mimetype":        "text/x-go",
		"file_extension":  ".go",
		"pygments_lexer":  "go",
		"codemirror_mode": "go",
	}
}

// Error is a failure as Jupyter describes it.
type Error struct {
	Name      string   `json:"ename"`
	Value     string   `json:"evalue"`
	Traceback []string `json:"traceback"`
}

// NewError repeats the message in the traceback, which is all that most front ends show.
func NewError(failure *repl.Failure) Error {
	return Error{failure.Kind, failure.Message, append([]string{failure.Message}, failure.Detail...)}
}

// Bundle is displayable content, already encoded so that sending or saving it cannot fail.
type Bundle struct {
	Data     map[string]json.RawMessage `json:"data"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// NewBundle encodes content. What Jupyter could not hold is replaced by plain text that says why.
func NewBundle(content display.Data) Bundle {
	data, dataErr := encodeEach(content.Data)
	metadata, metadataErr := encodeEach(content.Metadata)
	if err := cmp.Or(dataErr, metadataErr, checkTypes(data)); err != nil {
		return NewBundle(display.MakeData(display.MIMETypeText, "cannot show "+err.Error()))
	}
	return Bundle{data, metadata}
}

// checkTypes keeps one odd display from making a whole notebook invalid.
func checkTypes(data map[string]json.RawMessage) error {
	for mime, value := range data {
		if !mimetype.IsJSON(mime) && value[0] != '"' {
			return fmt.Errorf("%s: its content must be a string or a []byte, not %.40s", mime, value)
		}
	}
	return nil
}

func encodeEach(values display.MIMEMap) (map[string]json.RawMessage, error) {
	encoded := make(map[string]json.RawMessage, len(values))
	for key, value := range values {
		raw, err := Marshal(value)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		encoded[key] = raw
	}
	return encoded, nil
}

// Text returns the representation of a MIME type, if there is one and it is a string.
func (b Bundle) Text(mime string) (text string, ok bool) {
	err := json.Unmarshal(b.Data[mime], &text)
	return text, err == nil
}

// DisplayID returns the name under which content can be updated, or "".
func DisplayID(content display.Data) string {
	id, _ := content.Transient[display.IDKey].(string)
	return id
}

// Marshal is json.Marshal without the escaping of <, > and &, which swells HTML and which Jupyter does not write.
func Marshal(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// MustMarshal is Marshal for a value made only of strings, integers and JSON that is known to be valid.
func MustMarshal(value any) []byte {
	data, err := Marshal(value)
	if err != nil {
		panic(err)
	}
	return data
}
