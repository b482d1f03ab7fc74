package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl"
)

func tutorialCommand() *cobra.Command {
	const usualFolder = "tensorrepl-course"
	return &cobra.Command{
		Use:   "tutorial [DIR]",
		Short: "Write out the course's notebooks",
		Long:  "Write the course's notebooks into DIR, or into " + usualFolder + ". A file that exists is left as it is.",
		Args:  cobra.MaximumNArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return writeCourse(append(args, usualFolder)[0]) },
	}
}

func writeCourse(folder string) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	err := fs.WalkDir(tensorrepl.Course(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(tensorrepl.Course(), name)
		if err != nil {
			return err
		}
		path := filepath.Join(folder, entry.Name())
		switch err := writeNew(path, content); {
		case errors.Is(err, fs.ErrExist):
			fmt.Println("kept ", path, "(it exists)")
		case err != nil:
			return err
		default:
			fmt.Println("wrote", path)
		}
		return nil
	})
	if err == nil {
		fmt.Println("\nRun \"tensorrepl install\" once, then open the first in Jupyter. Without Jupyter, \"tensorrepl run FILE\" shows one here.")
	}
	return err
}

// writeNew makes a file that does not exist yet. It leaves no part of one, which a later run would keep.
func writeNew(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
