package chart

import (
	"math"
	"strings"

	"github.com/guptarohit/asciigraph"

	"driftscope/internal/render/plot"
)

// A Stroke is the characters of a line, in the order ─ │ ╭ ╮ ╰ ╯. In the fine
// style Heavy is two dots thick, Dashed and Dotted have gaps, and the rest are plain.
type Stroke [6]rune

// Three of a stroke's pieces.
const (
	horizontal = 0 // ─
	leavesDown = 3 // ╮
	leavesUp   = 5 // ╯
)

// The strokes that box-drawing characters offer.
var (
	Thin   = Stroke{'─', '│', '╭', '╮', '╰', '╯'}
	Heavy  = Stroke{'━', '┃', '┏', '┓', '┗', '┛'}
	Double = Stroke{'═', '║', '╔', '╗', '╚', '╝'}
	Dashed = Stroke{'╌', '╎', '╭', '╮', '╰', '╯'}
	Dotted = Uniform('·')
)

// Uniform returns a stroke made of one character.
func Uniform(r rune) Stroke { return Stroke{r, r, r, r, r, r} }

// Sample returns a piece of the line, for a legend.
func (s Stroke) Sample(width int) string { return strings.Repeat(string(s.piece(0)), width) }

func (s Stroke) piece(i int) rune {
	if s == (Stroke{}) {
		return Thin[i]
	}
	return s[i]
}

// asciigraph returns one string for all its lines. To learn which line owns
// each cell, every line is given characters of its own from a private-use
// plane, and these are read back as (line, piece).
const (
	firstCode    = 0xF0000
	codesPerLine = len(Stroke{})
)

func codes(line int) asciigraph.CharSet {
	code := func(piece int) string { return string(rune(firstCode + line*codesPerLine + piece)) }
	return asciigraph.CharSet{
		Horizontal: code(0), VerticalLine: code(1),
		ArcDownRight: code(2), ArcDownLeft: code(3), ArcUpRight: code(4), ArcUpLeft: code(5),
		StartCap: code(0), EndCap: " ", // it would stand one column past the data
	}
}

// plotLines has asciigraph plot the traces, whose rows are whole, in range or NaN, on a grid of
// that many rows. It calls draw with the topmost line in each place that has one.
func plotLines(traces []*trace, rows int, draw func(line, piece, column, row int)) {
	// asciigraph's time goes with the area, so it is given only the part that has lines.
	bottom, top, columns := float64(rows), 0.0, 0
	data := make([][]float64, len(traces))
	for i, t := range traces {
		data[i] = t.path()
		for column, row := range data[i] {
			if !math.IsNaN(row) {
				bottom, top, columns = min(bottom, row), max(top, row), max(columns, column+1)
			}
		}
	}
	if columns == 0 {
		return
	}
	top = max(top, bottom+1)
	chars := make([]asciigraph.CharSet, len(traces))
	for i := range traces {
		data[i], chars[i] = data[i][:columns], codes(i)
	}
	drawn := asciigraph.PlotMany(data, asciigraph.SeriesChars(chars...),
		asciigraph.Height(int(top-bottom)), asciigraph.LowerBound(bottom), asciigraph.UpperBound(top),
		asciigraph.Offset(1), asciigraph.YAxisValueFormatter(func(float64) string { return "" }))

	row, column := int(top), -1 // each row starts with asciigraph's own axis
	for _, r := range drawn {
		if r == '\n' {
			row, column = row-1, -1
			continue
		}
		if code := int(r - firstCode); code >= 0 {
			draw(code/codesPerLine, code%codesPerLine, column, row)
		}
		column++
	}
}

// strokeLines draws the lines and their spikes in line characters.
func strokeLines(g *grid, lines []*trace, y scale) {
	for _, t := range lines {
		t.spikes(y, func(column, row int) { g.plot(column, row, '╎', t.Ink) })
	}
	plotLines(lines, g.rows, func(line, piece, column, row int) {
		t := lines[line]
		if piece == horizontal {
			t = takeTurns(lines[:line+1], column, row)
		}
		g.plot(column, row, t.Stroke.piece(piece), t.Ink)
	})
}

// takeTurns chooses among the lines that run level through a cell, so that none
// is wholly hidden. The top one, which is the last, gets two columns in three.
func takeTurns(traces []*trace, column, row int) *trace {
	top := traces[len(traces)-1]
	if column%3 != 2 || !top.level(column, row) {
		return top
	}
	under := make([]*trace, 0, 8)
	for _, t := range traces[:len(traces)-1] {
		if (t.Role.IsLane() || t.Role == plot.Ghost) && t.level(column, row) {
			under = append(under, t)
		}
	}
	if len(under) == 0 {
		return top
	}
	return under[column/3%len(under)]
}
