package zmtp

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"sync/atomic"
	"time"
)

// A PING holds a time to live, then the context that PONG returns.
const (
	pingTTLSize    = 2
	maxPingContext = 16
)

// Peer is one connection.
type Peer struct {
	socket *socket
	conn   net.Conn
	serial int           // later connections have greater ones
	proven atomic.Bool   // it has done what a real client does
	wake   chan struct{} // tells the writer of the queue; closed when the peer is dropped

	// Guarded by socket.mu.
	identity   string
	topics     map[string]struct{}
	unfinished int
	queue      net.Buffers
	backlog    int // bytes queued or being written
	dropped    bool
}

// Identity returns the name that the peer gave itself, which may be empty.
func (p *Peer) Identity() string { return p.identity }

// Send queues a message, and reports whether the peer is still connected.
func (p *Peer) Send(message Message) bool {
	wire := message.encode()
	p.socket.mu.Lock()
	defer p.socket.mu.Unlock()
	return p.enqueue(wire, p.socket.limits.backlog)
}

// Reply queues a message for a peer, and for any that has connected with its identity since. That one
// may be the same client come back, while the end of its first connection has yet to be noticed.
func (p *Peer) Reply(message Message) {
	p.socket.sendWhere(message, func(other *Peer) bool {
		return other == p || p.identity != "" && other.identity == p.identity && (p.dropped || other.serial > p.serial)
	})
}

// enqueue drops a peer that has fallen too far behind: it reconnects when it wakes,
// where skipping messages would leave it a silent gap. The caller holds socket.mu.
func (p *Peer) enqueue(wire []byte, maxBacklog int) bool {
	if p.backlog > maxBacklog {
		p.socket.drop(p, fmt.Errorf("it left more than %d bytes unread", maxBacklog))
	}
	if p.dropped {
		return false
	}
	p.queue = append(p.queue, wire)
	p.backlog += len(wire)
	select {
	case p.wake <- struct{}{}:
	default:
	}
	return true
}

func (p *Peer) write() {
	s := p.socket
	for range p.wake {
		s.mu.Lock()
		batch := p.queue
		p.queue = nil
		s.mu.Unlock()

		written, err := batch.WriteTo(p.conn)

		s.mu.Lock()
		p.backlog -= int(written)
		if err != nil || s.closed && p.backlog == 0 {
			s.drop(p, net.ErrClosed)
		}
		s.mu.Unlock()
	}
}

// read serves the peer and returns why it stopped.
func (p *Peer) read() error {
	s := p.socket
	in := &decoder{bufio.NewReader(p.conn), s.limits.message, func(bytes int) { s.reserve(p, bytes) }}
	timeout := time.AfterFunc(s.limits.handshake, func() { p.conn.Close() })
	identity, err := handshake(in, p.conn, s.pattern)
	timeout.Stop()
	if err != nil {
		return err
	}
	s.mu.Lock()
	p.identity = identity
	s.mu.Unlock()
	s.running.Go(p.write)

	for {
		message, c, err := in.next()
		s.release(p)
		switch {
		case err != nil:
		case message != nil:
			err = s.receive(p, message)
		case c.name == "PING":
			err = p.pong(c.data)
		case s.command != nil:
			err = s.command(p, c)
		}
		if err != nil {
			return err
		}
	}
}

func (p *Peer) pong(ping []byte) error {
	if len(ping) < pingTTLSize || len(ping) > pingTTLSize+maxPingContext {
		return errors.New("its PING is malformed")
	}
	p.socket.mu.Lock()
	defer p.socket.mu.Unlock()
	if p.backlog < smallMessage { // otherwise the backlog is the sign of life, and pings cannot swell it
		p.enqueue(command{"PONG", ping[pingTTLSize:]}.encode(), smallMessage)
	}
	return nil
}

// isDisconnection tells the ordinary end of a connection from a fault that is worth logging.
func isDisconnection(err error) bool {
	var network *net.OpError
	return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, net.ErrClosed) || errors.As(err, &network)
}
