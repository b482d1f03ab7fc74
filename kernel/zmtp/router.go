package zmtp

import (
	"log"
	"net"
)

// Router is a ROUTER socket: it takes messages from many peers and answers each by itself.
type Router struct{ socket }

// NewRouter serves the listener until Close. It calls handle on the sending peer's goroutine, so a slow
// handler holds up that peer only. handle reports whether the message showed the peer to be a real
// client; those keep their connections when there are too many.
func NewRouter(listener net.Listener, logger *log.Logger, handle func(from *Peer, message Message) (genuine bool)) *Router {
	r := &Router{}
	r.serve(listener, logger, routing(handle))
	return r
}

func routing(handle func(*Peer, Message) bool) pattern {
	return pattern{
		name:     "ROUTER",
		partners: []string{"DEALER", "REQ", "ROUTER"},
		limits:   limitsFor(largeMessage, 2*largeMessage),
		receive: func(p *Peer, message Message) error {
			if handle(p, message) {
				p.proven.Store(true)
			}
			return nil
		},
	}
}

// SendTo queues a message for the peers with an identity, and reports whether there are any.
// All of them get it, so that claiming another's identity takes nothing from its owner.
func (r *Router) SendTo(identity string, message Message) bool {
	return identity != "" && r.sendWhere(message, func(p *Peer) bool { return p.identity == identity })
}
