package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tensorrepl/tensorrepl/internal/array"
	"github.com/tensorrepl/tensorrepl/ragged"
)

// The exit statuses of diff(1).
const statusDifferent, statusTrouble exitStatus = 1, 2

func diffCommand() *cobra.Command {
	var flags fileFlags
	trouble := func(_ *cobra.Command, err error) error {
		fmt.Fprintln(os.Stderr, "tensorrepl:", err)
		return statusTrouble
	}
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare the values in two files",
		Long: "Compare the values in two files, which may have different formats, and print the first places that differ.\n\n" +
			"The exit status is 0 if they are equal, 1 if they differ, and 2 if one cannot be read.",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return trouble(cmd, fmt.Errorf("diff takes two files, got %d\nusage: %s", len(args), cmd.UseLine()))
			}
			a, listA, errA := flags.load(cmd, args[0])
			b, listB, errB := flags.load(cmd, args[1])
			var found string
			switch err := errors.Join(errA, errB); {
			case err != nil:
				return trouble(cmd, err)
			case a != nil && b != nil:
				found = ragged.Diff(a, b)
			case a != nil:
				found = "a is a tensor, b is a list"
			case b != nil:
				found = "a is a list, b is a tensor"
			default:
				found = strings.Join(diffLists(listA, listB), "\n")
			}
			if found == "" {
				return nil
			}
			fmt.Printf("a: %s\nb: %s\n%s\n", args[0], args[1], found)
			return statusDifferent
		},
	}
	cmd.SetFlagErrorFunc(trouble)
	flags.addTo(cmd)
	return cmd
}

// diffLists describes how two lists differ as a whole, or else in their first item that does.
func diffLists(a, b *ragged.List) (found []string) {
	describe := func(l *ragged.List) string {
		if l == nil {
			return "unset"
		}
		return fmt.Sprintf("a list of %d × %v (element shape %v, maximum size %d)", l.Len(), l.DType(), array.PartialShape(l.ElementShape()), l.MaxSize())
	}
	if describe(a) != describe(b) {
		return []string{fmt.Sprintf("a is %s, b is %s", describe(a), describe(b))}
	}
	for i := 0; a != nil && i < a.Len() && found == nil; i++ {
		if a.DType() == ragged.Variant {
			found = diffLists(a.ListAt(i), b.ListAt(i))
		} else if x, y := a.At(i), b.At(i); (x == nil) != (y == nil) {
			found = []string{"only one of them is set"}
		} else if x != nil && !ragged.Equal(x, y) {
			found = strings.Split(ragged.Diff(x, y), "\n")
		}
		for k := range found {
			found[k] = fmt.Sprintf("item %d: %s", i, found[k])
		}
	}
	return found
}
