package landscape

import (
	"strings"

	"driftscope/core"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	sampling "driftscope/internal/study/landscape"
	"driftscope/tui/internal/charts"
	"driftscope/tui/internal/theme"
)

// View draws the map. If it is focused, its title says so.
func (m *Map) View(focused bool) []string {
	s, th := m.scene, m.scene.Theme
	name, inks := "landscape", th.Chart()
	if focused {
		name, inks.Title = "▸ landscape", th.Accent
	}
	if m.surface == nil || m.problem() != m.asked.problem {
		return []string{inks.Title.Render(name) + th.Muted.Render("  sampling…")}
	}
	c := chart.Chart{Plot: sampling.Plot(charts.Curves(s), s.Frame.Plane, m.surface, m.asked.region, s.K()), Inks: inks, Pens: m.pen}
	c.Title = name
	if c.Field != nil {
		return m.drawMap(c)
	}
	for i, series := range c.Series {
		if series.Role == plot.Path { // the whole path would hide the graph
			c.Series[i].Points = series.Points[max(len(series.Points)-1, 0):]
		}
	}
	c.Title, c.Note = name+" f(x)", "first trials"
	return c.Render(m.width, m.height).Lines
}

func (m *Map) pen(lane int) chart.Pen {
	pen := charts.Pen(m.scene, lane)
	switch {
	case m.problem().Dim() == 1:
	case m.scene.Theme.Mono:
		pen.Glyph = pen.Stroke[0]
	default:
		pen.Glyph = '•'
	}
	return pen
}

func (m *Map) drawMap(c chart.Chart) []string {
	th, t := m.scene.Theme, &m.terrain
	t.Bands, t.Ground, t.Upper = theme.Bands, nil, nil
	ramp := "…"
	if !th.Mono {
		t.Ground, ramp = th.Band, ""
		for band := range theme.Bands {
			ramp += th.Band(band).Render(" ")
		}
	}
	if !th.ASCII {
		t.Upper = th.UpperBand
	}
	const roomForLegend = theme.Bands + 18
	c.Terrain, c.X.Label = t, ""
	c.Annotate(m.width-roomForLegend, append(notes(m.problem()), "")...)
	lines := c.Render(m.width, m.height).Lines
	legend := th.Muted.Render("f "+text.Digits(t.Low, 2)) + " " + ramp + " " + th.Muted.Render(text.Digits(t.High, 2))
	if len(lines) > 0 && text.Width(c.Title+legend) < m.width {
		lines[0] = text.Between(strings.TrimRight(lines[0], " "), legend, m.width)
	}
	return lines
}

// notes say what the map shows, from the longest to the shortest.
func notes(problem *core.Problem) []string {
	switch {
	case problem.Dim() == 2:
		return []string{"f(x, y), with the path of each lane's first trial", "f(x, y), first trials"}
	case problem.Minimizer != nil:
		return []string{"f on the plane through x0, x* and −∇f(x0); the first trials' paths are projected on it", "a plane through x0 and x*; paths projected"}
	}
	return []string{"f on a plane through x0, with −∇f(x0) to the right; the first trials' paths are projected on it", "a plane along −∇f(x0); paths projected"}
}
