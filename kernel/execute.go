package kernel

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/repl"
)

// execution is the content of an execute_request. The options that default to true are pointers.
type execution struct {
	Code            string            `json:"code"`
	Silent          bool              `json:"silent"`
	StoreHistory    *bool             `json:"store_history"`
	StopOnError     *bool             `json:"stop_on_error"`
	AllowStdin      bool              `json:"allow_stdin"`
	UserExpressions map[string]string `json:"user_expressions"`
}

// on reports an option that defaults to true, and that a silent execution turns off.
func (e execution) on(option *bool) bool { return !e.Silent && (option == nil || *option) }

// asksForHelp reports whether the cell is "?name", whose answer belongs in the front end's pager.
func (e execution) asksForHelp() bool {
	code := strings.TrimSpace(e.Code)
	return strings.HasPrefix(code, "?") && !strings.Contains(code, "\n")
}

func (k *Kernel) execute(ctx context.Context, r *request, e execution) object {
	if k.queue.aborted() {
		return object{"status": "aborted"} // with a count, JupyterLab would number the cell as if it had run
	}
	cell := repl.Cell{Code: e.Code, Name: "input", Silent: !e.on(e.StoreHistory), Medium: content.Medium()}
	if !cell.Silent {
		k.count++
		cell.Name = content.CellName(k.count)
	}
	if !e.Silent {
		k.shown = r.header
		k.publish(r.header, "execute_input", object{"code": e.Code, "execution_count": k.count})
	}
	out := k.newOutput()
	out.muted, out.paging = e.Silent, e.asksForHelp()
	if e.AllowStdin {
		out.asker = r
	}
	failure := k.run(ctx, cell, out)
	if !cell.Silent {
		k.history.add(k.count, e.Code, out.result)
	}

	if failure == nil {
		return object{"status": "ok", "execution_count": k.count, "payload": out.pages, "user_expressions": k.evaluate(ctx, e.UserExpressions)}
	}
	if e.on(e.StopOnError) {
		k.queue.abortBatch(k.alive)
	}
	if !e.Silent {
		k.publish(r.header, "error", content.NewError(failure))
	}
	reply := errorReply(failure)
	reply["execution_count"] = k.count
	return reply
}

// run returns once everything that the cell showed has been published.
func (k *Kernel) run(ctx context.Context, cell repl.Cell, out *output) *repl.Failure {
	defer out.finish()
	if strings.TrimSpace(cell.Code) == "" { // how clients ask for the execution count
		return nil
	}
	return k.session.Execute(ctx, cell, out)
}

// evaluate gives each user expression's value, or its own error.
func (k *Kernel) evaluate(ctx context.Context, expressions map[string]string) object {
	values := object{}
	for _, name := range slices.Sorted(maps.Keys(expressions)) {
		out := k.newOutput()
		out.muted = true
		if failure := k.run(ctx, repl.Cell{Code: expressions[name], Name: "expression", Silent: true, Medium: content.Medium()}, out); failure != nil {
			values[name] = errorReply(failure)
		} else {
			values[name] = object{"status": "ok", "data": out.result.Data, "metadata": out.result.Metadata}
		}
	}
	return values
}
