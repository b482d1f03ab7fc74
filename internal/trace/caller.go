package trace

import (
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/callers"
)

// Site is the place of a call in a user's code. Only an interpreter knows its Column and Text.
type Site struct {
	File         string
	Line, Column int
	Text         string // the whole line
}

// frame is an interpreted function that is running.
type frame struct {
	at   *int
	site func(at int) Site
}

// EnterFrame tells the caller's recording, if it has one, that an interpreted function has started.
// The function keeps the number of its current site in *at.
func EnterFrame(at *int, site func(at int) Site) {
	if r := current(); r != nil {
		r.frames = append(r.frames, frame{at, site})
	}
}

// LeaveFrame undoes [EnterFrame].
func LeaveFrame(at *int) {
	if r := current(); r != nil && len(r.frames) > 0 && r.frames[len(r.frames)-1].at == at {
		r.frames = r.frames[:len(r.frames)-1]
	}
}

const module = "github.com/tensorrepl/tensorrepl/"

// caller returns the innermost place outside the library.
func (r *Recorder) caller() Site {
	for f := range callers.Frames(48) {
		inPackage := func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) }
		switch {
		case slices.ContainsFunc([]string{module + "ops.", module + "internal/", module + "visual."}, inPackage):
		case !inPackage("reflect.") && !inPackage(module+"repl/"):
			return Site{File: f.File, Line: f.Line}
		default:
			return r.interpreted()
		}
	}
	return Site{}
}

func (r *Recorder) interpreted() Site {
	for _, f := range slices.Backward(r.frames) {
		if *f.at != 0 {
			return f.site(*f.at)
		}
	}
	return Site{}
}
