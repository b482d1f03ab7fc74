package zmtp

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// Bits of a frame's first byte. The others are reserved.
const (
	flagMore    = 1 << 0
	flagLong    = 1 << 1
	flagCommand = 1 << 2
)

const (
	maxFrames      = 1024
	maxCommand     = 8 << 10
	longHeaderSize = 9
	firstChunk     = 32 << 10
)

// Message is the frames that travel together.
type Message [][]byte

// command is a control frame. Its name is never empty.
type command struct {
	name string
	data []byte
}

func appendFrame(wire []byte, flags byte, body []byte) []byte {
	if len(body) > math.MaxUint8 {
		wire = binary.BigEndian.AppendUint64(append(wire, flags|flagLong), uint64(len(body)))
	} else {
		wire = append(wire, flags, byte(len(body)))
	}
	return append(wire, body...)
}

func (m Message) encode() []byte {
	size := 0
	for _, frame := range m {
		size += longHeaderSize + len(frame)
	}
	wire := make([]byte, 0, size)
	for i, frame := range m {
		var flags byte
		if i < len(m)-1 {
			flags = flagMore
		}
		wire = appendFrame(wire, flags, frame)
	}
	return wire
}

func (c command) encode() []byte {
	return appendFrame(nil, flagCommand, append(appendShort(nil, c.name), c.data...))
}

// appendShort appends a string after its one-byte length.
func appendShort(b []byte, s string) []byte {
	return append(append(b, byte(len(s))), s...)
}

// cutShort undoes appendShort, for a string that may not be empty.
func cutShort(b []byte) (s string, rest []byte, ok bool) {
	if len(b) == 0 || b[0] == 0 || int(b[0]) >= len(b) {
		return "", nil, false
	}
	end := 1 + int(b[0])
	return string(b[1:end]), b[end:], true
}

// decoder reads frames from a peer that may lie about their sizes.
type decoder struct {
	in         *bufio.Reader
	maxMessage int
	reserve    func(bytes int) // told of each allocation before it is made
}

// next returns either a message or a command.
func (d *decoder) next() (Message, command, error) {
	var message Message
	room := uint64(d.maxMessage)
	for len(message) < maxFrames {
		flags, size, err := d.header()
		switch {
		case err != nil:
			return nil, command{}, err
		case flags&flagCommand != 0 && (message != nil || flags&flagMore != 0):
			return nil, command{}, errors.New("a command is part of a message")
		case flags&flagCommand != 0:
			c, err := d.command(size)
			return nil, c, err
		case size > room:
			return nil, command{}, fmt.Errorf("a message is over the limit of %d bytes", d.maxMessage)
		}
		room -= size
		frame, err := d.body(int(size))
		if err != nil {
			return nil, command{}, err
		}
		message = append(message, frame)
		if flags&flagMore == 0 {
			return message, command{}, nil
		}
	}
	return nil, command{}, fmt.Errorf("a message is over the limit of %d frames", maxFrames)
}

func (d *decoder) header() (flags byte, size uint64, err error) {
	if flags, err = d.in.ReadByte(); err != nil {
		return 0, 0, err
	}
	if flags&^(flagMore|flagLong|flagCommand) != 0 {
		return 0, 0, fmt.Errorf("a frame has reserved flags set (%#x)", flags)
	}
	if flags&flagLong != 0 {
		var long uint64
		err = binary.Read(d.in, binary.BigEndian, &long)
		return flags, long, err
	}
	short, err := d.in.ReadByte()
	return flags, uint64(short), err
}

func (d *decoder) command(size uint64) (command, error) {
	if size > maxCommand {
		return command{}, fmt.Errorf("a command is over the limit of %d bytes", maxCommand)
	}
	body, err := d.body(int(size))
	if err != nil {
		return command{}, err
	}
	name, data, ok := cutShort(body)
	if !ok {
		return command{}, errors.New("a command has no name")
	}
	return command{name, data}, nil
}

// body doubles its buffer as bytes arrive, so that announcing a large frame costs nothing.
func (d *decoder) body(size int) ([]byte, error) {
	var body []byte
	for len(body) < size {
		have := len(body)
		more := min(size-have, max(have, firstChunk))
		d.reserve(more)
		body = slices.Grow(body, more)[:have+more]
		if _, err := io.ReadFull(d.in, body[have:]); err != nil {
			return nil, err
		}
	}
	return body, nil
}
