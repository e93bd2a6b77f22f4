// Package heat draws heat maps in a terminal. Without colour, shades stand for the values; the marks
// of lost trials are the same either way.
package heat

import (
	"image"
	"math"
	"strings"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// A Chart is one or more maps of the same size, axes and colour bar. Its text must be safe.
type Chart struct {
	Panels         []Panel
	XLabel, YLabel string
	Look           Look
	// Cursor, if given, is a cell to point at. It stays in sight, as does the panel in Focus.
	Cursor *image.Point
	Focus  int
}

// A Panel is one map. Its ticks stand at whole cells.
type Panel struct {
	Title string // may be inked
	Aside string // stands at the right of the title
	*plot.Heat
	Present *image.Point // the cell of the present settings, if any
}

// A Look is what the terminal can show, and the inks for what is not a value.
type Look struct {
	Color, ASCII       bool
	Title, Label, Lost text.Ink
}

// A Picture is a chart as drawn.
type Picture struct {
	Lines []string
	Shown int // how many of the panels fit

	layout
	corners map[int]image.Point // of the panels' cells, at the top left
}

const (
	gap = 2 // between panels
	// A row of panels has a line above its cells and one below.
	frameLines = 2
	footLines  = 3 // the name of x, and a legend that is not wrapped
)

// Room is the most cells that a grid of panels can show in this space, beside the labels of y, with
// cells two characters wide.
func Room(space, panels image.Point) image.Point {
	return image.Pt(((space.X+gap)/panels.X-gap)/2, (space.Y-footLines)/panels.Y-frameLines)
}

// A layout says which cells of which panels are drawn, and how large.
type layout struct {
	cell          image.Point     // in characters
	window        image.Rectangle // of cells
	across        int             // panels in a row
	first, panels int
}

// arrange makes the cells as large as the room allows. If the panels do not all fit, it takes the
// page with the focus, and if need be the cells around the cursor.
func (c Chart) arrange(width, height int) layout {
	const widest, tallest = 8, 3
	size, n := image.Pt(len(c.Panels[0].Cells[0]), len(c.Panels[0].Cells)), len(c.Panels)
	fit := func(across, rows int) image.Point {
		cell := image.Pt(min(((width+gap)/across-gap)/size.X, widest), 1)
		if height > 0 {
			cell.Y = min((height/rows-frameLines)/size.Y, tallest)
		}
		return image.Pt(min(cell.X, max(3*cell.Y, 48/size.X)), min(cell.Y, max(1, (cell.X+1)/2)))
	}
	l := layout{window: image.Rectangle{Max: size}, panels: n}
	for across := n; across > 0; across-- {
		rows := (n + across - 1) / across
		cell, even := fit(across, rows), (across-1)*rows < n
		if even && cell.X >= 2 && cell.X*cell.Y > l.cell.X*l.cell.Y && (height > 0 || l.across == 0) {
			l.cell, l.across = cell, across
		}
	}
	if l.across > 0 {
		return l
	}
	l.across = max(1, min(n, (width+gap)/(2*size.X+gap)))
	l.cell = fit(l.across, 1)
	if l.cell = image.Pt(max(1, l.cell.X), max(1, l.cell.Y)); height == 0 {
		l.across = max(1, min(n, (width+gap)/(l.cell.X*size.X+gap)))
		return l
	}
	l.first, l.panels = min(c.Focus/l.across*l.across, n-l.across), l.across
	shown, at := image.Pt(max(1, min(size.X, width)), max(1, min(size.Y, height-frameLines))), image.Point{}
	if c.Cursor != nil {
		at = c.Cursor.Sub(shown.Div(2))
	}
	at = image.Pt(max(0, min(at.X, size.X-shown.X)), max(0, min(at.Y, size.Y-shown.Y)))
	l.window = image.Rectangle{at, at.Add(shown)}
	return l
}

// Render draws the chart in so many characters and lines. A height of 0 is unlimited, and shows every cell.
func (c Chart) Render(width, height int) Picture {
	gutter := text.Width(c.YLabel)
	for _, t := range c.Panels[0].Y {
		gutter = max(gutter, text.Width(t.Label))
	}
	gutter = min(gutter, width/4) + 1
	legend := c.legend(width)
	if height > 0 {
		height = max(1, height-len(legend)-1)
	}
	p := Picture{layout: c.arrange(width-gutter, height), corners: map[int]image.Point{}}
	p.Shown = p.panels
	panelWidth := p.window.Dx() * p.cell.X
	for from := p.first; from < p.first+p.panels; from += p.across {
		lines := c.yLabels(p.layout, gutter)
		for i := from; i < min(from+p.across, p.first+p.panels); i++ {
			p.corners[i] = image.Pt(gutter+(i-from)*(panelWidth+gap), len(p.Lines)+1)
			for j, line := range c.panel(i, p.layout) {
				lines[j] += text.Pad(line, panelWidth) + text.Spaces(gap)
			}
		}
		for _, line := range lines {
			p.Lines = append(p.Lines, strings.TrimRight(line, " "))
		}
	}
	p.Lines = append(p.Lines, text.Spaces(gutter)+c.Look.Label.Render(text.Center(c.XLabel, p.across*(panelWidth+gap)-gap)))
	p.Lines = append(p.Lines, legend...)
	return p
}

// At finds the cell that a character belongs to.
func (p Picture) At(character image.Point) (panel int, cell image.Point, found bool) {
	for i, corner := range p.corners {
		if in := character.Sub(corner); in.In(image.Rect(0, 0, p.window.Dx()*p.cell.X, p.window.Dy()*p.cell.Y)) {
			return i, image.Pt(p.window.Min.X+in.X/p.cell.X, p.window.Max.Y-1-in.Y/p.cell.Y), true
		}
	}
	return 0, image.Point{}, false
}

// yLabels begins each line of a row of panels.
func (c Chart) yLabels(l layout, gutter int) []string {
	labels := make([]string, l.window.Dy()*l.cell.Y+frameLines)
	labels[0] = c.YLabel
	for _, t := range c.Panels[0].Y {
		if y := int(math.Round(t.At)); y >= l.window.Min.Y && y < l.window.Max.Y {
			labels[1+(l.window.Max.Y-1-y)*l.cell.Y+(l.cell.Y-1)/2] = t.Label
		}
	}
	for i, label := range labels {
		labels[i] = c.Look.Label.Render(text.PadLeft(label, gutter-1)) + " "
	}
	return labels
}

// xLabels centres each label under its cell, and leaves out those that would touch.
func (c Chart) xLabels(l layout) string {
	line, width := "", l.window.Dx()*l.cell.X
	for _, t := range c.Panels[0].X {
		x, size, used := int(math.Round(t.At)), text.Width(t.Label), text.Width(line)
		from := max(0, min((x-l.window.Min.X)*l.cell.X+(l.cell.X-size+1)/2, width-size))
		if x >= l.window.Min.X && x < l.window.Max.X && (used == 0 || from > used) {
			line += text.Spaces(from-used) + t.Label
		}
	}
	return c.Look.Label.Render(line)
}
