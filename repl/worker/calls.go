package worker

import (
	"sync"
	"sync/atomic"
)

// calls matches replies to those who wait for them.
type calls[Reply any] struct {
	last    atomic.Uint64
	waiting sync.Map
}

func (c *calls[Reply]) open() (id uint64, reply <-chan Reply) {
	id, replies := c.last.Add(1), make(chan Reply, 1)
	c.waiting.Store(id, replies)
	return id, replies
}

func (c *calls[Reply]) close(id uint64) { c.waiting.Delete(id) }

// answer drops a reply that nobody waits for any more.
func (c *calls[Reply]) answer(id uint64, reply Reply) {
	if replies, ok := c.waiting.LoadAndDelete(id); ok {
		replies.(chan Reply) <- reply
	}
}
