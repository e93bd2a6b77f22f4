package rates

import (
	"slices"

	"driftscope/core"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/plot"
)

// Chart is one metric's log–log chart for a terminal, with each bound. Its x axis spans all horizons
// from the start, so that it holds still while a sweep fills in.
func (r *Result) Chart(m core.Metric, pens func(lane int) chart.Pen) chart.Chart {
	const farInATerminal = 10 // it has too few rows to spend on the way up to such a bound
	var bounds, lines []plot.Series
	for _, s := range r.Of(m) {
		bound := s.bound()
		if slices.ContainsFunc(s.Points, func(p Point) bool { return p.Bound > farInATerminal*p.Mean }) {
			bound.Fit = plot.FitNone
		}
		bounds, lines = append(bounds, bound), append(lines, s.line())
	}
	return chart.Chart{Pens: pens, Plot: plot.Plot{
		Title:  m.Short + " against " + r.Axis.symbol(),
		X:      plot.Axis{Log: true, Count: true, Label: r.Axis.symbol()}.Between(float64(r.Horizons[0]), float64(r.Horizons[len(r.Horizons)-1])),
		Y:      plot.Axis{Log: true},
		Series: append(bounds, lines...),
	}}
}

func (s Series) line() plot.Series {
	c := s.columns()
	return plot.Series{
		Label: s.Label, Style: s.Lane, Points: plot.Points(c.n, c.mean),
		Losses: c.losses, Fit: plot.FitOf(len(c.losses) > 0), Remark: s.remark(),
	}
}

func (s Series) band() plot.Series {
	c := s.columns()
	band := plot.Series{Role: plot.Band, Style: s.Lane, Fit: plot.FitOf(len(c.losses) > 0)}
	for i, n := range c.n {
		band.Points = append(band.Points, plot.Around(n, c.mean[i], c.std[i], true))
	}
	return band
}

func (s Series) bound() plot.Series {
	c := s.columns()
	return plot.Series{Label: "bound", Role: plot.Bound, Style: s.Lane, Points: plot.Points(c.n, c.bound)}
}
