package landscape

import (
	"driftscope/internal/render/chart"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// curve draws f over a line, and each lane as its number beside it.
func (m *Map) curve(name string, ink text.Ink) []string {
	s, th, r := m.scene, m.scene.Theme, m.surface
	c := chart.Chart{
		Plot: plot.Plot{Title: name + " f(x)", X: plot.Axis{Label: "x"}.Between(r.Low[0], r.High[0]), Series: []plot.Series{r.Graph()}},
		Note: "first trials", Inks: th.Chart(),
		Pens: func(lane int) chart.Pen { return chart.Pen{Ink: th.Title + th.Lane(lane), Head: th.Head(lane)} },
	}
	c.Inks.Title = ink
	for _, lane := range s.Order() {
		points := path(s, s.Frame.Lanes[lane].History)
		if len(points) == 0 {
			continue
		}
		if at := points[len(points)-1]; at[0] >= r.Low[0] && at[0] <= r.High[0] {
			c.Series = append(c.Series, plot.Series{Role: plot.Path, Style: lane, Points: []plot.Point{{X: at[0], Y: r.At(at)}}})
		}
	}
	return c.Render(m.width, m.height).Lines
}
