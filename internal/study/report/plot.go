package report

import (
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/plot"
)

// A Band is the shading around a lane's line, as [figure] names it.
type Band string

// The bands. Any other is none.
const (
	deviation     Band = "deviation"
	standardError Band = "stderr"
	quantiles     Band = "quantiles"
	AllTrials     Band = "range" // from the least to the greatest
)

// GhostLabel names the curve of a lane as it would be without the last change.
const GhostLabel = "unchanged"

// Plot describes a metric along the run, for the screen and for a figure alike.
func (c Curves) Plot(chart Chart) plot.Plot {
	d := describer{Curves: c, Chart: chart, unit: 1}
	if d.Scratch == nil {
		d.Scratch = new([]plot.Point)
	}
	label, _ := chart.Metric.Titles(c.Built.Plan.Problem.Constants)
	p := plot.Plot{
		X: plot.Axis{Label: "iterations", Log: chart.LogX, Count: true},
		Y: plot.Axis{Label: label, Log: chart.LogY, Count: chart.Metric == core.BatchSize},
	}
	switch rows := c.Built.Plan.Problem.Rows(); {
	case chart.ByCalls && chart.InEpochs && rows > 0:
		p.X.Label, p.X.Count, d.unit = "epochs", false, float64(rows)
	case chart.ByCalls:
		p.X.Label = "oracle calls"
	}
	var lines []plot.Series
	reached := 0
	for _, lane := range c.Lanes {
		p.Series = append(p.Series, d.backdrop(lane)...)
		lines = append(lines, d.line(lane))
		reached = max(reached, lane.Now.K)
	}
	p.Series = append(p.Series, lines...)
	for _, change := range c.Built.Plan.Changes {
		if change.At <= reached && !chart.ByCalls { // lanes meet a change at different costs
			p.Events = append(p.Events, float64(change.At))
		}
	}
	if chart.Metric == core.Companion && !c.HasCompanion() {
		p.Title = "only a storm lane has a companion"
	}
	return p
}

// HasCompanion reports whether any of the lanes has run STORM.
func (c Curves) HasCompanion() bool {
	return slices.ContainsFunc(c.Lanes, func(lane Curve) bool {
		return slices.ContainsFunc(c.Built.Stages(), func(s *core.Stage) bool { return s.At <= lane.Now.K && s.Lanes[lane.Index].Method.Companion })
	})
}

// RunsAway reports whether a lane has lost a trial or is blowing up, long before it counts as lost.
func RunsAway(history []*core.Point) bool {
	const factor = 1e3 // above the first gradient
	if len(history) == 0 {
		return false
	}
	first, last := history[0], history[len(history)-1]
	return last.Alive < first.Alive || last.Stat(core.GradNorm).Mean > factor*max(first.Stat(core.GradNorm).Mean, 1)
}

// A describer makes the series of one chart.
type describer struct {
	Curves
	Chart
	unit float64 // the oracle calls in a unit of x
}

func (d *describer) centre(p *core.Point, m core.Metric) float64 {
	if d.Median {
		return p.Stat(m).Median
	}
	return p.Stat(m).Mean
}

func (d *describer) x(p *core.Point) float64 {
	if d.ByCalls {
		return d.centre(p, core.Calls) / d.unit
	}
	return float64(p.K)
}

// lastX is where a lane was at iteration k, or when it was last seen before that.
func (d *describer) lastX(lane Curve, k int) float64 {
	if !d.ByCalls {
		return float64(k)
	}
	for _, p := range slices.Backward(lane.History) {
		if p.K <= k && p.Alive > 0 {
			return d.x(p)
		}
	}
	return 0
}

// points describes each point of a history.
func points(history []*core.Point, describe func(*core.Point) plot.Point) []plot.Point {
	points := make([]plot.Point, len(history))
	for i, p := range history {
		points[i] = describe(p)
	}
	return points
}

// measured gives the metric along some histories, in the scratch space.
func (d *describer) measured(histories ...[]*core.Point) []plot.Point {
	points := *d.Scratch
	start := len(points)
	for _, history := range histories {
		for _, p := range history {
			low, high := p.Extremes(d.Metric)
			points = append(points, plot.Point{X: d.x(p), Y: d.centre(p, d.Metric), Low: low, High: high})
		}
	}
	*d.Scratch = points
	return slices.Clip(points[start:])
}

func (d *describer) line(lane Curve) plot.Series {
	var present []*core.Point
	if n := len(lane.History); n == 0 || lane.Now.K > lane.History[n-1].K {
		present = append(present, lane.Now)
	}
	s := plot.Series{
		Label: d.Legend(lane), Style: lane.Index, Points: d.measured(lane.History, present), Extremes: !d.Median,
		Fit: plot.FitOf(len(lane.Losses) > 0 || RunsAway(lane.History)),
	}
	for _, loss := range lane.Losses {
		s.Losses = append(s.Losses, d.lastX(lane, loss.K))
	}
	s.Losses = slices.Compact(s.Losses)
	return s
}

