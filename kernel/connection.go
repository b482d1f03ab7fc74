package kernel

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"strconv"
)

// Connection is the file in which Jupyter tells a kernel where to listen and how to sign.
type Connection struct {
	Transport       string  `json:"transport"`
	IP              string  `json:"ip"`
	ShellPort       int     `json:"shell_port"`
	ControlPort     int     `json:"control_port"`
	StdinPort       int     `json:"stdin_port"`
	IOPubPort       int     `json:"iopub_port"`
	HeartbeatPort   int     `json:"hb_port"`
	SignatureScheme string  `json:"signature_scheme"`
	Key             *string `json:"key"` // empty turns signing off; absent is a mistake
	CurveKey        string  `json:"curve_secretkey,omitempty"`
}

// ReadConnection reads and checks a connection file.
func ReadConnection(path string) (Connection, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Connection{}, err
	}
	var c Connection
	if err = json.Unmarshal(data, &c); err == nil {
		err = c.check()
	}
	if err != nil {
		return Connection{}, fmt.Errorf("connection file %s: %w", path, err)
	}
	return c, nil
}

func (c Connection) check() error {
	switch {
	case c.Transport != "tcp" && c.Transport != "ipc":
		return fmt.Errorf("the transport is %q; want tcp or ipc", c.Transport)
	case min(c.ShellPort, c.ControlPort, c.StdinPort, c.IOPubPort, c.HeartbeatPort) <= 0:
		return errors.New("it must give shell_port, control_port, stdin_port, iopub_port and hb_port")
	case c.Key == nil:
		return errors.New("it has no key")
	case c.CurveKey != "":
		return errors.New("it asks for CurveZMQ encryption, which this kernel lacks; the ipc transport is private without it")
	}
	return nil
}

// listen opens all the ports or none.
func (c Connection) listen(ports ...int) ([]net.Listener, error) {
	var listeners []net.Listener
	for _, port := range ports {
		listener, err := c.listenOn(port)
		if err != nil {
			for _, open := range listeners {
				open.Close()
			}
			return nil, err
		}
		listeners = append(listeners, listener)
	}
	return listeners, nil
}

func (c Connection) listenOn(port int) (net.Listener, error) {
	if c.Transport == "ipc" {
		return listenPrivately(fmt.Sprintf("%s-%d", c.IP, port))
	}
	host := cmp.Or(c.IP, "127.0.0.1") // to Go, an empty host would mean every interface
	if host == "*" {
		host = "0.0.0.0"
	}
	return net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
}

// listenPrivately replaces the socket that a killed kernel left, but no other kind of file.
func listenPrivately(path string) (net.Listener, error) {
	if info, err := os.Lstat(path); err == nil && info.Mode().Type() == fs.ModeSocket {
		os.Remove(path)
	}
	return listenAsOwner(path)
}
