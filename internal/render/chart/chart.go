// Package chart draws a plot in a terminal, at an exact size.
//
// It is the one wrapper around asciigraph, which traces the lines: on the cells,
// or on a finer grid that is then folded into braille dots. Around that
// it adds what measured data need: logarithmic axes, round ranges that seldom
// change, clipping, any floats at all, spikes that survive being reduced to one
// value a column, bands, marks and a cursor.
package chart

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
)

// A Chart is a plot with the way that it is drawn. Its zero value is an empty, uncoloured chart.
type Chart struct {
	plot.Plot
	Note   string   // after the title, if it fits
	Cursor *float64 // its x, if there is one
	Recent bool     // fit the y axis closely to the last third of each line

	Inks    Inks
	Pens    func(style int) Pen // may be nil
	Terrain *Terrain            // shades the Field; without one there is no map
}

// Inks are what a chart is drawn with: its style, and the colours of the parts that are not series.
type Inks struct {
	Fine bool // draw in braille dots, 2 × 4 to a cell, in place of line characters
	// Spell, if given, writes out the signs that the terminal lacks.
	Spell func(string) string

	Title, Label, Axis, Mark, Cursor text.Ink
}

// A Pen draws the series of one style.
type Pen struct {
	Ink    text.Ink
	Dim    text.Ink // of a band
	Stroke Stroke   // of a lane's line; the zero Stroke is Thin
	// Glyph, if given, marks each point of a line or a scatter. A fine chart draws ● as a blob of
	// dots, and a scatter with no glyph as single dots.
	Glyph rune
	Head  rune // if given, stands just past the end of a lane's line

	GhostInk    text.Ink
	GhostStroke Stroke
}

// pen is that of a series, as its role changes it.
func (c Chart) pen(s *plot.Series) Pen {
	var pen Pen
	if c.Pens != nil {
		pen = c.Pens(s.Style)
	}
	switch s.Role {
	case plot.Scatter, plot.Cloud:
		return Pen{Ink: pen.Ink, Glyph: pen.Glyph}
	case plot.Bound, plot.Level:
		return Pen{Ink: pen.Ink, Stroke: Dashed}
	case plot.Guide:
		return Pen{Ink: c.Inks.Label, Stroke: Dashed}
	case plot.Ground:
		return Pen{Ink: c.Inks.Label}
	case plot.Band:
		return Pen{Ink: pen.Dim}
	case plot.Ghost:
		return Pen{Ink: pen.GhostInk, Stroke: pen.GhostStroke}
	default:
		return pen
	}
}

// A Picture is a drawn chart.
type Picture struct {
	Lines []string // as many, and each as wide, as was asked

	x    scale
	left int // cells before the first column of data
}

// String joins the lines.
func (p Picture) String() string { return strings.Join(p.Lines, "\n") }

// XAt returns the x under a cell, counted from the picture's left edge and moved
// to the nearest column of data. It is false if the chart was too small to draw.
func (p Picture) XAt(cell int) (float64, bool) {
	if p.x.cells == 0 {
		return 0, false
	}
	return p.x.value(min(max(cell-p.left, 0), p.x.cells-1)), true
}

// CellAt returns the cell, counted from the picture's left edge, that shows x.
func (p Picture) CellAt(x float64) int { return p.left + p.x.nearest(x) }

const (
	minGutter  = 6 // four cells of label, a space and the axis
	minColumns = 4
	minRows    = 2
	chromeRows = 3 // the title, the x axis and its labels
)

// Render draws the chart in exactly width × height cells. With too little room
// it draws the title alone.
func (c Chart) Render(width, height int) Picture {
	c.X.Label = c.Say(c.X.Label)
	rows := height - chromeRows
	across, down, margin := 1, 1, 0
	if c.Inks.Fine {
		across, down = dotsAcross, dotsDown
	}
	if slices.ContainsFunc(c.Series, func(s plot.Series) bool { return c.pen(&s).Head != 0 }) {
		margin = 1
	}
	for gutter := minGutter; rows >= minRows && width-gutter-margin >= minColumns; {
		x := c.xScale(width - gutter - margin)
		traces := c.traces(x.divided(across))
		y := c.yScale(traces, rows, down)
		yTicks := y.ticks(c.Y.Count, rowsPerTick(rows))
		if need := widest(yTicks) + 2; need > gutter {
			gutter = need
			continue
		}
		g := newGrid(width, height-1, gutter)
		c.drawAxes(g, x, yTicks)
		if c.isMap() {
			c.drawMap(g, x, y)
		} else {
			c.drawData(g, traces, x.divided(across), y.divided(down))
		}
		return Picture{Lines: append([]string{c.heading(width)}, g.lines()...), x: x, left: gutter}
	}
	return Picture{Lines: text.Block([]string{c.Inks.Title.Render(c.title())}, width, height)}
}

func (c Chart) traces(x scale) []trace {
	if c.isMap() {
		return nil
	}
	var walls []float64
	for _, at := range c.Events {
		walls = append(walls, float64(x.nearest(at)))
	}
	traces := make([]trace, len(c.Series))
	for i := range c.Series {
		s := &c.Series[i]
		traces[i] = newTrace(s, c.pen(s), x)
		if c.Smoothing > 0 && (s.Role == plot.Measured || s.Role == plot.Ghost) {
			traces[i].smooth(c.Y.Log, math.Ceil(min(c.Smoothing, 1)*float64(x.cells)/2), walls)
		}
	}
	return traces
}

// Say gives some text as the chart would write it.
func (c Chart) Say(s string) string {
	s = tex.Plain(text.Safe(s))
	if c.Inks.Spell == nil {
		return s
	}
	return c.Inks.Spell(s)
}

func (c Chart) title() string { return c.Say(cmp.Or(c.Title, c.Y.Label)) }

// Annotate gives the chart the first of these notes that fits beside its title, and reports whether one does.
func (c *Chart) Annotate(width int, notes ...string) bool {
	for _, c.Note = range notes {
		if text.Width(c.title()+"  "+c.Say(c.Note)) <= width {
			return true
		}
	}
	return false
}

func (c Chart) heading(width int) string {
	heading := c.Inks.Title.Render(c.title())
	if c.Annotate(width, c.Note) {
		heading += "  " + c.Inks.Label.Render(c.Say(c.Note))
	}
	return text.Pad(heading, width)
}
