package worker

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/session"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// pipesVariable names the environment variable that tells a worker which descriptors it has inherited.
const pipesVariable = "TENSORREPL_WORKER_PIPES"

// setup is what the first request to a worker holds.
type setup struct {
	Mark        []byte
	Dir, Device string
}

type op uint8

const (
	// Requests. A reply has the op and the ID of its request.
	opExecute op = iota
	opComplete
	opInspect
	opInterrupt // has the ID of the cell to stop, and no reply

	// Events. The answer to opInput or opHistory is a request with the same op and ID.
	opInput
	opHistory
	opWrite
	opResult
	opDisplay
	opUpdate
	opClear
)

// ordered reports whether an event waits for the text that was printed before it.
func (o op) ordered() bool { return o != opComplete && o != opInspect }

// request goes from the supervisor to the worker.
type request struct {
	Op      op
	ID      uint64
	Cell    repl.Cell // a query uses its Code and Medium
	Cursor  int
	Line    string // the answer to a prompt
	EOF     bool   // there is no answer
	History []string
	Setup   *setup
}

// event goes from the worker to the supervisor.
type event struct {
	Op          op
	ID          uint64
	Stream      repl.Stream
	Text        string // to write, or to prompt with
	Password    bool
	Wait        bool
	Content     *content
	Completions *repl.Completions
	Failure     *repl.Failure
	Progress    *progress
}

// progress is what a cell changed of all that the supervisor remembers for the next worker.
type progress struct {
	session.Record
	Dir string
	Env []string // nil when unchanged
}

// content is display.Data as it travels. Text and bytes go as they are, and only the rest is encoded.
type content struct {
	ID    string
	Text  map[string]string
	Bytes map[string][]byte
	Rest  []byte // a display.Data in JSON
}

func pack(data display.Data) *content {
	c := &content{Text: map[string]string{}, Bytes: map[string][]byte{}}
	c.ID, _ = data.Transient[display.IDKey].(string)
	rest := display.Data{Data: display.MIMEMap{}, Metadata: data.Metadata, Transient: data.Transient}
	for mimeType, value := range data.Data {
		switch value := value.(type) {
		case string:
			c.Text[mimeType] = value
		case []byte:
			c.Bytes[mimeType] = value
		default:
			rest.Data[mimeType] = value
		}
	}
	if len(rest.Data)+len(rest.Metadata)+len(rest.Transient) == 0 {
		return c
	}
	var err error
	if c.Rest, err = json.Marshal(rest); err != nil {
		c.Text[display.MIMETypeText] = fmt.Sprintf("[cannot show this content: %v]", err)
	}
	return c
}

func (c *content) unpack() display.Data {
	data := display.Data{Data: display.MIMEMap{}}
	if c.Rest != nil {
		decoder := json.NewDecoder(bytes.NewReader(c.Rest))
		decoder.UseNumber()
		_ = decoder.Decode(&data) // pack wrote it
	}
	for mimeType, text := range c.Text {
		data.Data[mimeType] = text
	}
	for mimeType, raw := range c.Bytes {
		data.Data[mimeType] = raw
	}
	return data
}

func (c *content) size() int {
	size := len(c.Rest)
	for _, text := range c.Text {
		size += len(text)
	}
	for _, raw := range c.Bytes {
		size += len(raw)
	}
	return size
}
