package kernel

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/tensorrepl/tensorrepl/internal/zmtptest"
	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/kernel/internal/sessiontest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const testKey = "secret"

// client is a front end, connected to a kernel of its own.
type client struct {
	t                            *testing.T
	connection                   Connection
	session                      *sessiontest.Session
	served                       chan struct{}
	shell, control, stdin, iopub *zmtptest.Conn
}

func ipcConnection(t testing.TB) Connection {
	t.Helper()
	dir, err := os.MkdirTemp("", "k") // a socket's path must be short
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return Connection{Transport: "ipc", IP: filepath.Join(dir, "s"), ShellPort: 1, ControlPort: 2, StdinPort: 3, IOPubPort: 4, HeartbeatPort: 5, Key: new(testKey)}
}

func start(t *testing.T) *client {
	t.Helper()
	c := &client{t: t, connection: ipcConnection(t), session: &sessiontest.Session{}, served: make(chan struct{})}
	k, err := Listen(c.connection, "v1", io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(c.served)
		defer k.Close()
		k.Serve(t.Context(), c.session)
	}()
	t.Cleanup(func() { <-c.served })
	c.shell, c.control, c.stdin = c.dial(1, "DEALER", "me"), c.dial(2, "DEALER", "me"), c.dial(3, "DEALER", "me")
	c.iopub = c.dial(4, "SUB", "")
	c.iopub.Send("\x01")
	c.receive(c.iopub).is(t, "iopub_welcome", `{"subscription": ""}`)
	return c
}

func (c *client) dial(port int, socketType, identity string) *zmtptest.Conn {
	c.t.Helper()
	return zmtptest.Dial(c.t, c.address(port), socketType, identity)
}

func (c *client) address(port int) net.Addr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("%s-%d", c.connection.IP, port)}
}

func signature(key string, parts []string) string {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(strings.Join(parts, "")))
	return hex.EncodeToString(mac.Sum(nil))
}

func signed(key, id, kind, body string) []string {
	parts := []string{fmt.Sprintf(`{"msg_id": %q, "msg_type": %q, "session": "client"}`, id, kind), "{}", "{}", body}
	return append([]string{delimiter, signature(key, parts)}, parts...)
}

// send returns the message's id.
func (c *client) send(on *zmtptest.Conn, kind string, body object) string {
	c.t.Helper()
	id := rand.Text()
	on.Send(signed(testKey, id, kind, string(content.MustMarshal(body)))...)
	return id
}

// answer is a message from the kernel.
type answer struct {
	kind, parent string
	body         object
	frames       []string // from the delimiter on
}

func (c *client) receive(on *zmtptest.Conn) answer {
	c.t.Helper()
	frames := on.Receive()
	a := answer{frames: frames[len(frames)-2-signedParts:]}
	var own, parent header
	for i, into := range []any{&own, &parent, new(object), &a.body} {
		if err := json.Unmarshal([]byte(a.frames[2+i]), into); err != nil {
			c.t.Fatal(err)
		}
	}
	if a.frames[0] != delimiter || a.frames[1] != signature(testKey, a.frames[2:]) {
		c.t.Fatalf("badly signed: %q", frames)
	}
	a.kind, a.parent = own.Type, parent.ID
	return a
}

// is checks the kind, and those fields of the content that want names.
func (a answer) is(t *testing.T, kind, want string) {
	t.Helper()
	var fields object
	if err := json.Unmarshal([]byte(want), &fields); err != nil || a.kind != kind {
		t.Fatalf("got %s %v, want %s %s (%v)", a.kind, a.body, kind, want, err)
	}
	for name, value := range fields {
		if got, ok := a.body[name]; !ok || !reflect.DeepEqual(got, value) {
			t.Errorf("%s: %s is %#v, want %#v", kind, name, got, value)
		}
	}
}

// published returns the messages between a request's busy and idle statuses.
func (c *client) published(id string) (between []answer) {
	c.t.Helper()
	for busy := false; ; {
		switch a := c.receive(c.iopub); {
		case a.parent != id:
		case !busy:
			a.is(c.t, "status", `{"execution_state": "busy"}`)
			busy = true
		case a.kind == "status":
			a.is(c.t, "status", `{"execution_state": "idle"}`)
			return between
		default:
			between = append(between, a)
		}
	}
}

// ask makes one request on the shell, and returns its reply and what it published.
func (c *client) ask(kind string, body object) (answer, []answer) {
	c.t.Helper()
	id := c.send(c.shell, kind, body)
	reply := c.receive(c.shell)
	if reply.parent != id {
		c.t.Fatalf("the reply to %s answers another request: %v", kind, reply)
	}
	return reply, c.published(id)
}

func (c *client) execute(code string) (answer, []answer) {
	c.t.Helper()
	return c.ask("execute_request", object{"code": code})
}

// await skips what is published until a message of a kind.
func (c *client) await(kind string) answer {
	c.t.Helper()
	for {
		if a := c.receive(c.iopub); a.kind == kind {
			return a
		}
	}
}

func kinds(answers []answer) string {
	var names []string
	for _, a := range answers {
		names = append(names, a.kind)
	}
	return strings.Join(names, " ")
}
