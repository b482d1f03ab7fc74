package kernel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/zmtptest"
)

func TestOutputKeepsItsOrder(t *testing.T) {
	c := start(t)
	reply, out := c.execute("out a\nerr b\nshow c\nupdate d\nclear wait\nvalue e")
	reply.is(t, "execute_reply", `{"status": "ok", "execution_count": 1, "payload": [], "user_expressions": {}}`)
	for i, want := range [][2]string{
		{"execute_input", `{"execution_count": 1}`},
		{"stream", `{"name": "stdout", "text": "a\n"}`},
		{"stream", `{"name": "stderr", "text": "b\n"}`},
		{"display_data", `{"data": {"text/plain": "c"}, "metadata": {}, "transient": {"display_id": "id"}}`},
		{"update_display_data", `{"data": {"text/plain": "d"}, "transient": {"display_id": "id"}}`},
		{"clear_output", `{"wait": true}`},
		{"execute_result", `{"data": {"text/plain": "e"}, "metadata": {}, "execution_count": 1}`},
	} {
		out[i].is(t, want[0], want[1])
	}
}

func TestSilentAndUnstoredExecutions(t *testing.T) {
	c := start(t)
	c.execute("value 1")
	reply, out := c.ask("execute_request", object{"code": "out a\nvalue b\nfail c", "silent": true, "store_history": true})
	reply.is(t, "execute_reply", `{"status": "error", "execution_count": 1}`)
	if len(out) != 0 {
		t.Errorf("a silent execution published %s", kinds(out))
	}
	reply, out = c.ask("execute_request", object{"code": "value 2", "store_history": false})
	reply.is(t, "execute_reply", `{"status": "ok", "execution_count": 1}`)
	out[1].is(t, "execute_result", `{"data": {"text/plain": "2"}}`)
	reply, _ = c.ask("history_request", object{"hist_access_type": "tail", "n": 9})
	reply.is(t, "history_reply", `{"history": [[1, 1, "value 1"]]}`)
}

func TestLateOutputSurvivesASilentExecution(t *testing.T) {
	c := start(t)
	visible, _ := c.execute("value 1")
	c.ask("execute_request", object{"code": "out hidden", "silent": true})
	c.session.PrintLate("late")
	late := c.await("stream")
	late.is(t, "stream", `{"text": "late"}`)
	if late.parent != visible.parent {
		t.Error("late output is not under the last visible cell")
	}
}

func TestUserExpressions(t *testing.T) {
	reply, out := start(t).ask("execute_request", object{"code": "", "user_expressions": object{"a": "fail no", "b": "out x\nvalue 7"}})
	reply.is(t, "execute_reply", `{"status": "ok", "user_expressions": {
		"a": {"status": "error", "ename": "panic", "evalue": "expression: no", "traceback": ["expression: no", "detail"]},
		"b": {"status": "ok", "data": {"text/plain": "7"}, "metadata": {}}}}`)
	if got := kinds(out); got != "execute_input" {
		t.Errorf("published %s", got)
	}
}

func TestHelpGoesToThePager(t *testing.T) {
	reply, out := start(t).execute("? doc")
	reply.is(t, "execute_reply", `{"payload": [{"source": "page", "start": 0, "data": {"text/plain": "doc"}}]}`)
	if got := kinds(out); got != "execute_input" {
		t.Errorf("published %s", got)
	}
}

func TestAnErrorAbortsTheQueuedCells(t *testing.T) {
	for _, test := range []struct {
		stop   bool
		status string
		ran    int
	}{{true, "aborted", 2}, {false, "ok", 3}} {
		t.Run(test.status, func(t *testing.T) {
			c := start(t)
			failing := c.send(c.shell, "execute_request", object{"code": "block", "stop_on_error": test.stop})
			c.send(c.shell, "execute_request", object{"code": "value 1"})
			c.send(c.shell, "kernel_info_request", nil)
			c.shell.Sync()
			c.await("execute_input")
			c.send(c.control, "interrupt_request", nil)
			c.receive(c.control).is(t, "interrupt_reply", `{"status": "ok"}`)
			c.receive(c.shell).is(t, "execute_reply", `{"status": "error", "ename": "interrupted", "execution_count": 1}`)
			if c.await("error").parent != failing {
				t.Error("the error is under another cell")
			}
			c.receive(c.shell).is(t, "execute_reply", fmt.Sprintf(`{"status": %q}`, test.status))
			c.receive(c.shell).is(t, "kernel_info_reply", `{"status": "ok"}`)
			reply, _ := c.execute("value 2")
			reply.is(t, "execute_reply", `{"status": "ok"}`)
			if got := len(c.session.Cells()); got != test.ran {
				t.Errorf("%d cells ran, want %d", got, test.ran)
			}
		})
	}
}

