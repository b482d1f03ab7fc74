package tensorio

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/npy"
	"github.com/tensorrepl/tensorrepl/tensorio/internal/source"
)

func readNPY(f *source.File, _ settings) *array.Array { return npy.Read(f, f.Stream(), f.Size()) }

func writeNPY(a *array.Array) []byte {
	if a.Kind() == array.Bundle {
		panic(source.Errorf("an .npy file holds one array; an .npz file holds a bundle"))
	}
	return slices.Concat(npy.Write(a))
}

func readNPZ(f *source.File, s settings) *array.Array {
	archive, err := zip.NewReader(f, int64(f.Size()))
	if !errors.Is(err, zip.ErrInsecurePath) { // the names never become paths
		source.Check(err, "the zip directory at the end of the file")
	}
	archive.RegisterDecompressor(zip.Deflate, flate.NewReader)
	names := make([]string, len(archive.File))
	for k, entry := range archive.File {
		names[k] = strings.TrimSuffix(entry.Name, ".npy")
	}
	return readBundle(names, s, func(k int) *array.Array {
		r, err := archive.File[k].Open()
		source.Check(err, "its zip entry")
		defer r.Close()
		a := npy.Read(f, r, int(archive.File[k].UncompressedSize64))
		_, err = io.Copy(io.Discard, r) // the checksum is tested at the end
		source.Check(err, "its zip entry")
		return a
	})
}

func writeNPZ(a *array.Array) []byte {
	var out bytes.Buffer
	out.Grow(a.Bytes())
	archive := zip.NewWriter(&out)
	eachMember(a, ".npz", func(name string, member *array.Array) {
		header, content := npy.Write(member)
		w, err := archive.CreateHeader(&zip.FileHeader{Name: name + ".npy"})
		if err == nil {
			_, err = io.Copy(w, io.MultiReader(bytes.NewReader(header), bytes.NewReader(content)))
		}
		source.Check(err, "its zip entry")
	})
	source.Check(archive.Close(), "the zip directory")
	return out.Bytes()
}
