package display_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

type note struct{}

func (note) HTML() string     { return "<i>note</i>" }
func (note) Markdown() string { return "*note*" }

type namedNote struct{ note }

func (namedNote) String() string { return "a note" }

// foreign renders itself without this package's names.
type foreign struct{}

func (foreign) Render() struct{ Data, Metadata, Transient map[string]any } {
	return struct{ Data, Metadata, Transient map[string]any }{Data: map[string]any{"text/html": "<p>"}}
}

func TestContent(t *testing.T) {
	gif := []byte("GIF89a")
	picture := filepath.Join(t.TempDir(), "picture.svg")
	if err := os.WriteFile(picture, []byte("<svg/>"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		content display.Data
		want    display.MIMEMap
	}{
		{display.HTML("<p>"), display.MIMEMap{"text/html": "<p>", "text/plain": "<p>"}},
		{display.JavaScript("f()"), display.MIMEMap{"application/javascript": "f()", "text/plain": "f()"}},
		{display.Latex("$x$"), display.MIMEMap{"text/latex": "$x$", "text/plain": "$x$"}},
		{display.Math("x"), display.MIMEMap{"text/latex": "$$x$$", "text/plain": "x"}},
		{display.PDF(gif), display.MIMEMap{"application/pdf": gif, "text/plain": "[application/pdf, 6 bytes]"}},
		{display.JSON(map[string]any{"a": 1}), display.MIMEMap{"application/json": map[string]any{"a": 1}, "text/plain": `{"a":1}`}},
		{display.Auto("words"), display.MIMEMap{"text/plain": "words"}},
		{display.Auto([]byte("words")), display.MIMEMap{"text/plain": "words"}},
		{display.Auto(bytes.NewReader(gif)), display.MIMEMap{"image/gif": gif, "text/plain": "[image/gif, 6 bytes]"}},
		{display.Any("application/json", "[1]"), display.MIMEMap{"application/json": json.RawMessage("[1]"), "text/plain": "[1]"}},
		{display.Any("model/gltf+json", []byte("{}")), display.MIMEMap{"model/gltf+json": "{}", "text/plain": "{}"}},
		{display.Any("text/html", strings.NewReader("<p>")), display.MIMEMap{"text/html": "<p>", "text/plain": "<p>"}},
		{display.File("", picture), display.MIMEMap{"image/svg+xml": "<svg/>", "text/plain": "[image/svg+xml, 6 bytes]"}},
		{display.Auto(note{}), display.MIMEMap{"text/html": "<i>note</i>", "text/markdown": "*note*", "text/plain": "*note*"}},
		{display.Auto(namedNote{}), display.MIMEMap{"text/html": "<i>note</i>", "text/markdown": "*note*", "text/plain": "a note"}},
		{display.Auto(foreign{}), display.MIMEMap{"text/html": "<p>", "text/plain": "<p>"}},
	} {
		if !reflect.DeepEqual(c.content.Data, c.want) {
			t.Errorf("got %q, want %q", c.content.Data, c.want)
		}
	}
}

func TestAnImageGivesItsSize(t *testing.T) {
	content := display.Auto(image.NewGray(image.Rect(1, 1, 4, 3)))
	if got := fmt.Sprint(content.Metadata); got != "map[image/png:map[height:2 width:3]]" {
		t.Errorf("got %s", got)
	}
}

func TestMisusePanicsWithTheCause(t *testing.T) {
	for cause, misuse := range map[string]func(){
		"cannot render a int": func() { display.Auto(3) },
		"absent.png":          func() { display.File("", "absent.png") },
		"too large":           func() { display.Image(image.NewUniform(color.Black)) },
		"invalid image size":  func() { display.Image(image.NewGray(image.Rectangle{})) },
		"invalid character":   func() { display.Any("application/json", "nonsense") },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, cause) {
					t.Errorf("got %q, want %q in it", got, cause)
				}
			}()
			misuse()
		}()
	}
}

// An ordinary program gets the plain text of each display.
func ExampleLive() {
	status := display.Live(display.Markdown("*working*"))
	status.Update("done")
	// Output:
	// *working*
	// done
}