func TestAnInterruptWhileIdleIsForgotten(t *testing.T) {
	c := start(t)
	for range 2 {
		c.send(c.control, "interrupt_request", nil)
		c.receive(c.control)
		reply, _ := c.execute("value 1")
		reply.is(t, "execute_reply", `{"status": "ok"}`)
	}
}

func TestAnInterruptReachesACellThatHasYetToStart(t *testing.T) {
	c := start(t)
	c.session.Completing.Lock()
	c.send(c.shell, "complete_request", object{"code": "a", "cursor_pos": 1})
	c.send(c.shell, "execute_request", object{"code": "block", "stop_on_error": false})
	c.send(c.shell, "execute_request", object{"code": "value 1"})
	c.shell.Sync()
	c.send(c.control, "interrupt_request", nil)
	c.receive(c.control)
	c.session.Completing.Unlock()
	c.receive(c.shell).is(t, "complete_reply", `{"status": "ok"}`)
	c.receive(c.shell).is(t, "execute_reply", `{"ename": "interrupted"}`)
	c.receive(c.shell).is(t, "execute_reply", `{"status": "ok"}`)
}

func TestInput(t *testing.T) {
	c := start(t)
	stranger := c.dial(c.connection.StdinPort, "DEALER", "another client")
	for value, want := range map[string]string{"héllo": `"héllo" <nil>`, "\x04": `"" EOF`} {
		c.send(c.stdin, "input_reply", object{"value": "too early"})
		c.stdin.Sync()
		id := c.send(c.shell, "execute_request", object{"code": "ask password", "allow_stdin": true})
		c.receive(c.stdin).is(t, "input_request", `{"prompt": "password", "password": true}`)
		c.send(stranger, "input_reply", object{"value": "not asked"})
		stranger.Sync()
		c.send(c.stdin, "input_reply", object{"value": value})
		c.receive(c.shell)
		c.published(id)[1].is(t, "stream", fmt.Sprintf(`{"text": %q}`, want))
	}
	_, out := c.ask("execute_request", object{"code": "ask x", "allow_stdin": false})
	out[1].is(t, "stream", `{"text": "\"\" EOF"}`)
}

func TestAPromptWaitsForStdinToConnectAndCanBeInterrupted(t *testing.T) {
	c := start(t)
	shell := c.dial(c.connection.ShellPort, "DEALER", "slow")
	c.send(shell, "execute_request", object{"code": "out first\nask name", "allow_stdin": true})
	c.await("stream")
	stdin := zmtptest.Open(t, c.address(c.connection.StdinPort), "DEALER", "slow")
	c.receive(stdin).is(t, "input_request", `{"prompt": "name", "password": false}`)
	c.send(c.control, "interrupt_request", nil)
	c.receive(shell).is(t, "execute_reply", `{"ename": "interrupted"}`)
}

func TestBusyLoopsMakeFewMessagesAndLoseNoText(t *testing.T) {
	const rounds = 5000
	c := start(t)
	_, out := c.execute(strings.Repeat("out a\nerr b\n", rounds) + "value last")
	if len(out) > rounds/5 {
		t.Errorf("%d rounds made %d messages", rounds, len(out))
	}
	text := map[any]string{}
	for _, a := range out {
		if a.kind == "stream" {
			text[a.body["name"]] += a.body["text"].(string)
		}
	}
	if text["stdout"] != strings.Repeat("a\n", rounds) || text["stderr"] != strings.Repeat("b\n", rounds) {
		t.Errorf("got %d bytes of stdout and %d of stderr", len(text["stdout"]), len(text["stderr"]))
	}
	out[len(out)-1].is(t, "execute_result", `{"data": {"text/plain": "last"}}`)
}
