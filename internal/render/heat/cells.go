package heat

import (
	"image"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// The marks.
const (
	allLost  = '×'
	someLost = '/'
	uphill   = '^'
	present  = '●'
)

// grounds are the figures' colours as near as the 256-colour palette has them, each with a readable ink.
var grounds = func() (inks []text.Ink) {
	const black, white, firstDark = 16, 231, 7
	for i, ground := range []ansi.IndexedColor{226, 184, 148, 112, 77, 35, 36, 30, 24, 54, 53} {
		ink := ansi.IndexedColor(black)
		if i >= firstDark {
			ink = white
		}
		inks = append(inks, text.Ink(ansi.Style{}.BackgroundColor(ground).ForegroundColor(ink).String()))
	}
	return inks
}()

// A character is one of the screen's.
type character struct {
	glyph rune
	ink   text.Ink
}

// shade is the character at a share of the colour bar's length.
func (look Look) shade(share float64) character {
	level := func(levels int) int { return min(int(share*float64(levels)), levels-1) }
	if look.Color {
		return character{' ', grounds[level(len(grounds))]}
	}
	shades := []rune("·░▒▓█")
	if look.ASCII {
		shades = []rune(".:=%#")
	}
	return character{glyph: shades[level(len(shades))]}
}

func render(characters []character) string {
	var line, run strings.Builder
	for i, c := range characters {
		if run.WriteRune(c.glyph); i+1 == len(characters) || characters[i+1].ink != c.ink {
			line.WriteString(c.ink.Render(run.String()))
			run.Reset()
		}
	}
	return line.String()
}

// panel draws a title, the cells and the labels of x.
func (c Chart) panel(index int, l layout) []string {
	p := c.Panels[index]
	lines := []string{text.Between(c.Look.Title.Render(p.Title), " "+p.Aside, l.window.Dx()*l.cell.X)}
	// Characters count from the map's bottom left, as its cells do.
	covered := func(at image.Point) bool {
		x, y := at.X/l.cell.X, at.Y/l.cell.Y
		return at.X >= 0 && at.Y >= 0 && y < len(p.Cells) && x < len(p.Cells[y]) && p.Cells[y][x].Outlined
	}
	for y := l.window.Max.Y*l.cell.Y - 1; y >= l.window.Min.Y*l.cell.Y; y-- {
		var line []character
		for x := l.window.Min.X * l.cell.X; x < l.window.Max.X*l.cell.X; x++ {
			place, in := image.Pt(x/l.cell.X, y/l.cell.Y), image.Pt(x%l.cell.X, y%l.cell.Y)
			cell, drawn := p.Cells[place.Y][place.X], character{glyph: ' '}
			if cell.Lost == 1 {
				drawn = character{allLost, c.Look.Lost}
			} else if !math.IsNaN(cell.Value) {
				drawn = c.Look.shade(p.Bar.Share(cell.Value))
			}
			// Without colour, a line leaves some of each cell's shade in sight.
			if edge := outline(covered, image.Pt(x, y)); edge != ' ' && (c.Look.Color || edge != '─' || in.X == 0) {
				drawn.glyph = edge
			}
			middle := in == image.Pt(l.cell.X/2, l.cell.Y/2)
			pointed, isPresent := c.Cursor != nil && *c.Cursor == place, middle && p.Present != nil && *p.Present == place
			switch {
			case isPresent && (!pointed || l.cell.X > 1):
				drawn.glyph = present
			case pointed && (in.X == 0 || in.X == l.cell.X-1):
				drawn = c.cursor(index, drawn, in.X, l.cell.X)
			case middle && cell.Lost == 1:
				drawn.glyph = allLost
			case middle && cell.Uphill:
				drawn.glyph = uphill
			case middle && cell.Lost > 0:
				drawn.glyph = someLost
			}
			line = append(line, drawn)
		}
		lines = append(lines, render(line))
	}
	return append(lines, c.xLabels(l))
}

// cursor brackets a cell, in reverse video in the panel with the focus.
func (c Chart) cursor(panel int, under character, x, width int) character {
	under.glyph = rune("[]"[min(x, 1)])
	if width == 1 {
		under.glyph = '+'
	}
	if panel == c.Focus {
		under.ink = text.Ink(ansi.Style{}.Bold().Reverse(true).String())
	}
	return under
}

// outline is the piece of line that runs through a character just inside a region's edge, or a space.
func outline(covered func(image.Point) bool, at image.Point) rune {
	if !covered(at) {
		return ' '
	}
	joins := 0
	for i, to := range []image.Point{{-1, 0}, {1, 0}, {0, 1}, {0, -1}} {
		next, side := at.Add(to), image.Pt(to.Y, to.X)
		beside := []image.Point{at.Add(side), at.Sub(side), next.Add(side), next.Sub(side)}
		if covered(next) && slices.ContainsFunc(beside, func(p image.Point) bool { return !covered(p) }) {
			joins |= 1 << i
		}
	}
	if joins == 0 && !covered(at.Add(image.Pt(1, 0))) {
		return '○' // a region of one character
	}
	return []rune(" ───│┘└┴│┐┌┬│┤├┼")[joins]
}

// legend has the colour bar, and the meaning of each mark in use.
func (c Chart) legend(width int) []string {
	bar, swatches := c.Panels[0].Bar, make([]character, 15)
	for i := range swatches {
		swatches[i] = c.Look.shade((float64(i) + 0.5) / float64(len(swatches)))
	}
	high := text.Trim(text.Digits(bar.High, 2))
	if bar.Open {
		high = "≥" + high
	}
	if bar.Log {
		high += c.Look.Label.Render(" (log)")
	}
	entries := []string{c.Look.Label.Render(bar.Label) + " " + text.Trim(text.Digits(bar.Low, 2)) + " " + render(swatches) + " " + high}
	explain := func(mark, meaning string, has func(Panel, plot.HeatCell) bool) {
		if slices.ContainsFunc(c.Panels, func(p Panel) bool {
			return slices.ContainsFunc(slices.Concat(p.Cells...), func(cell plot.HeatCell) bool { return has(p, cell) })
		}) {
			entries = append(entries, mark+" "+c.Look.Label.Render(meaning))
		}
	}
	explain(c.Look.Lost.Render(string(allLost)), "all lost", func(_ Panel, cell plot.HeatCell) bool { return cell.Lost == 1 })
	explain(string(someLost), "some lost", func(_ Panel, cell plot.HeatCell) bool { return 0 < cell.Lost && cell.Lost < 1 })
	explain(string(uphill), "ends above f(x0)", func(_ Panel, cell plot.HeatCell) bool { return cell.Uphill })
	explain("┌┐", c.Panels[0].Outline, func(_ Panel, cell plot.HeatCell) bool { return cell.Outlined })
	explain(string(present), "present settings", func(p Panel, _ plot.HeatCell) bool { return p.Present != nil })

	// The bar has a line to itself, so that the cells stay put as marks appear.
	lines := []string{entries[0], ""}
	for _, entry := range entries[1:] {
		if last := &lines[len(lines)-1]; *last == "" || text.Width(*last+entry)+2 <= width {
			*last = strings.TrimLeft(*last+"  "+entry, " ")
		} else {
			lines = append(lines, entry)
		}
	}
	return lines
}
