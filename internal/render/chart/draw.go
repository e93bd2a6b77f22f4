package chart

import (
	"cmp"
	"math"
	"unicode/utf8"

	"driftscope/internal/render/plot"
)

// columnsPerTick is the least distance between x labels.
const columnsPerTick = 6

func (c Chart) drawAxes(g *grid, x scale, yTicks []tick) {
	for y := range g.rows {
		g.set(g.left-1, y, '│', c.Inks.Axis)
	}
	for _, t := range yTicks {
		y := g.rows - 1 - t.cell
		g.write(g.left-2-len(t.label), y, t.label, c.Inks.Label)
		g.set(g.left-1, y, '┤', c.Inks.Axis)
	}
	g.set(g.left-1, g.rows, '└', c.Inks.Axis)
	for column := range g.columns {
		g.set(g.left+column, g.rows, '─', c.Inks.Axis)
	}

	// The axis' name stands at the left, where it costs the least telling labels.
	free := 0
	if n := utf8.RuneCountInString(c.X.Label); n > 0 && n <= g.width/2 {
		start := max(g.left-1-n, 0)
		g.write(start, g.rows+1, c.X.Label, c.Inks.Label)
		free = start + n + 1
	}
	for _, t := range x.ticks(c.X.Count, max(columnsPerTick, float64(g.columns)/7)) {
		g.set(g.left+t.cell, g.rows, '┬', c.Inks.Axis)
		if start := min(g.left+t.cell-len(t.label)/2, g.width-len(t.label)); start >= free {
			g.write(start, g.rows+1, t.label, c.Inks.Label)
			free = start + len(t.label) + 1
		}
	}
}

// drawData paints from the back to the front. The scales are divided.
func (c Chart) drawData(g *grid, traces []trace, x, y scale) {
	var lines, dotted, marked []*trace
	put := func(column, row int, glyph rune, t *trace) { g.plot(column/x.dots, row/y.dots, glyph, t.Ink) }
	scatter := func(t *trace) {
		t.scatter(x, y, func(column, row int) { put(column, row, cmp.Or(t.Glyph, '•'), t) })
	}
	exits := make([][]exit, len(traces))
	for i := range traces {
		t := &traces[i]
		switch {
		case t.Role == plot.Band:
			drawBand(g, t, x, y)
			continue
		case !t.isScatter():
			exits[i] = t.place(y)
			lines = append(lines, t)
		}
		switch {
		case !t.isScatter() && t.Glyph == 0:
		case c.Inks.Fine && (t.Glyph == 0 || t.Glyph == '●'):
			dotted = append(dotted, t)
		case t.Role == plot.Cloud:
			scatter(t)
		default:
			marked = append(marked, t)
		}
	}
	c.drawRules(g, x)
	if c.Inks.Fine {
		dotLines(g, lines, dotted, x, y)
	} else {
		strokeLines(g, lines, y)
	}
	for i := range traces {
		t := &traces[i]
		for _, e := range exits[i] {
			if e.above {
				put(e.column, y.cells-1, '↑', t)
			} else {
				put(e.column, 0, '↓', t)
			}
		}
	}
	for _, t := range marked {
		scatter(t)
	}
	var heads []head
	for _, t := range lines {
		if last := t.lastBefore(len(t.rows) - 1); t.Head != 0 && last >= 0 {
			heads = append(heads, headAt(t.Pen, last, t.rows[last], x, y))
		}
	}
	drawHeads(g, heads)
	for _, t := range lines {
		if c.Cursor == nil || !t.Role.IsLane() {
			continue
		}
		if column := x.nearest(*c.Cursor); !math.IsNaN(t.rows[column]) {
			put(column, int(t.rows[column]), '●', t)
		}
	}
	for _, t := range lines {
		for _, at := range t.Losses {
			column, row := x.nearest(at), 0
			if last := t.lastBefore(column); last >= 0 {
				row = int(t.rows[last])
			}
			put(column, row, '×', t)
		}
	}
	for _, t := range lines {
		if t.Role == plot.Ghost {
			drawLabel(g, t, x, y)
		}
	}
}

// drawRules draws the vertical lines of the marks and the cursor.
func (c Chart) drawRules(g *grid, x scale) {
	rule := func(column int, glyph rune) {
		for row := range g.rows {
			g.plot(column, row, glyph, c.Inks.Axis)
		}
	}
	for i, at := range c.Events {
		if !(x.position(at) < float64(x.cells)) {
			continue
		}
		if i == len(c.Events)-1 {
			rule(x.nearest(at)/x.dots, '┊')
		}
		g.set(g.left+x.nearest(at)/x.dots, g.rows, '▲', c.Inks.Mark)
	}
	if c.Cursor != nil {
		column := x.nearest(*c.Cursor) / x.dots
		for row := range g.rows {
			g.plot(column, row, '│', c.Inks.Cursor)
		}
		g.set(g.left+column, g.rows, '┴', c.Inks.Cursor)
	}
}

func drawBand(g *grid, t *trace, x, y scale) {
	lows := t.heights(y, func(b bin) float64 { return b.low })
	highs := t.heights(y, func(b bin) float64 { return b.high })
	for column, low := range lows {
		if !(highs[column]-low >= float64(y.dots)) {
			continue // within a row, the line says as much
		}
		for row := int(max(low+0.5, 0)); row < y.cells && float64(row) <= highs[column]+0.5; row++ {
			if row%y.dots == y.dots/2 { // it takes in the middle of the cell
				g.plot(column/x.dots, row/y.dots, '░', t.Ink)
			}
		}
	}
}
