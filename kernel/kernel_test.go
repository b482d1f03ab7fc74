package kernel

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/internal/zmtptest"
	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
)

func TestQuestions(t *testing.T) {
	c := start(t)
	for _, test := range []struct {
		name string
		body object
		want string
	}{
		{"kernel_info", nil, `{"status": "ok", "protocol_version": "5.5", "implementation_version": "v1", "supported_features": []}`},
		{"comm_info", nil, `{"status": "ok", "comms": {}}`},
		{"complete", object{"code": "𝒳é a𝒴 z", "cursor_pos": 5}, `{"matches": ["a𝒴a𝒴"], "cursor_start": 3, "cursor_end": 5, "metadata":
			{"_jupyter_types_experimental": [{"text": "a𝒴a𝒴", "type": "function", "signature": "()", "start": 3, "end": 5}]}}`},
		{"complete", object{"code": "é ", "cursor_pos": 99}, `{"matches": [], "cursor_start": 2, "cursor_end": 2}`},
		{"inspect", object{"code": "𝒳yz", "cursor_pos": 2}, `{"found": true, "data": {"text/plain": "𝒳y"}, "metadata": {}}`},
		{"inspect", object{"code": "x", "cursor_pos": -1}, `{"status": "ok", "found": false, "data": {}}`},
		{"inspect", object{"code": "xy"}, `{"data": {"text/plain": "xy"}}`},
		{"is_complete", object{"code": "incomplete"}, `{"status": "incomplete", "indent": "    "}`},
		{"is_complete", object{"code": "invalid"}, `{"status": "invalid"}`},
		{"execute", object{"code": 7}, `{"status": "error", "ename": "bad request"}`},
		{"create_subshell", nil, `{"status": "error", "evalue": "create_subshell_request is not supported on this channel"}`},
	} {
		reply, _ := c.ask(test.name+"_request", test.body)
		reply.is(t, test.name+"_reply", test.want)
	}
}

func TestACommIsClosedAtOnce(t *testing.T) {
	c := start(t)
	c.published(c.send(c.shell, "comm_open", object{"comm_id": "7", "target_name": "x"}))[0].is(t, "comm_close", `{"comm_id": "7"}`)
	c.shell.Sync()
}

func TestHistory(t *testing.T) {
	c := start(t)
	for _, code := range []string{"value a", "out [b]\nout c", "value a", `out \*`} {
		c.execute(code)
	}
	for _, test := range []struct {
		query object
		want  string
	}{
		{object{"hist_access_type": "tail", "n": 2, "output": true}, `[[1, 3, ["value a", "a"]], [1, 4, ["out \\*", null]]]`},
		{object{"hist_access_type": "tail", "n": 0}, `[]`},
		{object{"hist_access_type": "range", "start": 3, "stop": 4}, `[[1, 3, "value a"]]`},
		{object{"hist_access_type": "range", "session": -1}, `[]`},
		{object{"hist_access_type": "search", "pattern": "v?lue*"}, `[[1, 1, "value a"], [1, 3, "value a"]]`},
		{object{"hist_access_type": "search", "pattern": "value*", "unique": true}, `[[1, 3, "value a"]]`},
		{object{"hist_access_type": "search", "pattern": "*[b]*c"}, `[[1, 2, "out [b]\nout c"]]`},
		{object{"hist_access_type": "search", "pattern": `*\?`}, `[[1, 4, "out \\*"]]`},
	} {
		reply, _ := c.ask("history_request", test.query)
		reply.is(t, "history_reply", `{"history": `+test.want+`}`)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	var h history
	for count := range maxHistoryCells + 5 {
		h.add(count, "x", content.Bundle{})
	}
	if len(h.entries) != maxHistoryCells || h.entries[0].count != 5 {
		t.Errorf("kept %d cells from number %d", len(h.entries), h.entries[0].count)
	}
	h.add(0, strings.Repeat("x", maxHistoryBytes), content.Bundle{})
	if len(h.entries) != 1 {
		t.Errorf("kept %d cells beside one that fills the history", len(h.entries)-1)
	}
}

func TestOnlyFreshSignedMessagesRun(t *testing.T) {
	c := start(t)
	genuine := signed(testKey, "1", "execute_request", `{"code": "value 1"}`)
	c.shell.Send(genuine...)
	c.receive(c.shell)
	reflected := c.await("execute_input").frames

	tampered, unsigned := signed(testKey, "2", "execute_request", `{"code": "value 2"}`), signed(testKey, "3", "execute_request", `{"code": "value 3"}`)
	tampered[5], unsigned[1] = `{"code": "value 4"}`, ""
	for _, frames := range [][]string{
		genuine, reflected, tampered, unsigned, genuine[:5], genuine[1:],
		signed("wrong", "5", "execute_request", `{"code": "value 5"}`),
		signed("wrong", "6", "shutdown_request", `{}`),
	} {
		c.shell.Send(frames...)
		c.control.Send(frames...)
	}
	c.control.Sync()
	c.execute("value 7") // it fails if any of those had an answer
	if got := c.session.Cells(); len(got) != 2 {
		t.Errorf("ran %v", got)
	}
}

func TestAReplyFollowsAClientThatReconnected(t *testing.T) {
	c := start(t)
	c.send(c.shell, "execute_request", object{"code": "block"})
	c.await("execute_input")
	c.shell.Put("\xff\x00") // ends the connection, and lets the test see when the kernel knows
	c.shell.AwaitClose()
	again := c.dial(c.connection.ShellPort, "DEALER", "me")
	c.send(c.control, "interrupt_request", nil)
	c.receive(again).is(t, "execute_reply", `{"ename": "interrupted"}`)
}

func TestAReplyReachesAClientWhoseOldConnectionStillSeemsOpen(t *testing.T) {
	c := start(t)
	c.send(c.shell, "execute_request", object{"code": "block"})
	c.await("execute_input")
	again, stranger := c.dial(c.connection.ShellPort, "DEALER", "me"), c.dial(c.connection.ShellPort, "DEALER", "other")
	c.send(c.control, "interrupt_request", nil)
	for _, conn := range []*zmtptest.Conn{again, c.shell} {
		c.receive(conn).is(t, "execute_reply", `{"ename": "interrupted"}`)
	}
	c.send(again, "kernel_info_request", nil)
	c.receive(again).is(t, "kernel_info_reply", `{"status": "ok"}`)
	c.shell.Sync() // each fails if it was sent more
	stranger.Sync()
}

func TestShutdownEndsARunningCell(t *testing.T) {
	for _, restart := range []bool{false, true} {
		c := start(t)
		c.send(c.shell, "execute_request", object{"code": "block"})
		c.await("execute_input")
		c.send(c.control, "shutdown_request", object{"restart": restart})
		c.receive(c.control).is(t, "shutdown_reply", fmt.Sprintf(`{"status": "ok", "restart": %t}`, restart))
		<-c.served
	}
}
