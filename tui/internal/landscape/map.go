package landscape

import (
	"math"
	"strings"

	"driftscope/core/ladder"
	"driftscope/internal/render/text"
	"driftscope/tui/internal/theme"
)

// axisWidth is the room for the labels of the y axis.
const axisWidth = 6

// mapSize is the room inside the title and the axes.
func (m *Map) mapSize() (columns, rows int) { return max(m.width-axisWidth, 1), max(m.height-2, 1) }

func (m *Map) drawMap(name string) []string {
	th, region := m.scene.Theme, m.asked.region
	columns, rows := m.mapSize()
	m.bands.cut(m.surface, region, columns, rows)
	o := m.overlay(columns, rows)

	labels := make([]string, rows)
	for _, tick := range ticks(region.Low[1], region.High[1], rows/4+1) {
		if _, y := o.dot([2]float64{0, tick}); y >= 0 && int(y)/4 < rows {
			labels[int(y)/4] = text.Trim(text.Digits(tick, 3))
		}
	}
	lines := []string{m.title(name + "  ")}
	for y, label := range labels {
		lines = append(lines, th.Muted.Render(text.PadLeft(label, axisWidth-1))+" "+m.row(o, y))
	}
	axis := ""
	for _, tick := range ticks(region.Low[0], region.High[0], columns/14+1) {
		x, _ := o.dot([2]float64{tick, 0})
		label := text.Trim(text.Digits(tick, 3))
		if at := axisWidth + int(x)/2 - len(label)/2; at > len(axis) && at+len(label) <= m.width {
			axis += text.Spaces(at-len(axis)) + label
		}
	}
	return append(lines, th.Muted.Render(axis))
}

// ticks are at most about n round numbers between low and high.
func ticks(low, high float64, n int) (values []float64) {
	step := ladder.Ceil((high - low) / float64(n))
	for i := range n + 1 {
		if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
			values = append(values, v)
		}
	}
	return values
}

func (m *Map) title(name string) string {
	s, th := m.scene, m.scene.Theme
	notes := []string{"f(x, y), with the path of each lane's first trial", "f(x, y), first trials"}
	switch {
	case m.problem().Dim() == 2:
	case m.problem().Minimizer != nil:
		notes = []string{"f on the plane through x0, x* and −∇f(x0); the first trials' paths are projected on it", "a plane through x0 and x*; paths projected"}
	default:
		notes = []string{"f on a plane through x0, with −∇f(x0) to the right; the first trials' paths are projected on it", "a plane along −∇f(x0); paths projected"}
	}
	legend := " … "
	if !th.Mono {
		legend = " "
		for band := range theme.Bands {
			legend += th.Band(band).Render(" ")
		}
		legend += " "
	}
	legend = th.Muted.Render("f "+text.Digits(m.bands.low, 2)) + legend + th.Muted.Render(text.Digits(m.bands.high, 2))
	for _, note := range append(notes, "") {
		if note = s.Say(note); text.Width(name+note+legend)+2 <= m.width {
			return text.Between(name+th.Muted.Render(note), legend, m.width)
		}
	}
	return name
}

// row paints one line of the map, and changes ink only where it must.
func (m *Map) row(o *overlay, y int) string {
	var line, run strings.Builder
	var ink text.Ink
	flush := func() {
		line.WriteString(ink.Render(run.String()))
		run.Reset()
	}
	for x := range o.columns {
		glyph, wanted := m.paint(o, x, y)
		if wanted != ink && x > 0 {
			flush()
		}
		ink = wanted
		run.WriteRune(glyph)
	}
	flush()
	return line.String()
}

func (m *Map) paint(o *overlay, x, y int) (rune, text.Ink) {
	th := m.scene.Theme
	upper, lower := m.bands.at(x, y)
	behind := th.Band(lower)
	if l, ok := o.labels[[2]int{x, y}]; ok {
		return l.glyph, behind + l.ink
	}
	if glyph, path := o.paths.Cell(x, y); glyph != 0 {
		pen := o.pens[path]
		switch {
		case th.Fine():
		case th.Mono:
			glyph = pen.Stroke[0]
		default:
			glyph = '•'
		}
		return glyph, behind + pen.Ink
	}
	switch {
	case th.Mono && m.bands.contour(x, y) && !o.nearLabel(x, y):
		return '·', th.Faint
	case th.Mono || th.ASCII || upper == lower || upper < 0:
		return ' ', behind
	}
	return '▀', behind + th.UpperBand(upper)
}
