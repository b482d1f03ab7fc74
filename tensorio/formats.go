package tensorio

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/arrowcol"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/csvcol"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/parquetcol"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/tfproto"
)

// format is a kind of file. Its functions work on the CPU, and panic with a *source.Error.
type format struct {
	extensions []string
	streams    bool // it is read from front to back, so a compressed file need not be held in memory
	read       func(*source.File, settings) *array.Array
	write      func(*array.Array) []byte
}

var formats = []format{
	{[]string{".jsonl", ".ndjson", ".jsonlines"}, true, readJSONLines, writeJSONLines},
	{[]string{".json"}, true, readJSON, writeJSON},
	{[]string{".csv"}, true, readCSV(','), writeCSV(',')},
	{[]string{".tsv", ".tab"}, true, readCSV('\t'), writeCSV('\t')},
	{[]string{".txt"}, true, readTokens, writeTokens},
	{[]string{".npy"}, false, readNPY, writeNPY},
	{[]string{".npz"}, false, readNPZ, writeNPZ},
	{[]string{".safetensors"}, false, readSafetensors, writeSafetensors},
	{[]string{".arrow", ".feather", ".ipc"}, false, readArrow, arrowcol.WriteFile},
	{[]string{".arrows"}, false, readArrow, arrowcol.WriteStream},
	{[]string{".parquet", ".pq"}, false, readParquet, parquetcol.Write},
	{[]string{".lod"}, false, readLoD, writeLoD},
	{[]string{tensorFlowExtension}, false, readTensorProto, tfproto.Write},
}

// findFormat returns the format that a name ends in, and whether .gz follows that.
func findFormat(name string) (_ format, gzipped bool, _ error) {
	name, gzipped = strings.CutSuffix(strings.ToLower(name), ".gz")
	var known []string
	for _, f := range formats {
		if slices.Contains(f.extensions, filepath.Ext(name)) {
			return f, gzipped, nil
		}
		known = append(known, f.extensions[0])
	}
	return format{}, false, fmt.Errorf("the extension %q names no format; those known are %s", filepath.Ext(name), strings.Join(known, " "))
}

func readArrow(f *source.File, s settings) *array.Array   { return arrowcol.Read(f, s.needed()) }
func readParquet(f *source.File, s settings) *array.Array { return parquetcol.Read(f, s.needed()) }

func readCSV(usualDelimiter byte) func(*source.File, settings) *array.Array {
	return func(f *source.File, s settings) *array.Array {
		return csvcol.Read(s.text(f), usualDelimiter, s.csv, s.needed())
	}
}

func writeCSV(delimiter byte) func(*array.Array) []byte {
	return func(a *array.Array) []byte { return csvcol.Write(a, delimiter) }
}
