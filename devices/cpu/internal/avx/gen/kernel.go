package main

import (
	"fmt"
	"go/token"
	"log"
	"slices"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// What is being written.
var (
	file      *ir.File
	function  *ir.Function
	registers *reg.Collection
	labels    int
	avx512    bool
)

// op is an operand: a register, a place in memory or an imm. They go in the order of Go's assembler.
type op = operand.Op

// imm is a number that is part of an instruction.
type imm = operand.I64

const avx2Label = "avx2"

// kernel adds a function, whose body is run once for each tier. Doc follows the name in its comment.
func kernel(name, signature, doc string, body func()) {
	function, registers, labels = ir.NewFunction(name), reg.NewCollection(), 0
	function.Attributes = attr.NOSPLIT
	function.SetSignature(must(gotypes.ParseSignature("func" + signature)))
	file.AddSection(function)

	fmt.Fprintf(&declarations.amd64, "%s//go:noescape\nfunc %s%s\n\n", comment(name, doc), name, signature)
	if token.IsExported(name) {
		fmt.Fprintf(&declarations.other, "%sfunc %s%s { panic(None) }\n\n", comment(name, doc), name, signature)
	}

	use("CMPB", operand.NewDataAddr(operand.Symbol{Name: "·Active"}, 0), imm(2)) // avx.AVX512
	branch("JNE", avx2Label)
	for _, avx512 = range []bool{true, false} {
		if !avx512 {
			place(avx2Label)
		}
		body()
		use("VZEROUPPER")
		function.AddInstruction(&ir.Instruction{Opcode: "RET", IsTerminal: true})
	}
}

// checkAVX2Registers refuses a body that needs more than the 16 vector registers of AVX2.
func checkAVX2Registers(f *ir.Function) {
	for _, node := range f.Nodes[slices.Index(f.Nodes, ir.Node(ir.Label(avx2Label))):] {
		if instruction, ok := node.(*ir.Instruction); ok {
			for _, r := range instruction.Registers() {
				if r.Kind() == reg.KindOpmask || r.Kind() == reg.KindVector && (r.Size() > 32 || reg.ToPhysical(r).PhysicalIndex() > 15) {
					log.Fatalf("%s: %s uses %s, which AVX2 lacks", f.Name, instruction.Opcode, r.Asm())
				}
			}
		}
	}
}

// use emits an instruction that writes no operand.
func use(opcode string, operands ...op) { emit(opcode, operands, operands, nil) }

// set emits an instruction that overwrites its last operand.
func set(opcode string, operands ...op) {
	last := len(operands) - 1
	emit(opcode, operands, operands[:last], operands[last:])
}

// update emits an instruction that both reads and writes its last operand.
func update(opcode string, operands ...op) {
	emit(opcode, operands, operands, operands[len(operands)-1:])
}

func emit(opcode string, operands, inputs, outputs []op) {
	function.AddInstruction(&ir.Instruction{Opcode: opcode, Operands: slices.Clone(operands), Inputs: slices.Clone(inputs), Outputs: slices.Clone(outputs)})
}

// parameter returns where an argument lies, which may be written too.
func parameter(name string) operand.Mem {
	return must(function.Signature.Params().Lookup(name).Resolve()).Addr
}

// result returns where a result goes.
func result(name string) operand.Mem {
	return must(function.Signature.Results().Lookup(name).Resolve()).Addr
}

// argument loads an argument of eight bytes.
func argument(name string) integer { return copyOf(parameter(name)) }

// A kernel may have three aligned cache lines on the stack. The last is for spans.
const stackLines, spillLine = 3, 2

func stackLine(i int) integer {
	if function.LocalSize == 0 {
		function.AllocLocal((stackLines + 1) * cacheLine)
	}
	line := addressOf(operand.NewStackAddr((i + 1) * cacheLine))
	update("ANDQ", imm(-cacheLine), line)
	return line
}

// pool is a file's constants.
type pool struct {
	global *ir.Global
	places map[string]operand.Mem
}

var constants pool

func newPool() pool {
	global := ir.NewStaticGlobal("constants")
	global.Attributes = attr.RODATA | attr.NOPTR
	return pool{global, map[string]operand.Mem{}}
}

// constant returns a place that holds the words.
func constant(words ...uint64) operand.Mem {
	key := fmt.Sprint(words)
	if _, ok := constants.places[key]; !ok {
		constants.places[key] = constants.global.Base().Offset(constants.global.Size)
		for _, word := range words {
			constants.global.Append(operand.U64(word))
		}
	}
	return constants.places[key]
}
