package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// integer is a register that holds a number or an address.
type integer = reg.GPVirtual

func copyOf(v op) integer {
	r := registers.GP64()
	set("MOVQ", v, r)
	return r
}

func addressOf(m operand.Mem) integer {
	r := registers.GP64()
	set("LEAQ", m, r)
	return r
}

// at is the memory some bytes past an address.
func at(address integer, bytes int) operand.Mem { return operand.Mem{Base: address, Disp: bytes} }

// element is item i of an array whose items have 1, 2, 4 or 8 bytes.
func element(array, i integer, size int) operand.Mem { return at(array, 0).Idx(i, uint8(size)) }

// advance adds to each of the registers.
func advance(by op, rs ...integer) {
	for _, r := range rs {
		update("ADDQ", by, r)
	}
}

func minus(a, b op) integer {
	r := copyOf(a)
	update("SUBQ", b, r)
	return r
}

func times(a, b op) integer {
	r := copyOf(a)
	update("IMULQ", b, r)
	return r
}

// smaller returns the smaller of two numbers, of which b is not an imm.
func smaller(a, b op) integer {
	r := copyOf(a)
	moveIf(greater(r, b), b, r)
	return r
}

func prefetch(m operand.Mem) { use("PREFETCHT0", m) }

// condition is a comparison of signed integers. It is made anew wherever it is used.
type condition struct {
	opcode       string
	a, b         op
	holds, fails string // as suffixes of a jump
}

func less(a, b op) condition    { return condition{"CMPQ", a, b, "LT", "GE"} }
func greater(a, b op) condition { return condition{"CMPQ", a, b, "GT", "LE"} }
func atLeast(a, b op) condition { return not(less(a, b)) }
func isZero(a op) condition     { return condition{"CMPQ", a, imm(0), "EQ", "NE"} }
func nonZero(a op) condition    { return not(isZero(a)) }

// flag is a bool argument.
func flag(name string) condition { return condition{"CMPB", parameter(name), imm(0), "NE", "EQ"} }

// anyBit holds if r has one of the bits.
func anyBit(bits imm, r op) condition { return condition{"TESTQ", bits, r, "NE", "EQ"} }

func not(c condition) condition { return condition{c.opcode, c.a, c.b, c.fails, c.holds} }

// moveIf has no branch to mispredict.
func moveIf(c condition, from op, to integer) {
	use(c.opcode, c.a, c.b)
	update("CMOVQ"+c.holds, from, to)
}

func newLabel() ir.Label {
	labels++
	return ir.Label(fmt.Sprint("l", labels))
}

// place puts a label here. A NOP takes no room, and keeps avo from meeting two labels in a row.
func place(l ir.Label) {
	if _, crowded := function.Nodes[len(function.Nodes)-1].(ir.Label); crowded {
		use("NOP")
	}
	function.AddLabel(l)
}

func branch(opcode string, to ir.Label) {
	function.AddInstruction(&ir.Instruction{Opcode: opcode, Operands: []op{operand.LabelRef(to)}, IsBranch: true, IsConditional: opcode != "JMP"})
}

func jump(to ir.Label) { branch("JMP", to) }

func jumpIf(c condition, to ir.Label) {
	use(c.opcode, c.a, c.b)
	branch("J"+c.holds, to)
}

func when(c condition, then func()) {
	end := newLabel()
	jumpIf(not(c), end)
	then()
	place(end)
}

func either(c condition, then, otherwise func()) {
	end := newLabel()
	when(c, func() { then(); jump(end) })
	otherwise()
	place(end)
}

// doWhile runs body once, and again as long as c holds.
func doWhile(c condition, body func()) {
	top := newLabel()
	place(top)
	body()
	jumpIf(c, top)
}

func while(c condition, body func()) { when(c, func() { doWhile(c, body) }) }

// countDown runs body n times, at least once, and leaves n at 0.
func countDown(n op, body func()) {
	top := newLabel()
	place(top)
	body()
	update("DECQ", n)
	branch("JNE", top)
}
