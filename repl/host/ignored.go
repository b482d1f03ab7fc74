package host

import "fmt"

// Ignored tells of an error that a statement at a place dropped.
func (rt *Runtime) Ignored(place string, err error) {
	if err != nil {
		fmt.Fprintf(rt.stderr(), "%s: ignored error: %v\n", place, err)
	}
}
