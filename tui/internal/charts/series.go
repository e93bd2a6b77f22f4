package charts

import (
	"slices"

	"driftscope/core"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/diagnose"
	"driftscope/internal/study/report"
	"driftscope/tui/internal/scene"
)

// described is a chart as a figure would draw it too.
func (d *Deck) described(kind string) report.Chart {
	s := d.scene
	bounds := kind == gap || kind == guarantee || hasOwnBound(s.Frame.Lanes[s.Selected])
	return report.Chart{
		Name: kind, Metric: d.metric(kind), ByCalls: s.ByCalls, InEpochs: s.InEpochs,
		LogX: d.LogX, LogY: d.logY(kind), Bounds: bounds, Lemmas: d.Lemmas,
	}
}

// Curves are the lanes in sight, from back to front. The selected one alone has a band and bounds.
func Curves(s *scene.Scene) report.Curves {
	curves := report.Curves{Built: s.Frame.Built, Median: s.Median, Horizon: s.Frame.Horizon}
	haunted, ghost := s.Ghost()
	for _, i := range s.Order() {
		lane := &s.Frame.Lanes[i]
		curve := report.Curve{Report: lane.Report, Index: i}
		if i == haunted {
			curve.Ghost = ghost
		}
		if i == s.Selected {
			curve.Theory = lane.Theory
		}
		curves.Lanes = append(curves.Lanes, curve)
	}
	return curves
}

// Pen draws a lane.
func Pen(s *scene.Scene, lane int) chart.Pen {
	th := s.Theme
	return chart.Pen{
		Ink: th.Lane(lane), Dim: th.DimLane(lane), Head: th.Head(lane),
		Stroke:   th.Stroke(lane, lane == s.Selected && len(s.Frame.Lanes) > 1),
		GhostInk: th.Ghost(lane), GhostStroke: th.GhostStroke(),
	}
}

// chart is good until the next call, which reuses its points.
func (d *Deck) chart(kind string, width int) chart.Chart {
	s := d.scene
	d.buffer = d.buffer[:0]
	c := chart.Chart{Inks: s.Theme.Chart(), Pens: func(lane int) chart.Pen { return Pen(s, lane) }}
	if kind == variance {
		d.plotVariance(&c, width)
	} else {
		d.plotMetric(&c, kind, width)
	}
	if kind == gap && !s.KnowsMinimum() {
		c.Note = d.note(c, "f* is unknown")
	}
	if c.Note == "" {
		c.Note = d.note(c)
	}
	if kind != variance {
		d.adjust(&c, width)
	}
	return c
}

func (d *Deck) plotVariance(c *chart.Chart, width int) {
	var line *diagnose.Line
	c.Plot, line = diagnose.VariancePanel(Curves(d.scene), d.logY(variance))
	c.Title, c.X.Label = varianceTitle, "drift"
	if line != nil {
		line.Explain(c, width)
	}
	if th := d.scene.Theme; th.Mono {
		c.Pens = func(lane int) chart.Pen { return chart.Pen{Ink: th.Lane(lane), Glyph: th.Head(lane)} }
	}
}

func (d *Deck) plotMetric(c *chart.Chart, kind string, width int) {
	s, curves, described := d.scene, Curves(d.scene), d.described(kind)
	curves.Scratch = &d.buffer
	if d.Spread {
		curves.Band = report.AllTrials
	}
	c.Plot = curves.Plot(described)
	c.Title = c.Y.Label
	d.addTime(c, width)
	if kind == guarantee {
		c.Note = "no bound applies"
	}
	if kind == companion && !curves.HasCompanion() {
		c.Annotate(width, "only a storm lane has one; m swaps", "only storm has one", "storm only")
	}
	if s.Hidden[s.Selected] {
		return
	}
	selected := curves.Lanes[len(curves.Lanes)-1]
	lemma, bound := described.Lemma(selected), described.Guarantee(selected)
	switch {
	case lemma != nil:
		d.nameLemma(c, lemma, width)
	case bound != nil:
		d.nameBound(c, bound, width)
	case kind == noise:
		curves.Lanes, described.Metric = []report.Curve{{Report: selected.Report, Index: selected.Index}}, core.GradNorm
		gradient := curves.Plot(described).Series[0]
		gradient.Role, gradient.Losses, gradient.Extremes = plot.Bound, nil, false
		c.Series, c.Note = slices.Insert(c.Series, 0, gradient), "╌ ‖∇f‖ of "+s.Label(s.Selected)
	}
}

// addTime fixes the x axis, so that it holds still during a run, and adds the marks and the cursor.
func (d *Deck) addTime(c *chart.Chart, width int) {
	const roomForCalls = 36
	s := d.scene
	switch {
	case !s.ByCalls && d.LogX:
		c.X = c.X.Between(1, float64(s.Frame.Horizon))
	case !s.ByCalls:
		c.X = c.X.Between(0, float64(s.Frame.Horizon))
	case !d.LogX && s.Frame.Built.Plan.Budget > 0:
		c.X = c.X.Between(0, s.Frame.Built.Plan.Budget/max(1, s.EpochSize()))
	}
	if s.ByCalls && width < roomForCalls && s.EpochSize() == 0 {
		c.X.Label = "calls"
	}
	c.Events = nil
	for _, mark := range s.Frame.Marks {
		if mark.Text != "" {
			c.Events = append(c.Events, s.XOf(s.Selected, mark.K))
		}
	}
	if s.InPast() {
		c.Cursor = new(s.XOf(s.Selected, s.Cursor))
	}
}
