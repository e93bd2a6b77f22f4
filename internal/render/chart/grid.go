package chart

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"driftscope/internal/render/text"
)

// A grid holds the cells under a chart's title: the y labels and the data, then
// the x axis, then its labels. Every glyph in it is one cell wide.
type grid struct {
	cells         []cell
	inks          []text.Ink
	width         int
	left          int // cells before the first column of data
	columns, rows int // of data
}

type cell struct {
	glyph       rune
	ink, ground int32 // indices into the grid's inks
}

func newGrid(width, height, left int) *grid {
	return &grid{
		cells: make([]cell, width*height), inks: []text.Ink{""},
		width: width, left: left, columns: width - left, rows: height - 2,
	}
}

// set fills the cell at x, y from the top left, if there is one.
func (g *grid) set(x, y int, glyph rune, ink text.Ink) {
	i := y*g.width + x
	if x < 0 || x >= g.width || y < 0 || i >= len(g.cells) {
		return
	}
	g.cells[i].glyph, g.cells[i].ink = glyph, g.index(ink)
}

func (g *grid) index(ink text.Ink) int32 {
	for i, known := range g.inks {
		if known == ink {
			return int32(i)
		}
	}
	g.inks = append(g.inks, ink)
	return int32(len(g.inks) - 1)
}

func (g *grid) write(x, y int, s string, ink text.Ink) {
	for _, r := range s {
		g.set(x, y, r, ink)
		x++
	}
}

// plot fills a cell of the data area, whose row 0 is at the bottom.
func (g *grid) plot(column, row int, glyph rune, ink text.Ink) {
	if column >= 0 && row >= 0 && row < g.rows {
		g.set(g.left+column, g.rows-1-row, glyph, ink)
	}
}

// empty reports whether the data area has this row, with nothing in it from one column to another.
func (g *grid) empty(from, to, row int) bool {
	if row < 0 || row >= g.rows {
		return false
	}
	cells := g.cells[(g.rows-1-row)*g.width+g.left:][max(from, 0):min(to+1, g.columns)]
	return !slices.ContainsFunc(cells, func(c cell) bool { return c.glyph != 0 })
}

func (g *grid) lines() []string {
	lines := make([]string, 0, len(g.cells)/g.width)
	for start := 0; start < len(g.cells); start += g.width {
		var b strings.Builder
		b.Grow(3 * g.width)
		var last cell
		for _, c := range g.cells[start : start+g.width] {
			if c.glyph == 0 {
				c.glyph, c.ink = ' ', last.ink
			}
			if c.ink != last.ink || c.ground != last.ground {
				if last.ink+last.ground != 0 {
					b.WriteString(ansi.ResetStyle)
				}
				b.WriteString(string(g.inks[c.ground]))
				b.WriteString(string(g.inks[c.ink]))
			}
			b.WriteRune(c.glyph)
			last = c
		}
		if last.ink+last.ground != 0 {
			b.WriteString(ansi.ResetStyle)
		}
		lines = append(lines, b.String())
	}
	return lines
}
