package source

import "encoding/binary"

// Cursor reads a little-endian file from front to back.
type Cursor struct {
	*File
	At int
}

// Next reads n bytes.
func (c *Cursor) Next(n int, what string) []byte {
	content := c.Bytes(c.At, n, what)
	c.At += n
	return content
}

// Int reads an unsigned integer of up to 8 bytes. One of 2⁶³ or more comes out negative.
func (c *Cursor) Int(size int, what string) int {
	var word [8]byte
	copy(word[:], c.Next(size, what))
	return int(binary.LittleEndian.Uint64(word[:]))
}
