package chart

import "driftscope/internal/render/text"

// A cell of the fine style has this many dots, as a braille character does.
const (
	dotsAcross = 2
	dotsDown   = 4
)

// dotGrid holds several curves on a grid of braille cells. A cell has one colour,
// so where curves meet, all their dots are drawn, and the colour alternates from cell to cell.
type dotGrid struct {
	columns, rows int
	ranks         []rank
	masks         []uint8 // by cell, and then by curve
}

// rank is a curve's claim on the cells that it shares.
type rank int

// The ranks.
const (
	behind rank = iota // it is hidden by any other
	equal              // it colours its share of the cells
	ahead              // it colours every second cell
)

// newDotGrid returns an empty grid of cells, for curves of these ranks.
func newDotGrid(columns, rows int, ranks []rank) *dotGrid {
	return &dotGrid{columns, rows, ranks, make([]uint8, columns*rows*len(ranks))}
}

var brailleBits = [dotsDown][dotsAcross]uint8{{0x01, 0x08}, {0x02, 0x10}, {0x04, 0x20}, {0x40, 0x80}}

// set gives a curve the dot at x, y from the top left, if there is one.
func (d *dotGrid) set(curve, x, y int) {
	if x >= 0 && y >= 0 && x < d.columns*dotsAcross && y < d.rows*dotsDown {
		d.masks[(y/dotsDown*d.columns+x/dotsAcross)*len(d.ranks)+curve] |= brailleBits[y%dotsDown][x%dotsAcross]
	}
}

// cell returns the dots of a cell, or 0 if it is empty, and the curve whose turn it is to colour them.
func (d *dotGrid) cell(column, row int) (glyph rune, curve int) {
	masks := d.masks[(row*d.columns+column)*len(d.ranks):][:len(d.ranks)]
	equals := make([]int, 0, 16)
	first, last := -1, -1
	for i, mask := range masks {
		switch {
		case mask == 0:
		case d.ranks[i] == ahead:
			first = i
		case d.ranks[i] == equal:
			equals = append(equals, i)
		default:
			last = i
		}
	}
	turn := column + row // so that steep curves take turns too
	switch {
	case first >= 0 && (len(equals) == 0 || turn%2 == 0):
		curve = first
	case first >= 0:
		curve = equals[turn/2%len(equals)]
	case len(equals) > 0:
		curve = equals[turn%len(equals)]
	case last >= 0:
		curve = last
	default:
		return 0, 0
	}
	for i, mask := range masks {
		if d.ranks[i] != behind || i == curve {
			glyph |= rune(mask)
		}
	}
	return '⠀' + glyph, curve
}

// draw fills each cell that has dots, in the look that its curve gives them.
func (d *dotGrid) draw(g *grid, look func(curve int, dots rune) (rune, text.Ink)) {
	for row := range d.rows {
		for column := range d.columns {
			if dots, curve := d.cell(column, row); dots != 0 {
				glyph, ink := look(curve, dots)
				g.set(g.left+column, row, glyph, ink)
			}
		}
	}
}
