package soak_test

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/tensorrepl/tensorrepl/internal/zmtptest"
	"github.com/tensorrepl/tensorrepl/kernel"
	"github.com/tensorrepl/tensorrepl/tests/internal/binary"
)

const key = "secret"

// The ports of an ipc connection only number its sockets.
const (
	shellPort = 1 + iota
	controlPort
	stdinPort
	iopubPort
	heartbeatPort
)

type object = map[string]any

// client is a Jupyter front end, and the kernel that it started.
type client struct {
	t                     *testing.T
	kernel                *exec.Cmd
	logs                  strings.Builder
	last                  string // request on the shell
	prefix                string // of the sockets' paths
	shell, control, iopub *zmtptest.Conn
}

func launch(t *testing.T) *client {
	dir, err := os.MkdirTemp("", "k") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	c := &client{t: t, prefix: filepath.Join(dir, "s"), kernel: exec.Command(binary.Path(t), "kernel", "connection.json")}
	connection, _ := json.Marshal(kernel.Connection{
		Transport: "ipc", IP: c.prefix, Key: new(key),
		ShellPort: shellPort, ControlPort: controlPort, StdinPort: stdinPort, IOPubPort: iopubPort, HeartbeatPort: heartbeatPort,
	})
	if err := os.WriteFile(filepath.Join(dir, "connection.json"), connection, 0o600); err != nil {
		t.Fatal(err)
	}
	c.kernel.Dir, c.kernel.Stderr = dir, &c.logs
	if err := c.kernel.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if stacks := c.quit(); t.Failed() {
			t.Logf("the last request was %s\n%s", c.last, stacks)
		}
	})
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
		if conn, err := net.DialUnix("unix", nil, c.address(heartbeatPort)); err == nil { // the last to open
			conn.Close()
			break
		}
	}
	c.connect()
	return c
}

// quit ends the front process, and returns its last words, which list its goroutines.
func (c *client) quit() string {
	_ = c.kernel.Process.Signal(syscall.SIGQUIT)
	_ = c.kernel.Wait()
	return c.logs.String()
}

func (c *client) address(port int) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprint(c.prefix, "-", port)}
}

func (c *client) connect() {
	c.shell = zmtptest.Dial(c.t, c.address(shellPort), "DEALER", "me")
	c.control = zmtptest.Dial(c.t, c.address(controlPort), "DEALER", "me")
	c.iopub = zmtptest.Dial(c.t, c.address(iopubPort), "SUB", "")
	c.iopub.Send("\x01")
	c.receive(c.iopub) // the welcome, after which nothing is missed
}

// reconnect hangs up without a word and comes back, as a browser's reload makes the server do.
func (c *client) reconnect() {
	for _, conn := range []*zmtptest.Conn{c.shell, c.control, c.iopub} {
		conn.Close()
	}
	c.connect()
}

// send returns the message's id.
func (c *client) send(on *zmtptest.Conn, kind string, body object) string {
	id := rand.Text()
	content, _ := json.Marshal(body)
	if on == c.shell {
		c.last = kind + string(content)
	}
	parts := []string{fmt.Sprintf(`{"msg_id": %q, "msg_type": %q, "session": "client"}`, id, kind), "{}", "{}", string(content)}
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(strings.Join(parts, "")))
	_ = on.SetDeadline(time.Now().Add(patience))
	on.Send(append([]string{"<IDS|MSG>", hex.EncodeToString(mac.Sum(nil))}, parts...)...)
	return id
}

type message struct {
	kind, parent string
	body         object
}

func (c *client) receive(on *zmtptest.Conn) (m message) {
	_ = on.SetDeadline(time.Now().Add(patience))
	frames := on.Receive()
	var own, parent struct {
		ID   string `json:"msg_id"`
		Kind string `json:"msg_type"`
	}
	for i, into := range []any{&own, &parent, new(object), &m.body} {
		if err := json.Unmarshal([]byte(frames[len(frames)-4+i]), into); err != nil {
			c.t.Fatal(err)
		}
	}
	m.kind, m.parent = own.Kind, parent.ID
	return m
}

// reply returns the next message, which must answer a request.
func (c *client) reply(on *zmtptest.Conn, id string) object {
	m := c.receive(on)
	if m.parent != id {
		c.t.Fatalf("got the reply to another request: %v", m)
	}
	return m.body
}

// shown returns what a request publishes, up to its idle status or else to the first text that holds until.
func (c *client) shown(id, until string) (text string) {
	for until == "" || !strings.Contains(text, until) {
		switch m := c.receive(c.iopub); {
		case m.parent != id && m.kind != "status":
			c.t.Fatalf("got output of another request: %v", m)
		case m.parent != id, m.kind == "execute_input":
		case m.body["execution_state"] == "idle":
			return text
		case m.kind == "stream":
			text += m.body["text"].(string)
		case m.kind != "status":
			text += fmt.Sprint(m.body["data"], m.body["evalue"])
		}
	}
	return text
}

func (c *client) execute(code string) string {
	return c.send(c.shell, "execute_request", object{"code": code, "stop_on_error": false})
}

// run returns what a cell that must succeed shows.
func (c *client) run(code string) string {
	id := c.execute(code)
	if reply := c.reply(c.shell, id); reply["status"] != "ok" {
		c.t.Fatalf("%s\ngave %v", code, reply)
	}
	return c.shown(id, "")
}
