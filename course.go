package tensorrepl

import (
	"embed"
	"io/fs"
)

//go:embed notebooks/*.ipynb
var course embed.FS

// Course returns the notebooks of the course, whose names sort in the order of reading.
func Course() fs.FS { return course }