// backdrop is what lies behind a lane's line: its ghost, its band and its bounds.
func (d *describer) backdrop(lane Curve) (series []plot.Series) {
	if len(lane.Ghost) > 0 {
		series = append(series, plot.Series{
			Label: GhostLabel, Role: plot.Ghost, Style: lane.Index, Points: d.measured(lane.Ghost), Fit: plot.FitOf(RunsAway(lane.Ghost)),
		})
	}
	if lane.Theory == nil {
		return series
	}
	if (d.Band == AllTrials || bandNotes[d.Band] != "") && d.Built.Plan.Trials > 1 {
		band := plot.Series{Role: plot.Band, Style: lane.Index, Points: points(lane.History, d.shaded), Fit: plot.FitOf(RunsAway(lane.History))}
		if d.Band == AllTrials { // one stray trial would flatten the line
			band.Fit = plot.FitNone
		}
		series = append(series, band)
	}
	if lemma := d.Lemma(lane); lemma != nil {
		bound := d.bound(lane, lemma.Name, lemma.At)
		if d.Metric == core.Drift && !d.LogY { // the drift's envelope starts on the curve, and would end by flattening it
			bound.Fit = plot.FitNone
		}
		series = append(series, bound)
	}
	if g := d.Guarantee(lane); g != nil {
		series = append(series, d.guaranteed(lane, g))
	}
	return series
}

func (d *describer) shaded(p *core.Point) plot.Point {
	stat := p.Stat(d.Metric)
	switch d.Band {
	case deviation:
		return plot.Around(d.x(p), stat.Mean, stat.Std, d.LogY)
	case standardError:
		return plot.Around(d.x(p), stat.Mean, stat.Std/math.Sqrt(float64(p.Alive)), d.LogY)
	case quantiles:
		return plot.Point{X: d.x(p), Low: stat.Q1, High: stat.Q3}
	default:
		return plot.Point{X: d.x(p), Low: stat.Min, High: stat.Max}
	}
}

// Lemma is the one that the chart draws for a lane, or nil.
func (chart Chart) Lemma(lane Curve) *theory.Lemma {
	if lane.Theory == nil || !chart.Lemmas && chart.Metric != core.Companion {
		return nil
	}
	return lane.Theory.Lemma(chart.Metric)
}

// Guarantee is the one that the chart draws for a lane, or nil. A lane's own bound is on every chart of its metric.
func (chart Chart) Guarantee(lane Curve) *theory.Guarantee {
	if g := lane.guarantee(); g != nil && g.Metric == chart.Metric && (chart.Bounds || g.ID == theory.OwnID) {
		return g
	}
	return nil
}

// guarantee is the lane's main one, if that has a bound to draw.
func (lane Curve) guarantee() *theory.Guarantee {
	if lane.Theory == nil {
		return nil
	}
	if g := lane.Theory.Main; g != nil && (g.Prefix != nil || g.Bound.Known) {
		return g
	}
	return nil
}

// guaranteed is a curve if the guarantee covers every prefix of the run, and otherwise its level at the end.
func (d *describer) guaranteed(lane Curve, g *theory.Guarantee) plot.Series {
	s := plot.Series{
		Label: lane.Label + ": " + g.Name + ", at the end", Role: plot.Level, Style: lane.Index,
		Points: []plot.Point{{X: d.lastX(lane, lane.Now.K), Y: g.Bound.Value}},
	}
	if g.Prefix != nil {
		s = d.bound(lane, g.Name, g.Prefix)
	}
	if d.Name != Guarantee && g.ID != theory.OwnID { // the chart is there for the curves
		s.Fit = plot.FitNone
	}
	return s
}

// bound evaluates a bound as far as the lane has come or, against iterations, up to the horizon: evenly on
// a linear axis, and evenly over six decades on a logarithmic one.
func (d *describer) bound(lane Curve, name string, at func(k int) float64) plot.Series {
	const samples, earliest = 96, 1e-6
	s := plot.Series{Label: lane.Label + ": " + name, Role: plot.Bound, Style: lane.Index}
	if d.ByCalls || d.Horizon == 0 {
		s.Points = points(lane.History, func(p *core.Point) plot.Point { return plot.Point{X: d.x(p), Y: at(p.K)} })
		return s
	}
	for i := range samples {
		share := float64(i+1) / samples
		if d.LogX {
			share = math.Pow(earliest, 1-share)
		}
		k := math.Ceil(share * float64(d.Horizon))
		s.Points = append(s.Points, plot.Point{X: k, Y: at(int(k))})
	}
	return s
}
