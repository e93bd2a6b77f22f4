package chart

import (
	"cmp"
	"image"
	"math"
	"slices"

	"driftscope/internal/render/text"
)

// A head is the cell just past the end of a line.
type head struct {
	Pen
	column int
	height float64 // in rows, unrounded
}

// headAt is that of a line which ends at this place of the divided scales.
func headAt(pen Pen, column int, row float64, x, y scale) head {
	return head{pen, column/x.dots + 1, (row+0.5)/float64(y.dots) - 0.5}
}

// drawHeads marks the end of each line. Marks that would share a cell, or read as one number, move apart and keep their order.
func drawHeads(g *grid, heads []head) {
	slices.SortStableFunc(heads, func(a, b head) int { return cmp.Compare(a.column, b.column) })
	for len(heads) > 0 {
		n := 1
		for n < len(heads) && heads[n].column <= heads[n-1].column+1 {
			n++
		}
		slices.SortStableFunc(heads[:n], func(a, b head) int { return cmp.Or(cmp.Compare(a.height, b.height), cmp.Compare(b.Head, a.Head)) })
		for i, row := range apart(heads[:n], g.rows) {
			over := max(row-g.rows+1, 0) // with too few rows, the highest go on along the top, a cell apart
			g.plot(heads[i].column-2*over, row-over, heads[i].Head, heads[i].Ink)
		}
		heads = heads[n:]
	}
}

// drawLabel writes a line's label in the empty cells that are nearest to its end: after it, or else over
// or under the line. Where there are none, it covers the cells just before the end, clear of the heads.
func drawLabel(g *grid, t *trace, x, y scale) {
	const (
		farthest   = 3  // rows from the line
		cellsInRow = 12 // a row further off is as bad as so many cells further back
	)
	last, width := t.lastBefore(len(t.rows)-1), text.Width(t.Label)
	if last < 0 || width > g.columns {
		return
	}
	end, rowAt := last/x.dots, func(column int) float64 { return t.rows[min(column*x.dots, last)] / float64(y.dots) }
	best, least := image.Pt(max(end-width, 0), int(rowAt(g.columns))), math.MaxInt
	for column := 0; column <= min(end+2, g.columns-width); column++ {
		beside := rowAt(column + width/2)
		for by := -farthest; by <= farthest && !math.IsNaN(beside); by++ {
			row, cost := int(beside)+by, cellsInRow*max(by, -by)+end-column
			if cost < least && g.empty(column-1, column+width, row) {
				best, least = image.Pt(column, row), cost
			}
		}
	}
	g.write(g.left+best.X, g.rows-1-best.Y, t.Label, t.Ink)
}

// apart gives each of the heads, which run upward, a row of its own: every crowd is centred on its mean height.
func apart(heads []head, rows int) []int {
	type crowd struct {
		n   int
		sum float64
	}
	bottom := func(c crowd) int {
		return max(min(int(math.Round(c.sum/float64(c.n)-float64(c.n-1)/2)), rows-c.n), 0)
	}
	var crowds []crowd
	for _, h := range heads {
		c := crowd{1, h.height}
		for last := len(crowds) - 1; last >= 0 && bottom(crowds[last])+crowds[last].n > bottom(c); last-- {
			c, crowds = crowd{c.n + crowds[last].n, c.sum + crowds[last].sum}, crowds[:last]
		}
		crowds = append(crowds, c)
	}
	var places []int
	for _, c := range crowds {
		for i := range c.n {
			places = append(places, bottom(c)+i)
		}
	}
	return places
}
