package charts

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/tui/worker"
)

// CursorAt focuses the chart under a cell of the deck, and returns the
// iteration shown there. It is false if the cell is on no time axis.
func (d *Deck) CursorAt(x, y int) (int, bool) {
	for _, t := range d.drawn {
		if x < t.x || x >= t.x+t.width || y < t.y || y >= t.y+t.height {
			continue
		}
		d.focus = t.kind
		at, ok := t.picture.XAt(x - t.x)
		if !ok || t.kind == variance {
			return 0, false
		}
		return d.nearest(at), true
	}
	return 0, false
}

// CursorMoved returns the cursor that many columns to the right, or to the left
// if negative, and at least one recorded point away. Past the present there is none.
func (d *Deck) CursorMoved(columns int) int {
	s := d.scene
	points, k := s.Timeline(), s.K()
	before := slices.IndexFunc(points, func(p *core.Point) bool { return p.K >= k })
	if before < 0 {
		before = len(points)
	}
	if len(points) == 0 {
		return worker.Now
	}
	target := points[max(min(before+columns*len(points)/100, len(points)-1), 0)].K // if no chart was drawn
	if i := slices.IndexFunc(d.drawn, func(t tile) bool { return t.kind != variance && t.kind != landscape }); i >= 0 {
		picture := d.drawn[i].picture
		if x, ok := picture.XAt(picture.CellAt(s.XOf(s.Selected, k)) + columns); ok {
			target = d.nearest(x)
		}
	}
	switch {
	case columns < 0:
		return min(target, points[max(before-1, 0)].K)
	case before+1 >= len(points):
		return worker.Now
	}
	if target = max(target, points[before+1].K); target >= points[len(points)-1].K {
		return worker.Now
	}
	return target
}

// nearest returns the iteration of the recorded point nearest to x.
func (d *Deck) nearest(x float64) int {
	k, least := 0, math.Inf(1)
	for _, p := range d.scene.Timeline() {
		if distance := math.Abs(d.scene.X(p) - x); distance < least {
			k, least = p.K, distance
		}
	}
	return k
}
