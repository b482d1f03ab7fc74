package kernel

import (
	"strings"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/repl"
)

// draft is code that is still being typed.
type draft struct {
	Code   string `json:"code"`
	Cursor *int   `json:"cursor_pos"` // in code points
}

// offset returns the cursor in bytes. One that is absent or past the end is at the end.
func (d draft) offset() int {
	if d.Cursor != nil {
		left := *d.Cursor
		for offset := range d.Code {
			if left <= 0 {
				return offset
			}
			left--
		}
	}
	return len(d.Code)
}

// completionType is JupyterLab's extension for showing a completion's icon and signature.
type completionType struct {
	Text      string `json:"text"`
	Type      string `json:"type"`
	Signature string `json:"signature"`
	Start     int    `json:"start"`
	End       int    `json:"end"`
}

func (k *Kernel) complete(d draft) object {
	cursor := d.offset()
	found := k.session.Complete(d.Code, cursor)
	if len(found.Candidates) == 0 {
		found.Start, found.End = cursor, cursor
	}
	start, end := utf8.RuneCountInString(d.Code[:found.Start]), utf8.RuneCountInString(d.Code[:found.End])
	matches, types := []string{}, []completionType{}
	for _, c := range found.Candidates {
		matches = append(matches, c.Text)
		types = append(types, completionType{c.Text, c.Kind, c.Signature, start, end})
	}
	return object{
		"status":       "ok",
		"matches":      matches,
		"cursor_start": start,
		"cursor_end":   end,
		"metadata":     object{"_jupyter_types_experimental": types},
	}
}

func (k *Kernel) inspect(d draft) object {
	doc, found := k.session.Inspect(d.Code, d.offset(), content.Medium())
	bundle := content.NewBundle(doc)
	return object{"status": "ok", "found": found, "data": bundle.Data, "metadata": bundle.Metadata}
}

func (k *Kernel) isComplete(d draft) object {
	readiness := k.session.IsComplete(d.Code)
	reply := object{"status": readiness.Status}
	if readiness.Status == repl.Incomplete {
		reply["indent"] = strings.ReplaceAll(readiness.Indent, "\t", "    ") // jupyter console draws a tab as ^I
	}
	return reply
}
