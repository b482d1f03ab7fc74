package scene

import (
	_ "embed"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"
)

//go:embed deck.js
var deckScript string

// Deck is a list of cards that open. It needs only what an untrusted notebook keeps. Where scripts run,
// buttons step through the cards, and each picture goes live when its card opens.
// Its texts are HTML.
type Deck struct {
	Title   string
	Notes   []string
	Cards   []Card
	Open    bool // every card, for good
	Sources []Source
}

// Card is a line that opens to some more and a picture. One without a Body is only that line.
type Card struct {
	Depth      int
	Head, Body string
	Start      bool          // the last such card is open at first, or else the first of all
	Picture    func() *Scene // it, or what it returns, may be nil
	Instead    string        // of a picture that there is no room for
}

const deckBytes = 280_000 // for a whole deck, as far as leaving out pictures can help

// HTML returns the deck, with as many pictures as there is room for: that of the open card, then the first.
func (d Deck) HTML() string {
	start, room := 0, deckBytes-len(liveScript)-len(deckScript)
	for i, card := range d.Cards {
		if room -= len(card.Head) + len(card.Body) + 400; card.Start && card.Body != "" {
			start = i
		}
	}
	pictures, calls := make([]string, len(d.Cards)), make([]string, len(d.Cards))
	for _, i := range slices.Concat([]int{start}, span(0, start), span(start+1, len(d.Cards))) {
		if i >= len(d.Cards) || d.Cards[i].Picture == nil {
			continue
		}
		pictures[i] = `<div style="opacity:.65">` + d.Cards[i].Instead + "</div>"
		if room < 0 {
			continue
		}
		picture, call := "", ""
		if s := d.Cards[i].Picture(); s != nil {
			picture, call = s.parts(d.Sources)
		}
		if room -= len(picture) + len(call); room >= 0 {
			pictures[i], calls[i] = picture, call
		}
	}
	var b, script strings.Builder
	for i, card := range d.Cards {
		indent := fmt.Sprintf("margin-left:%dpx", 18*card.Depth)
		if card.Body == "" {
			fmt.Fprintf(&b, `<div style="%s;padding:2px 0 2px 14px;white-space:pre">%s</div>`, indent, card.Head)
			continue
		}
		open := ""
		if d.Open || i == start {
			open = " open"
		}
		fmt.Fprintf(&b, `<details style="%s"%s><summary style="white-space:pre;padding:2px 0;cursor:pointer">%s</summary>`+
			`<div style="margin:2px 0 8px 4px;padding-left:24px;border-left:2px solid rgba(128,128,128,0.3)">`+
			`<div style="white-space:pre">%s</div>%s</div></details>`, indent, open, card.Head, card.Body, pictures[i])
		fmt.Fprintf(&script, "() => {%s},\n", calls[i])
	}
	class := fmt.Sprintf("tensorrepl-deck-%x", crc32.ChecksumIEEE([]byte(b.String())))
	page := fmt.Sprintf(`<div class="tensorrepl-deck %s mathjax_ignore tex2jax_ignore" style="font-family:%s;font-size:12.5px;line-height:1.5;overflow-x:auto">`+
		`<div style="font-size:14px;margin-bottom:4px">%s</div><div>%s</div>%s</div>`, class, monoFamily, d.Title, strings.Join(d.Notes, "<br>"), b.String())
	if d.Open || script.Len() == 0 {
		return page
	}
	return fmt.Sprintf("%s<script>(() => {\n%s\n%s\nstepThrough(%q, [\n%s]);\n})()</script>", page, liveScript, deckScript, "."+class, script.String())
}

func span(lo, hi int) (numbers []int) {
	for ; lo < hi; lo++ {
		numbers = append(numbers, lo)
	}
	return numbers
}
