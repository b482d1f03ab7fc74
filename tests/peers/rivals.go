package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"log"
	"math"
	"slices"
	"strings"
)

var errUnmatched = errors.New("no peer gives our result; -v says why")

// rivals is python/serve.py, which runs the peers' methods.
type rivals struct {
	*process
	verbose bool
}

func call(function string, arguments ...any) string {
	request, _ := json.Marshal(append([]any{function}, arguments...)) // strings, numbers and bools cannot fail
	return string(request)
}

// A method is one line of a case, ready to be timed.
type method struct {
	line
	seconds timer
	rough   float64
}

// fastest checks every method of a case against our result, and times those that could be the fastest.
func (r rivals) fastest(t *table, cells *session, c *entry, batch float64) (best method, seconds float64, err error) {
	expected := ""
	if _, unchecked := c.find("unchecked"); !unchecked {
		expected = cells.export(c.code)
	}
	r.ask(call("expect", expected))

	var methods []method
	for k, l := range c.lines {
		if !slices.Contains(peers, l.key) {
			continue
		}
		operands := [][3]string{}
		for _, operand := range t.peerOperands(c, l) {
			if own, ok := operand.find(l.key); ok {
				operands = append(operands, [3]string{operand.name, "", own})
			} else {
				operands = append(operands, [3]string{operand.name, cells.exportOperand(operand)})
			}
		}
		var first struct {
			Seconds float64
			Refusal string
		}
		answer := r.ask(call("prepare", k, l.key, l.text, operands, c.cotangent != nil))
		if err := cmp.Or(cells.err, r.err, json.Unmarshal([]byte(answer), &first)); err != nil {
			return best, 0, err
		}
		if first.Refusal != "" {
			if r.verbose && !strings.Contains(first.Refusal, "no such type") {
				log.Printf("    %s %s: %s", l.key, l.text, first.Refusal)
			}
			continue
		}
		methods = append(methods, method{l, func(calls int) float64 { return r.seconds(call("seconds", k, calls)) }, first.Seconds})
	}
	if len(methods) == 0 {
		return best, 0, errUnmatched
	}

	// Early calls can be slow by a lazy import or by fresh memory, so only a wide margin rules a method out.
	slices.SortFunc(methods, func(a, b method) int { return cmp.Compare(a.rough, b.rough) })
	seconds = math.Inf(1)
	for k, m := range methods {
		if k > 0 && (m.rough > max(15*seconds, 0.1) || estimate(m.seconds, batch/2) > 2*seconds) {
			continue
		}
		if took := perCall(m.seconds, batch); took < seconds {
			best, seconds = m, took
		}
	}
	r.rest()
	return best, seconds, r.err
}

func (r rivals) rest() { r.ask(call("rest")) }

// peerOperands returns the operands that a peer's method needs, where the peer may have its own way to make some.
func (t *table) peerOperands(c *entry, method line) []*entry {
	if c.cotangent != nil {
		method.text += " x cotangent"
	}
	withInput := table{operands: append([]*entry{{name: "x", code: "x"}}, t.operands...)}
	return withInput.operandsOf(c, method.text, func(operand *entry) string {
		own, _ := operand.find(method.key)
		return own
	})
}

// sessionOperands returns what a session must define to run a case, and to hand the peers theirs.
func (t *table) sessionOperands(j job, withPeers bool) []*entry {
	code := j.of.code
	if bytes, _ := j.of.find("core"); j.core {
		code += " " + bytes
	}
	for _, l := range j.of.lines {
		if withPeers && slices.Contains(peers, l.key) {
			for _, operand := range t.peerOperands(j.of, l) {
				code += " " + operand.name
			}
		}
	}
	return t.operandsOf(j.of, code, goCode)
}
