// Package zmtptest is the connecting side of ZMTP, for tests. It is written from the specification
// and shares no code with the listening side.
package zmtptest

import (
	"encoding/binary"
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"
	"time"
)

// Flags of a frame.
const (
	More    = 1
	long    = 2
	Command = 4
)

// Greeting opens a ZMTP 3.0 connection with the NULL mechanism.
func Greeting() string {
	return "\xff\x00\x00\x00\x00\x00\x00\x00\x00\x7f\x03\x00NULL" + strings.Repeat("\x00", 48)
}

// Header starts a frame of any size.
func Header(flags byte, size uint64) string {
	return string(binary.BigEndian.AppendUint64([]byte{flags | long}, size))
}

// Frame is a whole frame.
func Frame(flags byte, body string) string { return Header(flags, uint64(len(body))) + body }

// Opening is all that a socket of a type sends before its first message.
func Opening(socketType, identity string) string {
	property := func(name, value string) string {
		return string(binary.BigEndian.AppendUint32(append([]byte{byte(len(name))}, name...), uint32(len(value)))) + value
	}
	return Greeting() + Frame(Command, "\x05READY"+property("Socket-Type", socketType)+property("Identity", identity))
}

// Conn is a connection that fails its test on any error, or after a long wait.
type Conn struct {
	net.Conn
	t testing.TB
}

// Raw connects and sends nothing.
func Raw(t testing.TB, address net.Addr) *Conn {
	t.Helper()
	conn, err := net.Dial(address.Network(), address.String())
	if err == nil {
		err = conn.SetDeadline(time.Now().Add(time.Minute))
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	return &Conn{conn, t}
}

// Open connects as a socket of a type.
func Open(t testing.TB, address net.Addr, socketType, identity string) *Conn {
	t.Helper()
	c := Raw(t, address)
	c.Put(Opening(socketType, identity))
	c.take(uint64(len(Greeting())))
	c.Receive() // READY
	return c
}

// Dial is Open, and waits until the other side knows the identity.
func Dial(t testing.TB, address net.Addr, socketType, identity string) *Conn {
	t.Helper()
	c := Open(t, address, socketType, identity)
	c.Sync()
	return c
}

// Sync returns once the other side has read all that was sent. Nothing else may be on its way back.
func (c *Conn) Sync() {
	c.t.Helper()
	c.Put(Frame(Command, "\x04PING\x00\x00sync"))
	if got := c.Receive(); got[0] != "\x04PONGsync" {
		c.t.Fatalf("got %.200q, want only a PONG", got)
	}
}

// Put sends bytes as they are.
func (c *Conn) Put(wire string) {
	c.t.Helper()
	if _, err := io.WriteString(c, wire); err != nil {
		c.t.Fatal(err)
	}
}

// Send sends one message.
func (c *Conn) Send(frames ...string) {
	c.t.Helper()
	var wire strings.Builder
	for _, frame := range frames[:len(frames)-1] {
		wire.WriteString(Frame(More, frame))
	}
	c.Put(wire.String() + Frame(0, frames[len(frames)-1]))
}

// Receive returns the next message or command.
func (c *Conn) Receive() (frames []string) {
	c.t.Helper()
	for {
		head := c.take(2)
		size := uint64(head[1])
		if head[0]&long != 0 {
			size = binary.BigEndian.Uint64(append(head[1:], c.take(7)...))
		}
		frames = append(frames, string(c.take(size)))
		if head[0]&More == 0 {
			return frames
		}
	}
}

// AwaitClose discards what arrives until the other side hangs up.
func (c *Conn) AwaitClose() {
	c.t.Helper()
	if _, err := io.Copy(io.Discard, c.Conn); errors.Is(err, os.ErrDeadlineExceeded) {
		c.t.Fatal("the connection stayed open")
	}
}

func (c *Conn) take(n uint64) []byte {
	c.t.Helper()
	data := make([]byte, n)
	if _, err := io.ReadFull(c, data); err != nil {
		c.t.Fatal(err)
	}
	return data
}
