package kernel

import (
	"bytes"
	"encoding/json"
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/kernel/internal/sessiontest"
	"github.com/tensorrepl/tensorrepl/kernel/zmtp"
)

func TestReplaysAreRememberedAcrossGenerations(t *testing.T) {
	s, _ := newSigner("", testKey)
	verify := func(n int) error {
		parts := [][]byte{[]byte(strconv.Itoa(n))}
		return s.verify(s.sign(parts), parts)
	}
	for n := range 2*replayWindow + 1 {
		if err := verify(n); err != nil {
			t.Fatal(err)
		}
	}
	if verify(replayWindow) == nil || len(s.recent)+len(s.older) > 2*replayWindow {
		t.Errorf("a recent replay passed, or too much is kept (%d)", len(s.recent)+len(s.older))
	}
}

func TestUnknownScheme(t *testing.T) {
	if _, err := newSigner("hmac-crc32", testKey); err == nil {
		t.Error("it was accepted")
	}
}

// FuzzRequest turns signing off, so that the fuzzer reaches the parser and every handler.
func FuzzRequest(f *testing.F) {
	for kind, body := range map[string]string{
		"execute_request":  `{"code": "out a\nshow b\nask c", "user_expressions": {"x": "value 1"}, "silent": false}`,
		"complete_request": `{"code": "é x", "cursor_pos": 3}`,
		"inspect_request":  `{"code": "\ud835", "cursor_pos": 1}`,
		"history_request":  `{"hist_access_type": "search", "pattern": "a*\\?", "n": 1, "unique": true}`,
		"comm_open":        `{"comm_id": "1"}`,
	} {
		f.Add([]byte("route\x00" + strings.Join(signed("", "1", kind, body), "\x00")))
	}
	c := ipcConnection(f)
	c.Key = new("")
	k, err := Listen(c, "", io.Discard)
	if err != nil {
		f.Fatal(err)
	}
	defer k.Close()
	k.stop() // so that no cell can block
	f.Fuzz(func(t *testing.T, joined []byte) {
		m, err := k.codec.decode(bytes.Split(joined, []byte{0}))
		if err != nil {
			return
		}
		k.session = &sessiontest.Session{}
		k.queue.popped++
		if reply := k.shellReply(&request{m, &zmtp.Peer{}}); reply != nil && (reply["status"] == nil || !json.Valid(content.MustMarshal(reply))) {
			t.Errorf("bad reply: %v", reply)
		}
	})
}
