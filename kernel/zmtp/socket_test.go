package zmtp

import (
	"bytes"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	wire "github.com/tensorrepl/tensorrepl/internal/zmtptest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func listen(t testing.TB) net.Listener {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return listener
}

func quiet() *log.Logger { return log.New(io.Discard, "", 0) }

func mirror(from *Peer, message Message) bool { return from.Send(message) }

// startRouter serves a router that returns each message, with its limits changed by tighten.
func startRouter(t *testing.T, logger *log.Logger, tighten func(*limits)) (*Router, net.Addr) {
	t.Helper()
	r, kind, listener := &Router{}, routing(mirror), listen(t)
	tighten(&kind.limits)
	r.serve(listener, logger, kind)
	t.Cleanup(r.Close)
	return r, listener.Addr()
}

func usualLimits(*limits) {}

func expect(t *testing.T, c *wire.Conn, want ...string) {
	t.Helper()
	if got := c.Receive(); !slices.Equal(got, want) {
		t.Fatalf("got %.80q, want %.80q", got, want)
	}
}

func roundTrip(t *testing.T, c *wire.Conn, frames ...string) {
	t.Helper()
	c.Send(frames...)
	expect(t, c, frames...)
}

func TestFramesOfEverySize(t *testing.T) {
	_, address := startRouter(t, quiet(), usualLimits)
	c := wire.Dial(t, address, "DEALER", "")
	for _, size := range []int{0, 1, 255, 256, firstChunk, firstChunk + 1, 1<<20 + 7} {
		roundTrip(t, c, strings.Repeat("x", size), "", "end")
	}
}

func TestAFaultyPeerLosesOnlyItsOwnConnection(t *testing.T) {
	opening := wire.Opening("DEALER", "")
	for cause, sent := range map[string]string{
		"does not speak ZMTP 3":   "GET / HTTP/1.1\r\n",
		`mechanism "CURV"`:        strings.Replace(wire.Greeting(), "NULL", "CURV", 1),
		"did not start with":      wire.Greeting() + wire.Frame(0, "early"),
		"READY is truncated":      wire.Greeting() + wire.Frame(wire.Command, "\x05READY\x0bSocket-Type\xff\xff\xff\xffD"),
		"command has no name":     wire.Greeting() + wire.Frame(wire.Command, "\x05REA"),
		`"PUB" socket cannot`:     wire.Opening("PUB", ""),
		"identity is over":        wire.Opening("DEALER", strings.Repeat("i", 256)),
		"reserved flags":          opening + "\x80\x00",
		"limit of 67108864 bytes": opening + wire.Header(0, 1<<63),
		"limit of 1024 frames":    opening + strings.Repeat("\x01\x00", maxFrames),
		"command is over":         opening + wire.Header(wire.Command, maxCommand+1),
		"part of a message":       opening + wire.Frame(wire.More, "a") + wire.Frame(wire.Command, "\x04PING\x00\x00"),
		"PING is malformed":       opening + wire.Frame(wire.Command, "\x04PING\x00"),
	} {
		t.Run(cause, func(t *testing.T) {
			var logged bytes.Buffer
			r, address := startRouter(t, log.New(&logged, "", 0), usualLimits)
			good, bad := wire.Dial(t, address, "DEALER", ""), wire.Raw(t, address)
			bad.Put(sent)
			bad.AwaitClose()
			roundTrip(t, good, "still here")
			r.Close()
			if !strings.Contains(logged.String(), cause) {
				t.Errorf("the log says %q", &logged)
			}
		})
	}
}

func TestTheSizeLimitCoversAllFrames(t *testing.T) {
	_, address := startRouter(t, quiet(), func(l *limits) { l.message = 100 })
	c := wire.Dial(t, address, "DEALER", "")
	half := strings.Repeat("x", 50)
	roundTrip(t, c, half, half)
	c.Send(half, half, "x")
	c.AwaitClose()
}

func TestASilentPeerTimesOut(t *testing.T) {
	_, address := startRouter(t, quiet(), func(l *limits) { l.handshake = 10 * time.Millisecond })
	wire.Raw(t, address).AwaitClose()
}

func TestIdleConnectionsMakeWayForClients(t *testing.T) {
	_, address := startRouter(t, quiet(), func(l *limits) { l.peers = 3 })
	first := wire.Dial(t, address, "DEALER", "")
	roundTrip(t, first, "proof")
	first.Sync()
	for range 10 {
		wire.Raw(t, address)
	}
	roundTrip(t, wire.Dial(t, address, "DEALER", ""), "new")
	roundTrip(t, first, "old")
}

