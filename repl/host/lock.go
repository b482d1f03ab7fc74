package host

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

// locks can be interrupted, and panic where Go would end the process: on unlocking one that is free.
func (rt *Runtime) locks(name string) any {
	switch name {
	case "(sync.Locker).Lock":
		return rt.lock
	case "(sync.Locker).Unlock":
		return rt.unlock
	case "(*sync.Mutex).Lock":
		return func(m *sync.Mutex) { rt.lock(m) }
	case "(*sync.Mutex).Unlock":
		return func(m *sync.Mutex) { rt.unlock(m) }
	case "(*sync.RWMutex).Lock":
		return func(m *sync.RWMutex) { rt.lock(m) }
	case "(*sync.RWMutex).Unlock":
		return func(m *sync.RWMutex) { rt.unlock(m) }
	case "(*sync.RWMutex).RLock":
		return func(m *sync.RWMutex) { rt.acquire(m, m.TryRLock) }
	case "(*sync.RWMutex).RUnlock":
		return func(m *sync.RWMutex) {
			requireHeld(m, "sync: RUnlock of unlocked RWMutex")
			m.RUnlock()
			rt.queues.nudge(m)
		}
	case "(*sync.Cond).Wait":
		return func(c *sync.Cond) {
			requireLocked(c.L)
			c.Wait()
		}
	case "(*sync.WaitGroup).Add":
		return rt.add
	case "(*sync.WaitGroup).Done":
		return func(group *sync.WaitGroup) { rt.add(group, -1) }
	case "(*sync.WaitGroup).Wait":
		return func(group *sync.WaitGroup) { rt.acquire(group, func() bool { return counter(group) == 0 }) }
	}
	return nil
}

// counter reads what a WaitGroup keeps in the high half of its first word.
func counter(group *sync.WaitGroup) int32 {
	return int32((*atomic.Uint64)(unsafe.Pointer(group)).Load() >> 32)
}

func (rt *Runtime) add(group *sync.WaitGroup, delta int) {
	if group.Add(delta); delta < 0 {
		rt.queues.nudge(group)
	}
}

func (rt *Runtime) lock(l sync.Locker) {
	switch l.(type) {
	case *sync.Mutex, *sync.RWMutex:
		rt.acquire(l, l.(mutex).TryLock)
	default:
		l.Lock()
	}
}

func (rt *Runtime) unlock(l sync.Locker) {
	held := requireLocked(l)
	if l.Unlock(); held {
		rt.queues.nudge(l)
	}
}

// requireLocked panics if l is a free mutex, and reports whether it is a mutex at all.
func requireLocked(l sync.Locker) bool {
	switch m := l.(type) {
	case *sync.Mutex:
		requireHeld(m, "sync: unlock of unlocked mutex")
	case *sync.RWMutex:
		requireHeld(m, "sync: Unlock of unlocked RWMutex")
	default:
		return false
	}
	return true
}

type mutex interface {
	sync.Locker
	TryLock() bool
}

func requireHeld(m mutex, message string) {
	if m.TryLock() {
		m.Unlock()
		panic(Error(message))
	}
}
