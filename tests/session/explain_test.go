package session_test

import "testing"

func TestExplain(t *testing.T) {
	u := start(t)
	u.ok("x := ragged.Of([][]float32{{1, 2}, {3}})\nfunc centre(v *ragged.Tensor) *ragged.Tensor {\n\treturn ops.Sub(v, ops.Mean(v, 0))\n}")
	match(t, u.ok("%%explain\ny := centre(x)\nops.Cond([]bool{true, false}, y, ops.Neg, func(v *ragged.Tensor) *ragged.Tensor {\n\treturn ops.Exp(v)\n})").String(),
		`(?s)1 Mean [^\n]* cell 1:3\n +return ops.Sub.*2 Sub [^\n]* cell 1:3\n.*3 Cond [^\n]* cell 2:3\n.*4 Neg [^\n]* cell 2:3\n.*5 Exp [^\n]* cell 2:4\n.*-0.5`)
	match(t, u.ok("run := visual.Trace(func() {\n\tops.Last(y)\n})\nrun.Fate(y, 0, 0)").String(), `(?s)dropped by step 1, Last.*cell 3:2\n`)
	failed := u.fails("%explain ops.Gather(ops.Reverse(x), []int{8})", `cell 4:1:10: Gather: indices\[0\] is 8`)
	match(t, failed.String(), `(?s)1 Reverse.*2 Gather failed`)
	u.fails("%explain", "usage: %explain CODE")
	u.fails("%explain missing", "undefined: missing")
	u.fails(`%explain panic("mine")`, "mine")
	match(t, u.ok("%explain 1 + 1").String(), `(?s)No op ran.*2`)
}
