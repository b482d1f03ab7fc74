// Package mimetype says what form a notebook expects of each type of content.
package mimetype

import "strings"

// IsJSON reports whether a type's content is a JSON value. That of every other type, even "model/gltf+json", is a string.
func IsJSON(mime string) bool {
	subtype, ok := strings.CutPrefix(mime, "application/")
	return ok && (subtype == "json" || strings.HasSuffix(subtype, "+json"))
}
