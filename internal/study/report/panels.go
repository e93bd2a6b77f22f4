package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
)

// A Chart is one panel of a figure.
type Chart struct {
	Name           string // a metric's, or that of a chart of the explorer
	Metric         core.Metric
	ByCalls        bool // x is oracle calls, in place of iterations
	InEpochs       bool // and they are counted in passes over the problem's rows, if it has any
	LogX, LogY     bool
	Bounds, Lemmas bool // draw those that the lanes have on the metric
}

// The charts that are more than a metric against time.
const (
	Guarantee = "guarantee"
	Variance  = "variance"
	Landscape = "landscape"
)

// WithCharts chooses the named charts, on the axes of the scenario's view; lanes with a budget are
// compared by their cost. With no names it chooses what is [Asked], or else paper A's three.
func (c Curves) WithCharts(names ...string) Curves {
	if len(names) == 0 {
		names = Asked(c.Built).Names()
	}
	if len(names) == 0 {
		c.Charts = c.paperA()
		return c
	}
	s := c.Built.Scenario
	view := s.View()
	lemmas, _ := view.Lemmas.Bool()
	c.Charts, c.Median = nil, c.Median || view.Statistic == "median"
	for _, name := range names {
		m := MetricOf(name, c.Built.Plan.Metrics)
		if first := slices.IndexFunc(c.Lanes, func(lane Curve) bool { return lane.guarantee() != nil }); name == Guarantee && first >= 0 {
			m = c.Lanes[first].guarantee().Metric
		}
		signed := c.GoesNegative(m) || m.IsGap() && !c.Built.Plan.Problem.Constants.FStar.Known // it is f itself
		c.Charts = append(c.Charts, Chart{
			Name: name, Metric: m, Bounds: name == Guarantee, Lemmas: lemmas,
			ByCalls: view.XAxis != "iterations" && (view.XAxis != "" || s.Budget() > 0), InEpochs: view.XAxis == "epochs",
			LogX: view.XScale == "log",
			LogY: view.YScale == "log" || view.YScale == "" && UsuallyLog(m) && !signed,
		})
	}
	return c
}

// MetricOf is what a chart draws, or the zero Metric if there is no chart of that name. The
// guarantee's draws this one while no theorem bounds another.
func MetricOf(chart string, metrics core.Metrics) core.Metric {
	switch chart {
	case Variance:
		return core.OracleVariance
	case Landscape:
		return core.Gap
	case Guarantee:
		return core.MeanGradNorm
	}
	m, _ := metrics.Named(chart)
	return m
}

// UsuallyLog reports whether a metric's axis is logarithmic unless the user says otherwise. A score,
// such as an accuracy, does not span decades, and the drift and the variance are read as lines from 0.
func UsuallyLog(m core.Metric) bool { return !m.Higher && m != core.Drift && m != core.OracleVariance }

// GoesNegative reports whether a lane has had a value that is below 0 by more than rounding, which a
// logarithmic axis could not show.
func (c Curves) GoesNegative(m core.Metric) bool {
	const rounding = 1e-6 // of the first value
	if !m.IsGap() && slices.Contains(core.BuiltIn(), m) {
		return false
	}
	d := describer{Curves: c}
	return slices.ContainsFunc(c.Lanes, func(lane Curve) bool {
		return slices.ContainsFunc(lane.History, func(p *core.Point) bool {
			value := d.centre(p, m)
			return value < 0 && !(-value <= rounding*math.Abs(d.centre(lane.History[0], m)))
		})
	})
}

func (c Curves) paperA() []Chart {
	var peak float64 // of the drift in lanes that ended well
	for _, lane := range c.Lanes {
		if drift := lane.Now.Stat(core.Drift).Median; len(lane.Losses) == 0 && drift > 0 && (peak == 0 || drift < peak) {
			peak = drift
		}
	}
	lemmas, _ := c.Built.Scenario.View().Lemmas.Bool()
	return []Chart{
		{Metric: core.GradNorm, ByCalls: true, InEpochs: c.Built.Scenario.View().XAxis == "epochs", LogX: true, LogY: true},
		// On a linear axis, one lane that runs away would flatten the others.
		{Metric: core.Drift, Lemmas: lemmas, LogY: c.highest(core.Drift) > 1e3*peak},
		{Metric: core.BatchSize, LogY: true},
	}
}

func (c Curves) highest(m core.Metric) (highest float64) {
	for _, lane := range c.Lanes {
		for _, p := range lane.History {
			if mean := p.Stat(m).Mean; mean > highest {
				highest = mean
			}
		}
	}
	return highest
}

var bandNotes = map[Band]string{
	deviation:     ", bands ± one deviation; on a log axis the lower edge mirrors the upper",
	standardError: ", bands ± one standard error; on a log axis the lower edge mirrors the upper",
	quantiles:     ", and bands hold the middle half of them",
}

// Figure draws a panel for each chart. Those of the variance and the landscape are studies, and are left empty.
func (c Curves) Figure() figure.Figure {
	s := c.Built.Scenario
	setting := Setting(c.Built)
	if len(c.Built.Plan.Changes) > 0 {
		setting += " at the start"
	}
	f := figure.Figure{Title: Title(s), Note: setting + " · " + Extent(s) + "."}
	c.Band = Band(s.Figure().Band)
	if c.Band == "" && !c.Median {
		c.Band = deviation
	}
	c.Median = c.Band == quantiles || c.Median && c.Band != deviation && c.Band != standardError
	if centre := map[bool]string{false: "means", true: "medians"}[c.Median]; s.Trials() > 1 {
		f.Note += " Lines are " + centre + " over the trials" + bandNotes[c.Band] + "."
	}
	if c.Built.Plan.Stride > 1 {
		f.Note += " The curves are strided: " + strideNote(&c.Built.Plan) + "."
	}
	for _, lane := range c.Lanes {
		if len(lane.Losses) > 0 {
			f.Note += " A cross marks a trial that diverged; the line goes on with the survivors."
			break
		}
	}
	f.Note = strings.TrimSpace(f.Note + " " + c.Verdict)
	for _, chart := range c.Charts {
		f.Panels = append(f.Panels, c.Plot(chart))
	}
	return f
}

// Legend is a lane's label, with the trials that it lost.
func (c Curves) Legend(lane Curve) string {
	if lost := len(lane.Losses); lost > 0 {
		return fmt.Sprintf("%s (%d of %d diverged)", lane.Label, lost, c.Built.Scenario.Trials())
	}
	return lane.Label
}
