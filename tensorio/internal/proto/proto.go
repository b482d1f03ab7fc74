// Package proto walks protobuf messages without their schemas.
package proto

import (
	"iter"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

// Field is one occurrence of a field in a message.
type Field struct {
	Number protowire.Number
	// Value is the encoded value without a length. So a number looks the same as a packed run of one.
	Value []byte
}

// Fields returns the fields of a message, in order.
func Fields(message []byte) iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for len(message) > 0 {
			number, wireType, size := protowire.ConsumeTag(message)
			message = rest(message, size)
			size = protowire.ConsumeFieldValue(number, wireType, message)
			after := rest(message, size)
			value := message[:size]
			if wireType == protowire.BytesType {
				value, _ = protowire.ConsumeBytes(value)
			}
			if message = after; !yield(Field{number, value}) {
				return
			}
		}
	}
}

func rest(message []byte, consumed int) []byte {
	if consumed < 0 {
		source.Check(protowire.ParseError(consumed), "a protobuf message")
	}
	return message[consumed:]
}

// Int returns the varint that content starts with, and what follows.
func Int(content []byte) (int, []byte) {
	value, size := protowire.ConsumeVarint(content)
	return int(value), rest(content, size)
}

// Int returns the value of a field that is one integer.
func (f Field) Int() int {
	value, _ := Int(f.Value)
	return value
}

// Ints returns the values of an integer field, packed or not.
func (f Field) Ints() (values []int) {
	for content := f.Value; len(content) > 0; {
		var value int
		value, content = Int(content)
		values = append(values, value)
	}
	return values
}

// AppendInt appends an integer field.
func AppendInt(message []byte, number protowire.Number, value int) []byte {
	return protowire.AppendVarint(protowire.AppendTag(message, number, protowire.VarintType), uint64(value))
}

// AppendBytes appends a field of bytes, or a message.
func AppendBytes(message []byte, number protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, number, protowire.BytesType), value)
}
