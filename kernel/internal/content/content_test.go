package content

import (
	"math"
	"strings"
	"testing"

	"github.com/tensorrepl/tensorrepl/visual/display"
)

func TestBundlesAreAlwaysValid(t *testing.T) {
	for want, data := range map[string]display.MIMEMap{
		`{"data":{},"metadata":{}}`:                nil,
		`{"image/png":"AQI=","text/html":"<b>"}`:   {"text/html": "<b>", "image/png": []byte{1, 2}},
		`{"application/geo+json":[1]}`:             {"application/geo+json": []int{1}},
		`cannot show application/json: json: unsu`: {"application/json": math.NaN()},
		`cannot show text/html: its content must`:  {"text/html": 7},
	} {
		if got := string(MustMarshal(NewBundle(display.Data{Data: data}))); !strings.Contains(got, want) {
			t.Errorf("got %s, want %s in it", got, want)
		}
	}
}
