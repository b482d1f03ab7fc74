// Package jsoncol turns JSON text into columns and back.
//
// Reading has two steps. A parser appends each value of a block of text to the column for its path,
// which costs no more than the text itself, whatever is missing. Then the columns of all blocks are
// joined: only there is a type settled, so it holds for the whole file and blocks can be parsed at once.
// The scanner is our own because JSON libraries refuse the NaN and Infinity that Python writes.
package jsoncol

import (
	"fmt"
	"math"

	"github.com/tensorrepl/tensorrepl/internal/array"
)

// kind is the JSON type of a column's values.
type kind uint8

const (
	unknown kind = iota // only nulls so far
	boolean
	number
	text
	list
	record
)

func (k kind) String() string {
	return [...]string{"null", "a boolean", "a number", "a string", "an array", "an object"}[k]
}

// numbers is the set of sorts of number in a column, which decides how it is stored.
type numbers uint8

const (
	negative   numbers = 1 << iota
	aboveInt64         // fits only uint64
	fractional         // written with a point or an exponent, or too large for any integer type
)

func (n numbers) areFloats() bool {
	return n&fractional != 0 || n&(negative|aboveInt64) == negative|aboveInt64
}

// float reads a word of a column that holds these numbers.
func (n numbers) float(word uint64) float64 {
	switch {
	case n.areFloats():
		return math.Float64frombits(word)
	case n&aboveInt64 != 0:
		return float64(word)
	}
	return float64(int64(word))
}

// node is the column of the values at one path in one block.
type node struct {
	parent *node
	name   string // in the parent, when that is a record
	like   *node  // the same path in an earlier block, if known

	kind  kind
	line  int      // of the value that decided the kind
	count int      // values and nulls
	words []uint64 // for each value that is not null: its bits, or its length
	gaps  []gap

	numbers numbers
	inexact *literal // the first integer that a float64 would change

	bytes    []byte
	elements *node
	fields   []*node // in order of first appearance
	byName   map[string]int
}

// gap is a run of nulls that starts at an index of its column.
type gap struct{ at, count int }

type literal struct {
	text string
	line int
}

// padTo appends nulls up to count.
func (c *node) padTo(count int) {
	if count == c.count {
		return
	}
	if last := len(c.gaps) - 1; last >= 0 && c.gaps[last].at+c.gaps[last].count == c.count {
		c.gaps[last].count += count - c.count
	} else {
		c.gaps = append(c.gaps, gap{c.count, count - c.count})
	}
	c.count = count
}

// widen makes the column able to hold more sorts of number.
func (c *node) widen(more numbers) {
	before := c.numbers
	if c.numbers |= more; c.numbers.areFloats() && !before.areFloats() {
		for i, word := range c.words {
			c.words[i] = math.Float64bits(before.float(word))
		}
	}
}

// addNumber appends a number whose word is what a column of only that sort would hold.
func (c *node) addNumber(word uint64, sort numbers) {
	if c.numbers|sort != c.numbers {
		c.widen(sort)
	}
	if sort != fractional && c.numbers.areFloats() {
		word = math.Float64bits(sort.float(word))
	}
	c.words = append(c.words, word)
}

// field returns the position of a key's column, which it adds if the key is new. Objects tend to
// repeat their keys in order, so the guess saves most look-ups.
func (c *node) field(key []byte, guess int) int {
	if guess < len(c.fields) && c.fields[guess].name == string(key) {
		return guess
	}
	if i, found := c.byName[string(key)]; found {
		return i
	}
	if c.byName == nil {
		c.byName = map[string]int{}
	}
	field := &node{parent: c, name: string(key)}
	if c.like != nil {
		field.like = c.like.named(field.name)
	}
	c.byName[field.name] = len(c.fields)
	c.fields = append(c.fields, field)
	return len(c.fields) - 1
}

// named returns a field, or nil.
func (c *node) named(name string) *node {
	if i, found := c.byName[name]; found {
		return c.fields[i]
	}
	return nil
}

// begin gives the column its kind. Blocks tend to be alike, so it reserves what an earlier one needed.
func (c *node) begin(k kind, line int) {
	c.kind, c.line = k, line
	if k == list {
		c.elements = &node{parent: c}
	}
	if c.like == nil {
		return
	}
	const mostReserved = 1 << 20
	c.words, c.bytes = make([]uint64, 0, min(len(c.like.words), mostReserved)*17/16), make([]byte, 0, min(len(c.like.bytes), mostReserved)*17/16)
	if k == list {
		c.elements.like = c.like.elements
	}
}

// path names the column as jq would: .muons[].pt.
func (c *node) path() string {
	switch {
	case c.parent == nil:
		return ""
	case c.parent.kind == list:
		return c.parent.path() + "[]"
	}
	return c.parent.path() + "." + array.Label(c.name)
}

// subject names the column in a message.
func (c *node) subject() string {
	if c.parent == nil {
		return "the value"
	}
	return c.path()
}

// mixed says that a value has another kind than the column's.
func (c *node) mixed(found kind) string {
	first := c.kind.String()
	if c.kind == text {
		first = fmt.Sprintf("the string %.20q", c.bytes[:c.words[0]])
	}
	return fmt.Sprintf("%s is %v here but %s on line %d; a tensor holds one type at each place (write null for a missing value)",
		c.subject(), found, first, c.line)
}
