// Package tests holds what the black-box tests share.
package tests

import _ "embed" // for the conformance cases

// OpCases is the op conformance cases, one JSON object a line. It is embedded so that a test binary can
// run on a machine that has only a GPU driver.
//
//go:embed testdata/ops.jsonl
var OpCases []byte