func TestUnfinishedMessagesShareOneBudget(t *testing.T) {
	const size = 1 << 20
	_, address := startRouter(t, quiet(), func(l *limits) { l.unfinished = size + size/4 })
	hog, client := wire.Dial(t, address, "DEALER", ""), wire.Dial(t, address, "DEALER", "")
	hog.Put(wire.Header(0, size) + strings.Repeat("x", size-1))
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_, _ = io.Copy(io.Discard, hog)
	}()
	for range 1000 { // until the hog's bytes have been read
		roundTrip(t, client, strings.Repeat("y", size/2))
		select {
		case <-closed:
			return
		default:
		}
	}
	t.Error("the peer that holds most was not dropped")
}

func TestSendToReachesEveryHolderOfAnIdentity(t *testing.T) {
	r, address := startRouter(t, quiet(), usualLimits)
	owner, claimant := wire.Dial(t, address, "DEALER", "me"), wire.Dial(t, address, "DEALER", "me")
	anonymous := wire.Dial(t, address, "DEALER", "")
	hello := Message{[]byte("hello")}
	if !r.SendTo("me", hello) || r.SendTo("nobody", hello) || r.SendTo("", hello) {
		t.Error("SendTo misreported who is connected")
	}
	expect(t, owner, "hello")
	expect(t, claimant, "hello")
	anonymous.Sync()
}

func TestCloseSendsWhatIsQueued(t *testing.T) {
	r, address := startRouter(t, quiet(), usualLimits)
	c := wire.Dial(t, address, "DEALER", "me")
	r.SendTo("me", Message{[]byte("last words")})
	r.Close()
	expect(t, c, "last words")
	c.AwaitClose()
}

func TestCloseGivesUpOnAPeerThatDoesNotRead(t *testing.T) {
	r, address := startRouter(t, quiet(), usualLimits)
	c := wire.Dial(t, address, "DEALER", "me")
	r.SendTo("me", Message{make([]byte, 32<<20)})
	r.Close()
	c.AwaitClose()
}

func greet(topic string) Message { return Message{[]byte(topic), []byte("welcome")} }

func startPublisher(t *testing.T, backlog int) (*Publisher, net.Addr) {
	t.Helper()
	pub, listener := &Publisher{welcome: greet}, listen(t)
	kind := pub.publishing()
	kind.limits.backlog = backlog
	pub.serve(listener, quiet(), kind)
	t.Cleanup(pub.Close)
	return pub, listener.Addr()
}

func subscriber(t *testing.T, address net.Addr) *wire.Conn {
	t.Helper()
	c := wire.Dial(t, address, "SUB", "")
	c.Send("\x01")
	expect(t, c, "", "welcome")
	return c
}

func TestSubscriptionsInBothVersions(t *testing.T) {
	for version, frames := range map[string][2]string{
		"3.0": {wire.Frame(0, "\x01st"), wire.Frame(0, "\x00st")},
		"3.1": {wire.Frame(wire.Command, "\x09SUBSCRIBEst"), wire.Frame(wire.Command, "\x06CANCELst")},
	} {
		t.Run(version, func(t *testing.T) {
			pub, address := startPublisher(t, 1<<20)
			c := wire.Dial(t, address, "SUB", "")
			c.Put(frames[0])
			expect(t, c, "st", "welcome")
			pub.Publish(Message{[]byte("error")})
			pub.Publish(Message{[]byte("status")})
			expect(t, c, "status")
			c.Put(frames[1])
			c.Sync()
			pub.Publish(Message{[]byte("status")})
			c.Sync()
		})
	}
}

func TestTooManyTopics(t *testing.T) {
	_, address := startPublisher(t, 1<<20)
	c := subscriber(t, address)
	for i := range maxTopics {
		c.Send("\x01" + strings.Repeat("t", i+1))
	}
	c.AwaitClose()
}

func TestAStalledSubscriberHoldsUpNobody(t *testing.T) {
	pub, address := startPublisher(t, 4<<20)
	stalled, reader := subscriber(t, address), subscriber(t, address)
	body := strings.Repeat("x", 1<<20)
	for range 64 { // far more than the system buffers
		pub.Publish(Message{[]byte(body)})
		expect(t, reader, body)
	}
	stalled.AwaitClose()
}
