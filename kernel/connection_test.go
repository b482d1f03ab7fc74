package kernel

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func TestBadConnectionFiles(t *testing.T) {
	const ports = `"shell_port": 1, "control_port": 2, "stdin_port": 3, "iopub_port": 4, "hb_port": 5`
	for file, want := range map[string]string{
		`{"transport": "tcp", `:               "unexpected end",
		`{"transport": "udp"}`:                `transport is "udp"`,
		`{"transport": "tcp", "key": "k"}`:    "shell_port",
		`{"transport": "tcp", ` + ports + `}`: "no key",
		`{"transport": "tcp", "key": "k", "curve_secretkey": "s", ` + ports + `}`: "CurveZMQ",
	} {
		path := filepath.Join(t.TempDir(), "kernel.json")
		if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadConnection(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestAnEmptyAddressIsLoopback(t *testing.T) {
	listener, err := Connection{Transport: "tcp"}.listenOn(0)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	if address := listener.Addr().(*net.TCPAddr); !address.IP.IsLoopback() {
		t.Errorf("listening on %s", address)
	}
}

func TestIPCSocketsArePrivateAndReplaceOnlySockets(t *testing.T) {
	c := ipcConnection(t)
	stale, err := net.ListenUnix("unix", &net.UnixAddr{Name: c.IP + "-1"})
	if err != nil {
		t.Fatal(err)
	}
	stale.SetUnlinkOnClose(false)
	stale.Close()
	k, err := Listen(c, "", io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(c.IP + "-1")
	k.Close()
	if err != nil || info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("got %v, %v", info, err)
	}

	if err := os.WriteFile(c.IP+"-5", []byte("data"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := Listen(c, "", io.Discard); err == nil {
		t.Error("a plain file was replaced")
	}
	if left, _ := filepath.Glob(c.IP + "*"); len(left) != 1 {
		t.Errorf("left %v", left)
	}
}
