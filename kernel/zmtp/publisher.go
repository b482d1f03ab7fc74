package zmtp

import (
	"fmt"
	"log"
	"net"
	"strings"
)

const (
	maxTopics         = 64
	maxTopicSize      = 1 << 10
	maxWelcomeBacklog = 1 << 20
)

// The first byte of a ZMTP 3.0 subscription. Version 3.1 has commands for them.
const (
	cancelByte    = 0
	subscribeByte = 1
)

// Publisher is an XPUB socket: it sends each message to the peers whose topic starts its first frame.
type Publisher struct {
	socket
	welcome func(topic string) Message
}

// NewPublisher serves the listener until Close. It answers each subscription with the message that
// welcome returns, unless that is nil. The subscriber gets it before anything else on that topic.
func NewPublisher(listener net.Listener, logger *log.Logger, welcome func(topic string) Message) *Publisher {
	pub := &Publisher{welcome: welcome}
	pub.serve(listener, logger, pub.publishing())
	return pub
}

func (pub *Publisher) publishing() pattern {
	return pattern{
		name:     "XPUB",
		partners: []string{"SUB", "XSUB"},
		limits:   limitsFor(smallMessage, 2*largeMessage),
		receive: func(p *Peer, message Message) error {
			switch frame := message[0]; {
			case len(frame) > 0 && frame[0] == subscribeByte:
				return pub.subscribe(p, string(frame[1:]))
			case len(frame) > 0 && frame[0] == cancelByte:
				pub.cancel(p, string(frame[1:]))
			}
			return nil
		},
		command: func(p *Peer, c command) error {
			switch c.name {
			case "SUBSCRIBE":
				return pub.subscribe(p, string(c.data))
			case "CANCEL":
				pub.cancel(p, string(c.data))
			}
			return nil
		},
	}
}

// Publish queues a message for its subscribers.
func (pub *Publisher) Publish(message Message) {
	subject := string(message[0])
	pub.sendWhere(message, func(p *Peer) bool {
		for topic := range p.topics {
			if strings.HasPrefix(subject, topic) {
				return true
			}
		}
		return false
	})
}

func (pub *Publisher) subscribe(p *Peer, topic string) error {
	welcome := pub.welcome(topic)
	pub.mu.Lock()
	defer pub.mu.Unlock()
	if p.topics == nil {
		p.topics = map[string]struct{}{}
	}
	p.topics[topic] = struct{}{}
	if len(p.topics) > maxTopics || len(topic) > maxTopicSize {
		return fmt.Errorf("its subscriptions are over the limit of %d topics of %d bytes", maxTopics, maxTopicSize)
	}
	p.proven.Store(true)
	if welcome != nil {
		// Welcomes are not shared between peers, so one that asks for them and never reads gets little room.
		p.enqueue(welcome.encode(), maxWelcomeBacklog)
	}
	return nil
}

func (pub *Publisher) cancel(p *Peer, topic string) {
	pub.mu.Lock()
	defer pub.mu.Unlock()
	delete(p.topics, topic)
}
