//go:build unix

package kernel

import (
	"net"
	"os"
	"syscall"
)

// listenAsOwner sets a socket's permissions between binding it and listening, when nobody can yet connect.
// net.Listen does both at once, and the umask belongs to the whole process.
func listenAsOwner(path string) (_ net.Listener, err error) {
	defer func() {
		if err != nil {
			err = &net.OpError{Op: "listen", Net: "unix", Addr: &net.UnixAddr{Name: path}, Err: err}
		}
	}()
	syscall.ForkLock.RLock() // so that no child inherits it
	fd, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	syscall.CloseOnExec(fd)
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	socket := os.NewFile(uintptr(fd), path)
	defer socket.Close()
	if err := syscall.Bind(fd, &syscall.SockaddrUnix{Name: path}); err != nil {
		return nil, err
	}
	listener, err := net.FileListener(socket)
	if err != nil {
		return nil, err
	}
	listener.(*net.UnixListener).SetUnlinkOnClose(true)
	if err = os.Chmod(path, 0o600); err == nil {
		err = syscall.Listen(fd, syscall.SOMAXCONN)
	}
	if err != nil {
		listener.Close()
		return nil, err
	}
	return listener, nil
}
