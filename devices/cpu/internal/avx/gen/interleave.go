package main

import (
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// interleave emits some copies of code that has no branches, an instruction from each in turn. A processor
// cannot look far enough ahead to overlap long chains that come one after the other. The copies share each
// constant that they do not change.
func interleave(copies int, emitCopy func(i int)) {
	first := len(function.Nodes)
	for i := range copies {
		emitCopy(i)
	}
	var inTurn []*ir.Instruction
	writes := map[reg.ID]int{}
	for _, node := range function.Nodes[first:] {
		inTurn = append(inTurn, node.(*ir.Instruction))
		for _, r := range node.(*ir.Instruction).OutputRegisters() {
			writes[r.ID()]++
		}
	}
	function.Nodes = function.Nodes[:first]
	length, shared := len(inTurn)/copies, map[reg.ID]vector{}
	for i := range inTurn {
		instruction, original := inTurn[i%copies*length+i/copies], inTurn[i/copies]
		if v := constantOf(instruction); instruction != original && v != nil && writes[v.ID()] == 1 {
			shared[v.ID()] = constantOf(original)
			continue
		}
		for _, operands := range [][]op{instruction.Operands, instruction.Inputs} {
			for k, o := range operands {
				if v, ok := o.(vector); ok && shared[v.ID()] != nil {
					operands[k] = low(shared[v.ID()], int(v.Size()))
				}
			}
		}
		function.AddInstruction(instruction)
	}
}

// constantOf returns the vector that an instruction fills from the file's constants alone, or nil.
func constantOf(instruction *ir.Instruction) vector {
	if m, _ := instruction.Operands[0].(operand.Mem); m.Symbol != constants.global.Symbol || len(instruction.Inputs) != 1 {
		return nil
	}
	v, _ := instruction.Outputs[0].(vector)
	return v
}
