package zmtp

import (
	"log"
	"net"
)

// Echo is a REP socket that returns each message to its sender, as Jupyter's heartbeat does.
type Echo struct{ socket }

// NewEcho serves the listener until Close.
func NewEcho(listener net.Listener, logger *log.Logger) *Echo {
	e := &Echo{}
	e.serve(listener, logger, pattern{
		name:     "REP",
		partners: []string{"REQ", "DEALER"},
		limits:   limitsFor(smallMessage, smallMessage),
		receive: func(p *Peer, message Message) error {
			p.proven.Store(true)
			p.Send(message)
			return nil
		},
	})
	return e
}
