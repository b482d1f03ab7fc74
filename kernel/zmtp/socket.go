// Package zmtp is the listening side of ZeroMQ's transport, ZMTP 3.0 and 3.1 with the NULL mechanism,
// in the three patterns that a Jupyter kernel needs: [Router], [Publisher] and [Echo].
//
// Any local process can connect, so no peer is trusted. Each has its own goroutines and queue, sending
// never blocks, and a peer that breaks the protocol or a limit loses its connection and nothing else.
//
// It is not for other programs to import: its names may change in any release.
package zmtp

import (
	"cmp"
	"errors"
	"fmt"
	"log"
	"net"
	"slices"
	"sync"
	"time"
)

// limits bound what peers can cost one socket.
type limits struct {
	peers      int
	message    int // bytes in one incoming message
	unfinished int // bytes in all the messages that are still arriving
	backlog    int // bytes waiting for one peer
	handshake  time.Duration
}

const (
	largeMessage = 64 << 20
	smallMessage = 64 << 10
	linger       = time.Second
	acceptRetry  = 50 * time.Millisecond
)

func limitsFor(message, backlog int) limits {
	return limits{peers: 256, message: message, unfinished: 4 * message, backlog: backlog, handshake: 30 * time.Second}
}

// pattern is what sets one type of socket apart.
type pattern struct {
	name     string
	partners []string
	limits   limits
	// receive and command run on the peer's own goroutine. An error ends the connection.
	receive func(*Peer, Message) error
	command func(*Peer, command) error // may be nil
}

// socket accepts peers and holds them to its limits.
type socket struct {
	pattern
	listener net.Listener
	log      *log.Logger
	running  sync.WaitGroup

	mu         sync.Mutex
	peers      []*Peer // oldest first
	admitted   int
	unfinished int
	closed     bool
}

func (s *socket) serve(listener net.Listener, logger *log.Logger, kind pattern) {
	s.pattern, s.listener, s.log = kind, listener, logger
	s.running.Go(func() {
		for {
			conn, err := listener.Accept()
			switch {
			case errors.Is(err, net.ErrClosed):
				return
			case err != nil: // out of descriptors, which passes
				time.Sleep(acceptRetry)
			default:
				s.admit(conn)
			}
		}
	})
}

// admit makes room by dropping the oldest peer that has done nothing useful,
// so that idle connections cannot shut a real client out.
func (s *socket) admit(conn net.Conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.peers) == s.limits.peers {
		if i := slices.IndexFunc(s.peers, func(p *Peer) bool { return !p.proven.Load() }); i >= 0 {
			s.drop(s.peers[i], fmt.Errorf("it is the oldest idle one of %d", len(s.peers)))
		}
	}
	if s.closed || len(s.peers) == s.limits.peers {
		conn.Close()
		return
	}
	s.admitted++
	p := &Peer{socket: s, conn: conn, serial: s.admitted, wake: make(chan struct{}, 1)}
	s.peers = append(s.peers, p)
	s.running.Go(func() {
		err := p.read()
		s.mu.Lock()
		defer s.mu.Unlock()
		s.drop(p, err)
	})
}

// drop ends a connection, if it has not ended yet. The caller holds mu.
func (s *socket) drop(p *Peer, cause error) {
	if p.dropped {
		return
	}
	p.dropped = true
	s.unfinished -= p.unfinished
	s.peers = slices.DeleteFunc(s.peers, func(other *Peer) bool { return other == p })
	p.conn.Close()
	close(p.wake)
	if !isDisconnection(cause) {
		s.log.Printf("dropped a connection to %s: %v", s.listener.Addr(), cause)
	}
}

// reserve counts memory for a message that is arriving. Past the limit, the peer that holds most pays.
func (s *socket) reserve(p *Peer, bytes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.dropped {
		return
	}
	p.unfinished += bytes
	s.unfinished += bytes
	for s.unfinished > s.limits.unfinished {
		largest := slices.MaxFunc(s.peers, func(a, b *Peer) int { return cmp.Compare(a.unfinished, b.unfinished) })
		s.drop(largest, fmt.Errorf("unfinished messages are over the limit of %d bytes", s.limits.unfinished))
	}
}

// release undoes reserve once the message has arrived.
func (s *socket) release(p *Peer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !p.dropped {
		s.unfinished -= p.unfinished
		p.unfinished = 0
	}
}

// sendWhere queues a message for the chosen peers, which share one copy, and reports whether there were any.
func (s *socket) sendWhere(message Message, chosen func(*Peer) bool) (sent bool) {
	wire := message.encode()
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := len(s.peers) - 1; i >= 0; i-- { // backwards, since enqueue may drop the peer
		if p := s.peers[i]; chosen(p) && p.enqueue(wire, s.limits.backlog) {
			sent = true
		}
	}
	return sent
}

// Close stops listening and ends every connection, after a second at most for sending what is queued.
// It waits for calls of the handler to return.
func (s *socket) Close() {
	s.listener.Close()
	s.mu.Lock()
	s.closed = true
	deadline := time.Now().Add(linger)
	for _, p := range slices.Clone(s.peers) {
		if p.backlog == 0 || p.conn.SetDeadline(deadline) != nil {
			s.drop(p, net.ErrClosed)
		}
	}
	s.mu.Unlock()
	s.running.Wait()
}
