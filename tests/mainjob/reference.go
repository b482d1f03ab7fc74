package mainjob

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

// checkSaved compares whole results with those of plain Go on what encoding/json reads.
func (f facts) checkSaved(t *testing.T, dir string) {
	text, err := os.ReadFile(f.path(t))
	if err != nil {
		t.Fatal(err)
	}
	var x []any
	for line := range bytes.Lines(text) {
		var record map[string]any
		if err := json.Unmarshal(line, &record); err != nil {
			t.Fatal(err)
		}
		if f.flatten {
			x = append(x, record[f.field].([]any)...)
		} else {
			x = append(x, record[f.field])
		}
	}

	sorted := slices.Clone(x)
	slices.SortStableFunc(sorted, func(a, b any) int { return len(b.([]any)) - len(a.([]any)) })
	var branched, last, instances []any
	for _, item := range x {
		last = append(last, innermost(item, f.levels, lastRow))
		instances = append(instances, lastInstance(item, f.levels))
		if len(item.([]any))%2 == 0 {
			item = innermost(item, f.levels, reversed)
		}
		branched = append(branched, item)
	}
	for name, want := range map[string][]any{"sorted": sorted, "branched": branched, "last": last, "instances": instances} {
		var got []any
		text, err := os.ReadFile(filepath.Join(dir, name+".json"))
		if err == nil {
			err = json.Unmarshal(text, &got)
		}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs from plain Go's result (%v)", name, err)
		}
	}
}

// innermost replaces each innermost sequence of an item.
func innermost(item any, levels int, replace func([]any) any) any {
	if levels == 1 {
		return replace(item.([]any))
	}
	replaced := []any{}
	for _, inner := range item.([]any) {
		replaced = append(replaced, innermost(inner, levels-1, replace))
	}
	return replaced
}

func reversed(rows []any) any {
	rows = slices.Clone(rows)
	slices.Reverse(rows)
	return rows
}

func lastRow(rows []any) any {
	if len(rows) == 0 {
		return nil
	}
	return rows[len(rows)-1]
}

// lastInstance returns the last row under an item, or else a row of zeros. Only events are ever empty.
func lastInstance(item any, levels int) any {
	for range levels {
		if item = lastRow(item.([]any)); item == nil {
			return map[string]any{"pt": 0.0, "eta": 0.0, "phi": 0.0, "mass": 0.0, "charge": 0.0}
		}
	}
	return item
}
