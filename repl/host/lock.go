package host

import "sync"

// locks can be interrupted, and panic where Go would end the process: on unlocking one that is free.
func (rt *Runtime) locks(name string) any {
	switch name {
	case "(sync.Locker).Lock":
		return rt.lock
	case "(sync.Locker).Unlock":
		return unlock
	case "(*sync.Mutex).Lock":
		return func(m *sync.Mutex) { rt.lock(m) }
	case "(*sync.Mutex).Unlock":
		return func(m *sync.Mutex) { unlock(m) }
	case "(*sync.RWMutex).Lock":
		return func(m *sync.RWMutex) { rt.lock(m) }
	case "(*sync.RWMutex).Unlock":
		return func(m *sync.RWMutex) { unlock(m) }
	case "(*sync.RWMutex).RLock":
		return func(m *sync.RWMutex) {
			if !m.TryRLock() {
				rt.wait(m.RLock, m.RUnlock)
			}
		}
	case "(*sync.RWMutex).RUnlock":
		return func(m *sync.RWMutex) {
			requireHeld(m, "sync: RUnlock of unlocked RWMutex")
			m.RUnlock()
		}
	case "(*sync.Cond).Wait":
		return func(c *sync.Cond) {
			requireLocked(c.L)
			c.Wait()
		}
	}
	return nil
}

func (rt *Runtime) lock(l sync.Locker) {
	switch l.(type) {
	case *sync.Mutex, *sync.RWMutex:
		if !l.(mutex).TryLock() {
			rt.wait(l.Lock, l.Unlock)
		}
	default:
		l.Lock()
	}
}

func unlock(l sync.Locker) {
	requireLocked(l)
	l.Unlock()
}

func requireLocked(l sync.Locker) {
	switch m := l.(type) {
	case *sync.Mutex:
		requireHeld(m, "sync: unlock of unlocked mutex")
	case *sync.RWMutex:
		requireHeld(m, "sync: Unlock of unlocked RWMutex")
	}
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
