package jsoncol

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/tensorrepl/tensorrepl/tensorio/internal/decimal"
)

// quoted reads a string. The result is valid until the next call.
func (p *parser) quoted() []byte {
	start := p.at
	escaped := false
	for i := start + 1; i < len(p.text); i++ {
		b := p.text[i]
		switch {
		case b > '"' && b != '\\':
		case b == '"':
			content := p.text[start+1 : i]
			if escaped {
				content = p.unescape(p.text[start : i+1])
			}
			p.at = i + 1
			return content
		case b == '\\':
			escaped = true
			i++
		case b == '\n' || b == '\r':
			p.fail(`this string is not closed on its line; a line break in it is written \n`)
		case b < ' ':
			p.at = i
			p.fail(`the control character %q must be escaped in a string`, b)
		}
	}
	p.at = len(p.text)
	p.expected("a closing quote")
	return nil
}

// unescape returns what a string with its quotes stands for.
func (p *parser) unescape(quoted []byte) []byte {
	var err error
	if p.unescaped, err = jsontext.AppendUnquote(p.unescaped[:0], quoted); err != nil {
		p.fail(`this string has an invalid escape, or half of a surrogate pair; a backslash is written \\`)
	}
	return p.unescaped
}

// exactDigits is how many decimal digits a float64 always holds exactly.
const exactDigits = 15

func (p *parser) number(c *node) {
	start := p.at
	minus := p.word("-")
	if minus && p.word("Infinity") {
		p.addFloat(c, math.Inf(-1))
		return
	}
	mantissa, whole := p.digits(0)
	if whole > 1 && p.text[p.at-whole] == '0' {
		p.at = start
		p.fail("a number cannot start with 0; put an identifier such as 007 in double quotes")
	}
	decimals := 0
	if p.word(".") {
		mantissa, decimals = p.digits(mantissa)
	}
	exponent := p.at < len(p.text) && p.text[p.at]|0x20 == 'e'
	if exponent {
		p.at++
		_ = p.word("+") || p.word("-")
		p.digits(0)
	}

	switch {
	case exponent || decimals > 0 && whole+decimals > decimal.MaxDigits:
		p.addFloat(c, p.parseFloat(start))
	case decimals > 0:
		value := decimal.Float(mantissa, decimals)
		if minus {
			value = -value
		}
		p.addFloat(c, value)
	case whole > exactDigits:
		p.longInteger(c, start)
	case minus && mantissa != 0:
		p.addNumber(c, -mantissa, negative)
	default:
		p.addNumber(c, mantissa, 0)
	}
}

// digits reads one or more digits onto the end of value, which may overflow.
func (p *parser) digits(value uint64) (_ uint64, count int) {
	value, count = decimal.Digits(p.text[p.at:], value)
	if count == 0 {
		p.expected("a digit")
	}
	p.at += count
	return value, count
}

func (p *parser) longInteger(c *node, start int) {
	digits := string(p.text[start:p.at])
	if c.inexact == nil && strconv.FormatFloat(p.parseFloat(start), 'f', 0, 64) != digits {
		c.inexact = &literal{digits, p.line}
	}
	if signed, err := strconv.ParseInt(digits, 10, 64); err == nil && signed < 0 {
		p.addNumber(c, uint64(signed), negative)
	} else if err == nil {
		p.addNumber(c, uint64(signed), 0)
	} else if unsigned, err := strconv.ParseUint(digits, 10, 64); err == nil {
		p.addNumber(c, unsigned, aboveInt64)
	} else {
		p.addFloat(c, p.parseFloat(start))
	}
}

func (p *parser) parseFloat(start int) float64 {
	value, err := strconv.ParseFloat(string(p.text[start:p.at]), 64)
	if err != nil {
		p.at = start
		p.fail("this number is too large for float64")
	}
	return value
}

func (p *parser) addFloat(c *node, value float64) {
	p.addNumber(c, math.Float64bits(value), fractional)
}

func (p *parser) addNumber(c *node, word uint64, sort numbers) {
	p.settle(c, number)
	c.addNumber(word, sort)
}

func (p *parser) addBoolean(c *node, bit uint64) {
	p.settle(c, boolean)
	c.words = append(c.words, bit)
}
