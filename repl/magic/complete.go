package magic

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/repl"
)

const maxPaths = 1000

// Complete completes a command's name or argument at a cursor within the part's text.
// It reports false where the cursor is in Go.
func (p Part) Complete(cursor int) (repl.Completions, bool) {
	if p.InGo(cursor) {
		return repl.Completions{}, false
	}
	before := strings.TrimLeftFunc(p.Text[:cursor], unicode.IsSpace)
	typed := before[strings.LastIndexAny(before, " \t\n")+1:]
	command, _ := find(p.Name)
	var candidates []repl.Candidate
	switch {
	case strings.HasPrefix(before, "%") && typed == before:
		candidates = completeName(typed)
	case p.Sigil == "!" || p.Sigil == "$":
		typed = strings.TrimLeft(typed, `!$<>"'`)
		candidates = CompletePath(typed)
	case strings.Contains(before, "\n") || typed == before:
	case command.shape == path || command.shape == body:
		argument := call{Part: Part{Argument: strings.TrimLeft(before[len(p.Sigil+p.Name):], " \t")}}
		_ = argument.flag("-f") || argument.flag("-a")
		typed = strings.TrimLeft(argument.Argument, `"'`)
		for _, candidate := range CompletePath(typed) {
			if p.Name != "cd" || candidate.Kind == "folder" {
				candidates = append(candidates, candidate)
			}
		}
	case p.Name == "device":
		candidates = offer(candidates, typed, repl.Candidate{Text: "gpu", Kind: "device", Signature: "the best one present"})
		for _, d := range devices.List() {
			candidates = offer(candidates, typed, repl.Candidate{Text: d.Name(), Kind: "device", Signature: d.Model()})
		}
	case p.Name == "env":
		for _, entry := range os.Environ() {
			name, _, _ := strings.Cut(entry, "=")
			candidates = offer(candidates, typed, repl.Candidate{Text: name, Kind: "variable"})
		}
	}
	return repl.Completions{Start: cursor - len(typed), End: cursor, Candidates: candidates}, true
}

func offer(candidates []repl.Candidate, typed string, candidate repl.Candidate) []repl.Candidate {
	if strings.HasPrefix(candidate.Text, typed) && printable(candidate.Text) == candidate.Text {
		return append(candidates, candidate)
	}
	return candidates
}

func completeName(typed string) (candidates []repl.Candidate) {
	for _, c := range commands() {
		candidate := repl.Candidate{Text: c.spelling(), Kind: "magic", Signature: c.arguments}
		if c.shape == statement && strings.HasPrefix(typed, "%%") {
			candidate.Text = "%" + candidate.Text
		}
		if c.summary != "" && strings.HasPrefix(c.name, strings.TrimLeft(typed, "%")) {
			candidates = offer(candidates, typed[:min(len(typed), strings.Count(typed, "%"))], candidate)
		}
	}
	return candidates
}

// CompletePath returns the paths that start with typed. Hidden files are offered only after a dot.
func CompletePath(typed string) (candidates []repl.Candidate) {
	dir, base := filepath.Split(typed)
	entries, _ := os.ReadDir(expand(dir + ".")) // a folder that cannot be read has nothing to offer
	for _, entry := range entries {
		if name := entry.Name(); !strings.HasPrefix(name, base) || base == "" && name[0] == '.' {
			continue
		}
		candidate := repl.Candidate{Text: dir + entry.Name(), Kind: "file"}
		if info, err := os.Stat(expand(candidate.Text)); err == nil && info.IsDir() {
			candidate = repl.Candidate{Text: candidate.Text + "/", Kind: "folder"}
		}
		if candidates = offer(candidates, typed, candidate); len(candidates) == maxPaths {
			break
		}
	}
	return candidates
}
