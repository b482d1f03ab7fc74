package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// table is a Go array of kernels that share a signature. Its keys are constants of packages device and dtype.
type table struct {
	name, kind, signature string
	size                  string // as the array's type starts
	rows                  map[string][]string
}

// newTable declares the type of the kernels too, if it is given its doc.
func newTable(name, size, kind, signature, doc string) *table {
	if doc != "" {
		declare(fmt.Sprintf("%stype %s func%s\n\n", comment(kind, doc), kind, signature))
	}
	return &table{name, kind, signature, size, map[string][]string{}}
}

// add adds a kernel under a row's key and the keys of some columns.
func (t *table) add(row string, columns []string, body func()) {
	bare := func(key string) string { return key[strings.Index(key, ".")+1:] }
	name := strings.ToLower(t.name[:1]) + t.name[1:len(t.name)-1] + bare(row) + bare(columns[0])
	kernel(name, t.signature, "", body)
	for _, column := range columns {
		t.rows[row] = append(t.rows[row], column+": "+name)
	}
}

// close declares the array, which is empty on other processors.
func (t *table) close(doc string) {
	head := fmt.Sprintf("%svar %s = %s%s{", comment(t.name, doc), t.name, t.size, t.kind)
	declare(head)
	for _, row := range slices.Sorted(maps.Keys(t.rows)) {
		fmt.Fprintf(&declarations.amd64, "\n%s: {%s},", row, strings.Join(t.rows[row], ", "))
	}
	declare("\n}\n\n")
}

func declare(text string) {
	declarations.amd64.WriteString(text)
	declarations.other.WriteString(text)
}

func comment(name, doc string) string {
	if doc == "" {
		return ""
	}
	return "// " + name + " " + strings.ReplaceAll(doc, "\n", "\n// ") + "\n"
}
