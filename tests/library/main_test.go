// Package library_test checks the wider op library: against its peers, by its laws, on bad input, and on three real jobs.
package library_test

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/devices"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/repl"
	"github.com/tensorrepl/tensorrepl/repl/engine"
	"github.com/tensorrepl/tensorrepl/tests/internal/rules"
)

type (
	T = *ragged.Tensor
	L = *ragged.List
)

// TestMain runs the suite on the device that TENSORREPL_TEST_DEVICE names, or else on the CPU.
func TestMain(m *testing.M) {
	if err := devices.Use(cmp.Or(os.Getenv("TENSORREPL_TEST_DEVICE"), "cpu")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	m.Run()
}

// run runs a cell, and returns the values of its final expression.
func run(t *testing.T, e *engine.Engine, code string) []any {
	t.Helper()
	values, failure := e.Run(context.Background(), repl.Cell{Code: code, Name: "cell"})
	if failure != nil {
		t.Fatal(failure.Text())
	}
	return values
}

func requireRules(t *testing.T, value any) {
	t.Helper()
	if err := rules.Check(value); err != nil {
		t.Fatal(err)
	}
}

func requireEqual(t *testing.T, got, want T) {
	t.Helper()
	requireRules(t, got)
	if diff := ragged.Diff(got, want); diff != "" {
		t.Fatalf("got (a) %v, want (b) %v:\n%s", got, want, diff)
	}
}

func requirePrints(t *testing.T, got any, want string) {
	t.Helper()
	requireRules(t, got)
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func requireRefusal(t *testing.T, call func(), phrase string) {
	t.Helper()
	if err := ragged.Try(call); err == nil || !strings.Contains(err.Error(), phrase) {
		t.Errorf("got the error %v, want one with %q", err, phrase)
	}
}
