package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"testing/fstest"
	"time"
)

// files holds contents by path, with forward slashes.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// archive returns the name and the content of the target's archive, which unpacks into one folder.
func (t target) archive() (name string, content []byte, err error) {
	all, err := t.licences()
	if err != nil {
		return "", nil, err
	}
	if err := all.addManual(); err != nil {
		return "", nil, err
	}
	if all[t.program()], err = t.build(); err != nil {
		return "", nil, err
	}
	version, committed, err := origin(all[t.program()])
	if err != nil {
		return "", nil, err
	}
	if t.draft {
		version += "+draft"
	}
	name = fmt.Sprintf("tensorrepl_%s_%s_%s", version, t.system, t.arch)

	// A tree in memory has no owners, modes or times of this machine's.
	tree := fstest.MapFS{}
	for file, data := range all {
		file = path.Join(name, file)
		tree[file] = &fstest.MapFile{Data: data, Mode: 0o644, ModTime: committed}
		addFolders(tree, file, committed)
	}
	tree[path.Join(name, t.program())].Mode = 0o755

	extension, pack := ".tar.gz", packTar
	if t.system == "windows" {
		extension, pack = ".zip", packZip
	}
	var packed bytes.Buffer
	err = pack(&packed, tree)
	return name + extension, packed.Bytes(), err
}

func (f files) addManual() error {
	checkout := os.DirFS(".")
	for _, pattern := range []string{"LICENSE", "*.md", "docs/*.md", "docs/images/*"} {
		names, err := fs.Glob(checkout, pattern)
		if err != nil {
			return err
		}
		for _, name := range names {
			if f[name], err = fs.ReadFile(checkout, name); err != nil {
				return err
			}
		}
	}
	return nil
}

// addFolders adds those above a file, which the tree would otherwise imply as read-only.
func addFolders(tree fstest.MapFS, file string, modified time.Time) {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		tree[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: modified}
	}
}

func packTar(w io.Writer, tree fs.FS) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	return errors.Join(archive.AddFS(tree), archive.Close(), compressed.Close())
}

func packZip(w io.Writer, tree fs.FS) error {
	archive := zip.NewWriter(w)
	return errors.Join(archive.AddFS(tree), archive.Close())
}
