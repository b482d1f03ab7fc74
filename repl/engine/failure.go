package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/fault"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/host"
	"github.com/tensorrepl/tensorrepl/repl/source"
)

// refusal describes the first few reasons for refusing a cell.
func (e *Engine) refusal(problems []*source.Error) *repl.Failure {
	const shown = 5
	var lines []string
	for i, problem := range problems[:min(len(problems), shown)] {
		lines = append(lines, located(problem.Place, problem.Message, true)...)
		if i == 0 && e.options.Hints != nil && problem.Place.Cell != nil && !strings.HasPrefix(problem.Message, "syntax error") {
			lines = append(lines, e.options.Hints(problem.Place.Cell.Code, problem.Place.Offset)...)
		}
	}
	if more := len(problems) - shown; more > 0 {
		lines = append(lines, "and "+fault.Count(more, "more error"))
	}
	return &repl.Failure{Kind: repl.Refused, Message: lines[0], Detail: lines[1:]}
}

// located returns a message's first line after its place, then the source line, then the message's other lines.
func located(place source.Place, message string, caret bool) []string {
	lines := strings.Split(strings.ReplaceAll(message, "\n\t", "\n"), "\n")
	if place.Cell == nil {
		return lines
	}
	lines[0] = place.String() + ": " + lines[0]
	excerpt := place.Excerpt()
	if !caret {
		excerpt = excerpt[:1]
	}
	return slices.Insert(lines, 1, excerpt...)
}

// describe words what ended a goroutine, with the user's own calls.
func (e *Engine) describe(ctx context.Context, f *host.Fault) *repl.Failure {
	frames := f.Stack.Frames
	for i := range frames {
		frames[i].Place = frames[i].Place.StartOfCall()
	}
	var innermost host.Site
	if len(frames) > 0 {
		innermost = frames[0].Site
	}
	kind, message, status := "", "", 0
	switch f.Kind {
	case host.Interrupted:
		kind, message = repl.Interrupted, "interrupted"
	case host.Exited:
		kind, message, status = repl.Exit, fmt.Sprint("exit status ", f.Value), f.Value.(int)
	case host.Overflowed:
		if kind, message = "stack overflow", "stack overflow"; f.Stack.Depth > 0 { // uncounted if compiled code started the goroutine
			message += fmt.Sprintf(" after %d nested calls", f.Stack.Depth)
		}
	case host.Outdated:
		kind, message = "error", fmt.Sprint(f.Value)
	case host.Panicked:
		kind, message = e.describePanic(ctx, f.Value)
	}
	lines := append(located(innermost.Place, message, !innermost.Unchecked), f.Compiled...)
	if len(frames) > 0 && frames[0].Function != "" {
		lines = append(lines, callStack(f.Stack)...)
	}
	if f.InGoroutine {
		lines = append(lines, "  in a goroutine")
	}
	return &repl.Failure{Kind: kind, Message: lines[0], Detail: lines[1:], ExitCode: status}
}

func (e *Engine) describePanic(ctx context.Context, value any) (kind, message string) {
	if misuse, ok := value.(*fault.Error); ok {
		return "error", misuse.Error()
	}
	// The value's Error or String method is a user's, and may never return.
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	text := make(chan string, 1)
	if e.runtime.Run(ctx, func() { text <- fmt.Sprint(host.Printable(value)...) }) != nil {
		return "panic", fmt.Sprintf("panic: a %T", value)
	}
	return "panic", "panic: " + <-text
}

// callStack lists the calls, innermost first. Each place in a recursion is shown once.
func callStack(stack host.Stack) (lines []string) {
	const shown = 20
	frames, hidden := stack.Frames, 0
	for i, frame := range frames {
		last := i == len(frames)-1
		if !last && (slices.Contains(frames[:i], frame) || len(lines) >= shown) {
			hidden++
			continue
		}
		if last {
			hidden += stack.Depth - len(frames)
		}
		if hidden > 0 {
			lines, hidden = append(lines, "  … "+fault.Count(hidden, "more call")), 0
		}
		line := "  at " + frame.Place.String()
		if frame.Function != "" {
			line += " in " + frame.Function
		}
		if i > 0 {
			line += ": " + strings.TrimSpace(frame.Place.Excerpt()[0])
		}
		lines = append(lines, line)
	}
	return lines
}
