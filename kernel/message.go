package kernel

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/tensorrepl/tensorrepl/kernel/internal/content"
	"github.com/tensorrepl/tensorrepl/kernel/zmtp"
)

// delimiter ends a message's routing prefix. The signature follows, then the four signed parts:
// header, parent header, metadata and content.
const (
	delimiter   = "<IDS|MSG>"
	signedParts = 4
	emptyObject = "{}"
	dateLayout  = "2006-01-02T15:04:05.000000Z"
)

// object is the content of a message that the kernel sends.
type object = map[string]any

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// message is one that the kernel received.
type message struct {
	route   [][]byte // what proxies put before the delimiter
	header  []byte   // as it was sent, to be quoted as the parent of the answers
	kind    string
	content []byte
}

// codec turns frames into messages and back.
type codec struct {
	signer  *signer
	session string
	sent    atomic.Uint64
}

func newCodec(scheme, key string) (*codec, error) {
	s, err := newSigner(scheme, key)
	return &codec{signer: s, session: rand.Text()}, err
}

// decode parses nothing until the signature has been checked.
func (c *codec) decode(frames zmtp.Message) (message, error) {
	at := slices.IndexFunc(frames, func(frame []byte) bool { return string(frame) == delimiter })
	if at < 0 || len(frames) < at+2+signedParts {
		return message{}, errors.New("it is not a Jupyter message")
	}
	signature, parts := frames[at+1], frames[at+2:][:signedParts]
	if err := c.signer.verify(signature, parts); err != nil {
		return message{}, err
	}
	var h struct {
		Type    string `json:"msg_type"`
		Session string `json:"session"`
	}
	switch err := json.Unmarshal(parts[0], &h); {
	case err != nil:
		return message{}, fmt.Errorf("its header is malformed: %w", err)
	case h.Type == "":
		return message{}, errors.New("its header has no msg_type")
	case h.Session == c.session: // anyone can copy a signed message from IOPub
		return message{}, errors.New("it is one of the kernel's own")
	}
	return message{route: frames[:at], header: parts[0], kind: h.Type, content: parts[3]}, nil
}

// encode returns a signed message after the given prefix. parent is a header, or nil.
func (c *codec) encode(prefix [][]byte, kind string, parent []byte, body any) zmtp.Message {
	if parent == nil {
		parent = []byte(emptyObject)
	}
	h := header{
		ID:       c.session + "_" + strconv.FormatUint(c.sent.Add(1), 10),
		Type:     kind,
		Session:  c.session,
		Username: content.KernelName,
		Date:     time.Now().UTC().Format(dateLayout),
		Version:  content.ProtocolVersion,
	}
	parts := [][]byte{content.MustMarshal(h), parent, []byte(emptyObject), content.MustMarshal(body)}
	return slices.Concat(prefix, [][]byte{[]byte(delimiter), c.signer.sign(parts)}, parts)
}
