package kernel

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/visual/display"
)

const (
	historySession  = 1 // the history ends with the kernel, so there is only one
	maxHistoryCells = 10_000
	maxHistoryBytes = 16 << 20
)

// history holds the newest cells that were run with store_history.
type history struct {
	entries []entry
	bytes   int
}

type entry struct {
	count        int
	code, result string
}

func (e entry) size() int { return len(e.code) + len(e.result) }

func (h *history) add(count int, code string, result content.Bundle) {
	text, _ := result.Text(display.MIMETypeText)
	e := entry{count, code, text}
	h.entries = append(h.entries, e)
	h.bytes += e.size()
	for len(h.entries) > maxHistoryCells || h.bytes > maxHistoryBytes {
		h.bytes -= h.entries[0].size()
		h.entries[0] = entry{}
		h.entries = h.entries[1:]
	}
}

// historyQuery is the content of a history_request.
type historyQuery struct {
	Access  string `json:"hist_access_type"`
	Output  bool   `json:"output"`
	Session int    `json:"session"` // 0 is the current one, and less counts back from it
	Start   int    `json:"start"`
	Stop    int    `json:"stop"` // excluded; 0 for no end
	Last    *int   `json:"n"`
	Pattern string `json:"pattern"`
	Unique  bool   `json:"unique"`
}

func (h *history) reply(q historyQuery) object {
	wanted, err := q.filter()
	if err != nil {
		return refusal(err.Error())
	}
	rows := [][3]any{}
	seen := map[string]bool{}
	for _, e := range slices.Backward(h.entries) {
		if q.Access != "range" && q.Last != nil && len(rows) >= *q.Last {
			break
		}
		if !wanted(e) || q.Unique && seen[e.code] {
			continue
		}
		seen[e.code] = true
		row := [3]any{historySession, e.count, e.code}
		if q.Output && e.result == "" {
			row[2] = [2]any{e.code, nil}
		} else if q.Output {
			row[2] = [2]any{e.code, e.result}
		}
		rows = append(rows, row)
	}
	slices.Reverse(rows)
	return object{"status": "ok", "history": rows}
}

func (q historyQuery) filter() (func(entry) bool, error) {
	switch q.Access {
	case "tail":
		return func(entry) bool { return true }, nil
	case "range":
		return func(e entry) bool {
			return (q.Session == 0 || q.Session == historySession) && e.count >= q.Start && (q.Stop == 0 || e.count < q.Stop)
		}, nil
	case "search":
		wildcards := strings.NewReplacer(`\\`, `\\`, `\*`, `.*`, `\?`, `.`)
		glob, err := regexp.Compile(`(?s)^` + wildcards.Replace(regexp.QuoteMeta(q.Pattern)) + `$`)
		return func(e entry) bool { return q.Pattern == "" || glob.MatchString(e.code) }, err
	}
	return nil, fmt.Errorf("hist_access_type is %q; want range, tail or search", q.Access)
}
