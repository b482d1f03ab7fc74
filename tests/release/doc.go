// Package release installs tensorrepl in each documented way, and uses it away from the source and from Go.
package release
