package files_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ragged"
	"github.com/tensorrepl/tensorrepl/tensorio"
)

// TestMain makes the test binary load one file and report on it, if MEASURE_LOAD names one.
func TestMain(m *testing.M) {
	path := os.Getenv("MEASURE_LOAD")
	if path == "" {
		os.Exit(m.Run())
	}
	if limit, err := strconv.ParseUint(os.Getenv("MEMORY_CAP"), 10, 64); err == nil {
		if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: limit, Max: limit}); err != nil {
			panic(err)
		}
	}
	start := time.Now()
	x, err := tensorio.Load(path)
	elapsed := time.Since(start)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	// Getrusage would count the parent's peak too.
	status, _ := os.ReadFile("/proc/self/status")
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	kibibytes, _ := strconv.Atoi(strings.Fields(peak)[0])
	fmt.Println(elapsed.Seconds(), (*array.Array)(x).Bytes(), kibibytes<<10)
}

func saved(t *testing.T, name string, x *ragged.Tensor) []byte {
	path := filepath.Join(t.TempDir(), name)
	err := tensorio.Save(path, x)
	content, readErr := os.ReadFile(path)
	if err := cmp.Or(err, readErr); err != nil {
		t.Fatal(err)
	}
	return content
}

// gzipped returns text, and then a gibibyte or so of one line or a part of one, in about a megabyte.
func gzipped(start, repeated string) []byte {
	member := func(text string) []byte {
		var out bytes.Buffer
		w := gzip.NewWriter(&out)
		_, _ = w.Write([]byte(text))
		_ = w.Close()
		return out.Bytes()
	}
	return append(member(start), bytes.Repeat(member(strings.Repeat(repeated, 16<<20/len(repeated))), 64)...)
}

func TestFilesBeyondTheLimitsAreRefusedInLittleMemory(t *testing.T) {
	const hugeHeader = "{'descr':'<f8','fortran_order':False,'shape':(99999999999,)}"
	npy := fmt.Sprintf("\x93NUMPY\x01\x00%c\x00%s", len(hugeHeader), hugeHeader)
	var npz bytes.Buffer
	archive := zip.NewWriter(&npz)
	entry, _ := archive.CreateRaw(&zip.FileHeader{Name: "a.npy", CompressedSize64: uint64(len(npy)), UncompressedSize64: 1 << 50})
	_, _ = entry.Write([]byte(npy))
	_ = archive.Close()
	parquet := func(footer string) []byte {
		return append(binary.LittleEndian.AppendUint32([]byte("PAR1"+footer), uint32(len(footer))), "PAR1"...)
	}
	const rows = 0x010203
	emptyRows := saved(t, "x.arrow", ragged.Dense([]int{}, rows, 0))
	word := func(n uint64) []byte { return binary.LittleEndian.AppendUint64(nil, n) }

	for _, c := range []struct {
		name    string
		content []byte
		want    string
	}{
		{"lines.jsonl.gz", gzipped("", "1\n"), "tensorio.MaxBytes"},
		{"line.jsonl.gz", gzipped("", " "), "tensorio.MaxBytes"},
		{"value.json.gz", gzipped("[", "1,"), "tensorio.MaxBytes"},
		{"rows.csv.gz", gzipped("a,b\n", "1,2\n"), "tensorio.MaxBytes"},
		{"tokens.txt.gz", gzipped("", "a b\n"), "tensorio.MaxBytes"},
		{"zeros.npy.gz", gzipped(npy, "\x00"), "tensorio.MaxBytes"},
		{"deep.json", bytes.Repeat([]byte(`{"a":`), 1e6), "nest more than 64 deep"},
		{"shape.npy", []byte(npy), "needs 799999999992 bytes at byte 70"},
		{"shape.npz", npz.Bytes(), "array a: the contents would take more than 256 MiB"},
		{"header.safetensors", word(1 << 40), "the header needs 1099511627776 bytes at byte 8"},
		{"level.lod", slices.Concat(make([]byte, 4), word(1), word(1<<40)), "level 0 needs 1099511627776 bytes at byte 20"},
		{"levels.lod", slices.Concat(make([]byte, 4), word(65)), "the limit is 64"},
		{"repeated.pb", []byte("\x08\x02\x12\x09\x12\x07\x08\x80\x80\x80\x80\x80\x01"), "tensorio.MaxBytes"},
		{"list.parquet", parquet("\x29\xfc\xff\xff\xff\xff\x07"), "the footer at byte 4 is cut short"},
		{"deep.parquet", parquet(strings.Repeat("\xfc", 1e7)), "the footer at byte 4 is damaged"},
		{"rows.arrow", bytes.ReplaceAll(emptyRows, word(rows), word(1<<40)), "batch 0: the contents would take more"},
	} {
		path := filepath.Join(t.TempDir(), c.name)
		if err := os.WriteFile(path, c.content, 0o600); err != nil {
			t.Fatal(err)
		}
		load := exec.Command(os.Args[0])
		load.Env = append(os.Environ(), "MEASURE_LOAD="+path, fmt.Sprint("MEMORY_CAP=", 1<<30))
		if out, _ := load.CombinedOutput(); load.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), c.want) {
			t.Errorf("%s: got %.300s, want %s", c.name, out, c.want)
		}
	}
}
