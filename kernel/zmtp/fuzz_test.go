package zmtp

import (
	"bufio"
	"bytes"
	"io"
	"net"
	"slices"
	"testing"

	wire "github.com/tensorrepl/tensorrepl/internal/zmtptest"
)

// FuzzPeer feeds bytes to a socket, which must neither panic, hang nor lose count of its memory.
func FuzzPeer(f *testing.F) {
	f.Add([]byte(wire.Opening("DEALER", "me")+"\x01\x01a\x00\x00"+wire.Frame(wire.Command, "\x04PING\x00\x01x")), false)
	f.Add([]byte(wire.Opening("SUB", "")+"\x00\x02\x01t"+wire.Frame(wire.Command, "\x06CANCELt")), true)
	f.Add([]byte(wire.Opening("REQ", "")+wire.Header(wire.More, 1<<20)), false)
	f.Fuzz(func(t *testing.T, sent []byte, publisher bool) {
		pub := &Publisher{welcome: greet}
		s := &pub.socket
		s.pattern, s.log, s.listener = routing(mirror), quiet(), unnamed{}
		if publisher {
			s.pattern = pub.publishing()
		}
		ours, theirs := net.Pipe()
		s.admit(theirs)
		s.running.Go(func() { _, _ = io.Copy(io.Discard, ours) })
		_, _ = ours.Write(sent) // fails if the socket has hung up
		ours.Close()
		s.running.Wait()
		if len(s.peers) != 0 || s.unfinished != 0 {
			t.Errorf("%d peers and %d bytes are left", len(s.peers), s.unfinished)
		}
	})
}

type unnamed struct{ net.Listener }

func (unnamed) Addr() net.Addr { return &net.TCPAddr{} }

func FuzzRoundTrip(f *testing.F) {
	f.Add([]byte("a||" + string(make([]byte, 256))))
	f.Fuzz(func(t *testing.T, joined []byte) {
		sent := Message(bytes.SplitN(joined, []byte("|"), maxFrames))
		in := decoder{bufio.NewReader(bytes.NewReader(sent.encode())), len(joined), func(int) {}}
		if got, _, err := in.next(); err != nil || !slices.EqualFunc(got, sent, bytes.Equal) {
			t.Errorf("sent %q, got %q, %v", sent, got, err)
		}
	})
}
