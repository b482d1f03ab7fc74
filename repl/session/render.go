package session

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/tensorrepl/tensorrepl/repl/internal/pretty"
	"github.com/tensorrepl/tensorrepl/visual"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

// renderAll renders the values of a final expression. Neighbours that are plain text share one content.
func renderAll(values []any, medium display.Medium) (contents []display.Data) {
	var run []string
	endRun := func() {
		if len(run) > 0 {
			contents = append(contents, display.MakeData(display.MIMETypeText, strings.Join(run, ", ")))
		}
		run = nil
	}
	for _, v := range values {
		if content, plain := render(v, medium); plain {
			run = append(run, content.Data[display.MIMETypeText].(string))
		} else if endRun(); len(content.Data) > 0 {
			contents = append(contents, content)
		}
	}
	endRun()
	return contents
}

// render turns any value into content, and reports whether it had no form of its own.
func render(v any, medium display.Medium) (content display.Data, plain bool) {
	if value := reflect.ValueOf(v); value.Kind() != reflect.Pointer || !value.IsNil() {
		if content, ok := visual.Render(v, medium); ok {
			return content, false
		}
		if content, ok := display.Render(v); ok {
			return display.Data{Data: freeze(content.Data), Metadata: freeze(content.Metadata), Transient: freeze(content.Transient)}, false
		}
	}
	return display.MakeData(display.MIMETypeText, pretty.Format(v, medium.Width)), true
}

// freeze encodes a user's structured values now, where a failure is the cell's and later changes do not reach them.
func freeze(values display.MIMEMap) display.MIMEMap {
	for key, value := range values {
		switch value.(type) {
		case string, []byte:
			continue
		}
		encoded, err := json.Marshal(value)
		if err != nil {
			panic(fmt.Errorf("display: %s content: %w", key, err))
		}
		values[key] = json.RawMessage(encoded)
	}
	return values
}
