package zmtp

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// The layout of a greeting.
const (
	greetingSize = 64
	signatureEnd = 9
	majorAt      = 10
	minorAt      = 11
	mechanismAt  = 12
	mechanismEnd = 32
)

const maxIdentity = 255

func greeting() []byte {
	g := [greetingSize]byte{0: 0xff, signatureEnd: 0x7f, majorAt: 3, minorAt: 1}
	copy(g[mechanismAt:], "NULL")
	return g[:]
}

func ready(socketType string) []byte {
	data := binary.BigEndian.AppendUint32(appendShort(nil, "Socket-Type"), uint32(len(socketType)))
	return command{"READY", append(data, socketType...)}.encode()
}

// handshake exchanges greetings and READY commands, and returns the identity that the peer chose.
func handshake(in *decoder, out io.Writer, kind pattern) (identity string, err error) {
	if _, err := out.Write(greeting()); err != nil {
		return "", err
	}
	if err := readGreeting(in.in); err != nil {
		return "", err
	}
	if _, err := out.Write(ready(kind.name)); err != nil {
		return "", err
	}
	_, c, err := in.next()
	if err != nil {
		return "", err
	}
	if c.name != "READY" {
		return "", errors.New("it did not start with READY")
	}
	properties, err := parseProperties(c.data)
	if err != nil {
		return "", err
	}
	if theirs := properties["socket-type"]; !slices.Contains(kind.partners, theirs) {
		return "", fmt.Errorf("a %.20q socket cannot talk to a %s", theirs, kind.name)
	}
	if identity = properties["identity"]; len(identity) > maxIdentity {
		return "", fmt.Errorf("its identity is over %d bytes", maxIdentity)
	}
	return identity, nil
}

// readGreeting checks the version first, since an older peer never sends a whole greeting.
func readGreeting(in io.Reader) error {
	var g [greetingSize]byte
	if _, err := io.ReadFull(in, g[:minorAt]); err != nil {
		return err
	}
	if g[0] != 0xff || g[signatureEnd]&1 == 0 || g[majorAt] < 3 {
		return errors.New("it does not speak ZMTP 3")
	}
	if _, err := io.ReadFull(in, g[minorAt:]); err != nil {
		return err
	}
	if mechanism := bytes.TrimRight(g[mechanismAt:mechanismEnd], "\x00"); string(mechanism) != "NULL" {
		return fmt.Errorf("it wants the security mechanism %q, and only NULL is supported", mechanism)
	}
	return nil
}

// parseProperties returns the metadata of READY under lower-case names, as case does not count.
func parseProperties(data []byte) (map[string]string, error) {
	properties := map[string]string{}
	for len(data) > 0 {
		name, rest, ok := cutShort(data)
		if !ok || len(rest) < 4 || uint64(binary.BigEndian.Uint32(rest)) > uint64(len(rest)-4) {
			return nil, errors.New("its READY is truncated")
		}
		end := 4 + binary.BigEndian.Uint32(rest)
		properties[strings.ToLower(name)], data = string(rest[4:end]), rest[end:]
	}
	return properties, nil
}
