// Package kernel serves a [repl.Session] to Jupyter's front ends, in version 5.5 of their protocol.
//
// Each connection's goroutine checks signatures. Shell requests then wait in one queue and are answered
// in order; control requests are answered at once, so an interrupt never waits for a cell.
//
// It is not for other programs to import: its names may change in any release.
package kernel

import (
	"context"
	"io"
	"log"
	"sync"
	"unicode/utf8"

	"github.com/tensorrepl/tensorrepl/kernel/zmtp"
	"github.com/tensorrepl/tensorrepl/repl"
)

// Kernel is a set of open sockets, and the state of the conversation on them.
type Kernel struct {
	version string
	log     *log.Logger
	codec   *codec

	shell, control, stdin *zmtp.Router
	iopub                 *zmtp.Publisher
	heartbeat             *zmtp.Echo

	alive  context.Context // ends at shutdown
	stop   context.CancelFunc
	queue  *queue
	prompt prompter

	// Used only by the goroutine in Serve.
	session repl.Session
	count   int
	history history
	shown   []byte // the header of the newest execution that was not silent
}

// Listen opens the sockets, so that clients can connect while the session starts. Faults of peers go to logs.
func Listen(c Connection, version string, logs io.Writer) (*Kernel, error) {
	codec, err := newCodec(c.SignatureScheme, *c.Key)
	if err != nil {
		return nil, err
	}
	listeners, err := c.listen(c.IOPubPort, c.ShellPort, c.StdinPort, c.ControlPort, c.HeartbeatPort)
	if err != nil {
		return nil, err
	}
	k := &Kernel{version: version, log: newLogger(logs), codec: codec, queue: newQueue()}
	k.alive, k.stop = context.WithCancel(context.Background())
	k.prompt.turn = make(chan struct{}, 1)
	k.iopub = zmtp.NewPublisher(listeners[0], k.log, k.welcome)
	k.shell = zmtp.NewRouter(listeners[1], k.log, k.verified(func(r *request) { k.queue.push(k.alive, r) }))
	k.stdin = zmtp.NewRouter(listeners[2], k.log, k.verified(k.prompt.deliver))
	k.control = zmtp.NewRouter(listeners[3], k.log, k.verified(func(r *request) { k.answer(r, k.controlReply) }))
	k.heartbeat = zmtp.NewEcho(listeners[4], k.log)
	return k, nil
}

// Serve answers requests until a client asks for shutdown or ctx ends. Either interrupts a running cell.
func (k *Kernel) Serve(ctx context.Context, session repl.Session) {
	defer context.AfterFunc(ctx, k.stop)()
	k.session = session
	for r := k.queue.pop(k.alive); r != nil; r = k.queue.pop(k.alive) {
		k.answer(r, k.shellReply)
	}
}

// Interrupt ends the cell that is running or next to run, if there is one.
func (k *Kernel) Interrupt() { k.queue.interrupt() }

// Close sends what is queued and closes the sockets.
func (k *Kernel) Close() {
	k.stop()
	var closing sync.WaitGroup
	for _, socket := range []interface{ Close() }{k.shell, k.control, k.stdin, k.iopub, k.heartbeat} {
		closing.Go(socket.Close)
	}
	closing.Wait()
}

// publish broadcasts on IOPub, with the kind as the topic.
func (k *Kernel) publish(parent []byte, kind string, body any) {
	k.iopub.Publish(k.codec.encode([][]byte{[]byte(kind)}, kind, parent, body))
}

func (k *Kernel) welcome(topic string) zmtp.Message {
	if !utf8.ValidString(topic) { // JSON could not name it
		return nil
	}
	return k.codec.encode([][]byte{[]byte(topic)}, "iopub_welcome", nil, object{"subscription": topic})
}
