package charts

import "slices"

// ShowsLandscape reports whether the landscape has a place in the deck.
func (d *Deck) ShowsLandscape() bool {
	_, _, ok := d.LandscapeSize()
	return ok
}

// LandscapeSize is the room that the deck leaves for the landscape, if it shows one.
func (d *Deck) LandscapeSize() (width, height int, ok bool) {
	t := d.tiles()[0]
	return t.width, t.height, t.kind == landscape
}

// ToggleLandscape puts the landscape beside the charts, or takes it away.
func (d *Deck) ToggleLandscape() {
	if d.ShowsLandscape() {
		d.Full, d.focusShown = false, false
		if d.chosen = slices.DeleteFunc(slices.Clone(d.chosen), isLandscape); len(d.chosen) == 0 || slices.Equal(d.chosen, d.defaults()) {
			d.chosen = nil
		}
		return
	}
	d.chosen = append([]string{landscape}, slices.DeleteFunc(d.shown(), isLandscape)...)
	d.focus = landscape
}

func isLandscape(kind string) bool { return kind == landscape }

// besideLandscape gives the landscape the left of the room, and stacks as many charts as fit beside it.
func (d *Deck) besideLandscape(kinds []string) []tile {
	kinds = slices.DeleteFunc(kinds, isLandscape)
	if len(kinds) == 0 || d.width < 2*leastWidth+gutter {
		return []tile{{kind: landscape, width: d.width, height: d.height}}
	}
	n := min(len(kinds), max((d.height+1)/(leastHeight+3), 1))
	if slices.Index(kinds, d.focused()) >= n {
		kinds[n-1] = d.focused()
	}
	left := max(d.width/2, min(d.width*3/5, d.width-roomyWidth-gutter))
	tiles := []tile{{kind: landscape, width: left, height: d.height}}
	for i, kind := range kinds[:n] {
		top, bottom := i*(d.height+1)/n, (i+1)*(d.height+1)/n-1
		tiles = append(tiles, tile{kind: kind, x: left + gutter, y: top, width: d.width - left - gutter, height: bottom - top})
	}
	return tiles
}
