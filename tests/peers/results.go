package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// results is what a run has measured so far.
type results struct {
	Seed     int
	Versions string
	Rows     []row
}

// A row holds seconds for each call, or 0 for what was not timed.
type row struct {
	Case, Input, Peer           string
	Core                        bool
	Cell, Library, Theirs, Move float64
}

func (r row) ratio() float64 { return r.Theirs / r.Cell }

func (r *results) find(j job) (row, bool) {
	i := slices.IndexFunc(r.Rows, func(r row) bool { return r.Case == j.of.name && r.Input == j.inputName() })
	if i < 0 {
		return row{}, false
	}
	return r.Rows[i], true
}

// read leaves r as it is if there is no such file.
func (r *results) read(path string) error {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	return json.Unmarshal(data, r)
}

func (r *results) write(path string) error {
	data, _ := json.MarshalIndent(r, "", "\t") // times are finite
	return os.WriteFile(path, data, 0o600)
}

// markdown returns the core cases and the rest, each with its worst ratio first.
func (r *results) markdown() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Seed %d; %s.\n", r.Seed, r.Versions)
	for _, core := range []bool{true, false} {
		rows := slices.DeleteFunc(slices.Clone(r.Rows), func(r row) bool { return r.Core != core })
		if len(rows) == 0 {
			continue
		}
		slices.SortFunc(rows, func(a, b row) int { return cmp.Compare(a.ratio(), b.ratio()) })
		title, columns, rule := "The rest", "| case | input | cell | library | fastest peer | its time | ratio |", "|---|---|--:|--:|---|--:|--:|"
		if core {
			title, columns, rule = "The core eight", columns+" moving the bytes | ours over that |", rule+"--:|--:|"
		}
		fmt.Fprintf(&out, "\n### %s\n\n%s\n\n%s\n%s\n", title, summary(rows), columns, rule)
		for _, r := range rows {
			fmt.Fprintf(&out, "| %s | %s | %s | %s | %s | %s | %s |", r.Case, r.Input, duration(r.Cell), duration(r.Library), r.Peer, duration(r.Theirs), times(r.ratio()))
			if core {
				fmt.Fprintf(&out, " %s | %s |", duration(r.Move), times(r.Cell/r.Move))
			}
			out.WriteString("\n")
		}
	}
	return out.String()
}

func summary(sorted []row) string {
	logs, slower := 0.0, 0
	for _, r := range sorted {
		logs += math.Log(r.ratio())
		if r.ratio() < 1 {
			slower++
		}
	}
	return fmt.Sprintf("Geometric mean %.2f× over %d cases; %d are slower than the peer, and the lowest is %.2f×.",
		math.Exp(logs/float64(len(sorted))), len(sorted), slower, sorted[0].ratio())
}

func duration(seconds float64) string {
	switch {
	case seconds == 0:
		return ""
	case seconds < 1e-3:
		return digits(seconds*1e6, 3) + " µs"
	}
	return digits(seconds*1e3, 3) + " ms"
}

func times(ratio float64) string {
	if math.IsInf(ratio, 0) {
		return ""
	}
	return digits(ratio, 2) + "×"
}

// digits writes a number to so many significant digits, or as a whole number if that has more.
func digits(v float64, n int) string {
	return strconv.FormatFloat(v, 'f', max(n-1-int(math.Floor(math.Log10(v))), 0), 64)
}

// publish replaces what stands between a page's two marks.
func publish(path, markdown string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	at := regexp.MustCompile(`(?s)<!-- results -->\n(.*)<!-- end of results -->`).FindSubmatchIndex(page)
	if at == nil {
		return fmt.Errorf("%s has no place marked for results", path)
	}
	return os.WriteFile(path, slices.Concat(page[:at[2]], []byte(markdown), page[at[3]:]), 0o600)
}
