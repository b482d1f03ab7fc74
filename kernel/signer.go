package kernel

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"sync"
)

// replayWindow is how many signatures are sure to be remembered, as many as Jupyter's own client keeps.
const replayWindow = 1 << 16

// signer makes and checks HMAC signatures. With an empty key it does neither, as the protocol says.
type signer struct {
	key  []byte
	hash func() hash.Hash

	mu            sync.Mutex
	recent, older map[[8]byte]struct{} // two generations, so that forgetting is one assignment
}

func newSigner(scheme, key string) (*signer, error) {
	s := &signer{key: []byte(key), recent: map[[8]byte]struct{}{}}
	switch cmp.Or(scheme, "hmac-sha256") {
	case "hmac-sha256":
		s.hash = sha256.New
	case "hmac-sha384":
		s.hash = sha512.New384
	case "hmac-sha512":
		s.hash = sha512.New
	default:
		return nil, fmt.Errorf("the signature scheme is %q; want hmac-sha256, hmac-sha384 or hmac-sha512", scheme)
	}
	return s, nil
}

func (s *signer) sum(parts [][]byte) []byte {
	mac := hmac.New(s.hash, s.key)
	for _, part := range parts {
		mac.Write(part)
	}
	return mac.Sum(nil)
}

func (s *signer) sign(parts [][]byte) []byte {
	if len(s.key) == 0 {
		return nil
	}
	return hex.AppendEncode(nil, s.sum(parts))
}

// verify accepts each correctly signed message once.
func (s *signer) verify(signature []byte, parts [][]byte) error {
	if len(s.key) == 0 {
		return nil
	}
	sum := s.sum(parts)
	if !hmac.Equal(signature, hex.AppendEncode(nil, sum)) {
		return errors.New("its signature is wrong")
	}
	id := [8]byte(sum)
	s.mu.Lock()
	defer s.mu.Unlock()
	_, inRecent := s.recent[id]
	if _, inOlder := s.older[id]; inRecent || inOlder {
		return errors.New("it is a replay")
	}
	if len(s.recent) == replayWindow {
		s.recent, s.older = map[[8]byte]struct{}{}, s.recent
	}
	s.recent[id] = struct{}{}
	return nil
}
