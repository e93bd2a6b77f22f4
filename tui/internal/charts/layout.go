package charts

import (
	"slices"

	"driftscope/internal/render/chart"
	"driftscope/internal/render/text"
)

// The least room of a chart, and the width at which it is comfortable.
const (
	leastWidth  = 22
	leastHeight = 8
	roomyWidth  = 40
	gutter      = 2

	abreastWidth = 108 // in which three charts are comfortable side by side
)

// A tile is a chart's place in the deck.
type tile struct {
	kind                string
	x, y, width, height int
	picture             chart.Picture
}

// tiles shares the room out. The first two charts get the top row, which is the
// tallest. If not all fit, the focused one is among those that do.
func (d *Deck) tiles() []tile {
	kinds := d.shown()
	if d.Full {
		kinds = []string{d.focused()}
	}
	if d.Projector && len(kinds) > 2 {
		if kinds = kinds[:2]; !slices.Contains(kinds, d.focused()) {
			kinds[1] = d.focused()
		}
	}
	if slices.Contains(kinds, landscape) {
		return d.besideLandscape(kinds)
	}
	counts := d.rowCounts(len(kinds))
	fit := 0
	for _, n := range counts {
		fit += n
	}
	if slices.Index(kinds, d.focused()) >= fit {
		kinds[fit-1] = d.focused()
	}

	var tiles []tile
	lesser := max(leastHeight+1, d.height*3/(3*len(counts)+2)) // the top row weighs 5, the others 3
	y := 0
	for row, n := range counts {
		height := lesser - 1
		if row == 0 {
			height = d.height - lesser*(len(counts)-1)
		}
		for i := range n {
			left, right := i*(d.width+gutter)/n, (i+1)*(d.width+gutter)/n-gutter
			tiles = append(tiles, tile{kind: kinds[len(tiles)], x: left, y: y, width: right - left, height: height})
		}
		y += height + 1
	}
	return tiles
}

// rowCounts returns the number of charts in each row, for up to n charts.
func (d *Deck) rowCounts(n int) []int {
	across := max((d.width+gutter)/(leastWidth+gutter), 1)
	rows := max((d.height+1)/(leastHeight+1), 1)
	// A curve needs rows more than columns, so three charts stack only where there is height to spare.
	abreast := n == 3 && across >= 3 && (d.height < 22 || d.width >= abreastWidth && d.height < 28)
	if rows == 1 || abreast {
		return []int{min(n, across)}
	}
	top := min(n, 2, max(d.width/32, 1))
	counts, rest := []int{top}, n-top
	comfortable := max(d.width/roomyWidth, top)
	for left := min(rows-1, (rest+comfortable-1)/comfortable); left > 0; left-- {
		count := min((rest+left-1)/left, across)
		counts, rest = append(counts, count), rest-count
	}
	return counts
}

// LeftOut is the number of charts that were asked for but have no room.
func (d *Deck) LeftOut() int {
	if d.Full {
		return 0
	}
	return len(d.shown()) - len(d.tiles())
}

// View draws the deck in exactly its room.
func (d *Deck) View() []string {
	d.drawn = d.tiles()
	lines := make([]string, d.height)
	for i := range d.drawn {
		t := &d.drawn[i]
		for y, line := range d.draw(t, i > 0 && d.drawn[i-1].kind != landscape) {
			if t.x > 0 {
				line = lines[t.y+y] + text.Spaces(gutter) + line
			}
			lines[t.y+y] = line
		}
	}
	return lines
}

func (d *Deck) draw(t *tile, afterChart bool) []string {
	focused := d.focusShown && len(d.drawn) > 1 && t.kind == d.focused()
	if t.kind == landscape {
		return text.Block(d.Landscape(focused), t.width, t.height)
	}
	c := d.chart(t.kind, t.width)
	if t.x > 0 && afterChart && t.kind != variance {
		c.X.Label = "" // the first chart has said it
	}
	if focused {
		c.Title, c.Inks.Title = "▸ "+c.Title, d.scene.Theme.Accent
	}
	t.picture = c.Render(t.width, t.height)
	return t.picture.Lines
}
