package chart

import (
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// dotLines draws the lines, their spikes, and the scatters that are made of dots,
// in braille. The scales count dots.
func dotLines(g *grid, lines, scatters []*trace, x, y scale) {
	curves := append(lines[:len(lines):len(lines)], scatters...)
	ranks := make([]rank, len(curves))
	for i, t := range curves {
		switch {
		case t.Role == plot.Ghost:
			ranks[i] = equal
		case !t.Role.IsLane() && len(scatters) > 0 && scatters[0].Role == plot.Cloud: // a fit must show through its data
			ranks[i] = ahead
		case !t.Role.IsLane():
			ranks[i] = behind
		case t.Stroke == Heavy && i < len(lines):
			ranks[i] = ahead
		default:
			ranks[i] = equal
		}
	}
	dots, top := newDotGrid(g.columns, g.rows, ranks), y.cells-1
	set := func(line, column, row int) {
		switch stroke := lines[line].Stroke; {
		case stroke == Heavy:
			dots.set(line, column, top-row+1)
		case stroke == Dashed && column%4 >= 2, stroke == Dotted && column%2 == 1:
			return
		}
		dots.set(line, column, top-row)
	}
	plotLines(lines, y.cells, func(line, piece, column, row int) {
		if piece != leavesDown && piece != leavesUp { // a dot in the corner would make stairs
			set(line, column, row)
		}
		for under, t := range lines[:line] {
			if t.passes(column, row) {
				set(under, column, row)
			}
		}
	})
	for i, t := range lines {
		if row := t.entry; row >= 0 {
			set(i, 0, int(row))
		}
		t.spikes(y, func(column, row int) {
			if row%2 == 0 {
				dots.set(i, column, top-row)
			}
		})
	}
	for i, t := range scatters {
		shape := [][2]int{{0, 0}}
		if t.Glyph == '●' { // the glyph itself could be two dots off the value
			shape = [][2]int{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {1, -1}, {-1, 1}, {1, 1}}
		}
		t.scatter(x, y, func(column, row int) {
			for _, by := range shape {
				dots.set(len(lines)+i, column+by[0], top-row+by[1])
			}
		})
	}
	dots.draw(g, func(curve int, glyph rune) (rune, text.Ink) { return glyph, curves[curve].Ink })
}
