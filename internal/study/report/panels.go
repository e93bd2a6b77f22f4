package report

import (
	"fmt"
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
// compared by their cost. With no names it chooses paper A's three.
func (c Curves) WithCharts(names ...string) Curves {
	if len(names) == 0 {
		c.Charts = c.paperA()
		return c
	}
	s := c.Built.Scenario
	view := s.View()
	lemmas, _ := view.Lemmas.Bool()
	c.Charts, c.Median = nil, c.Median || view.Statistic == "median"
	for _, name := range names {
		m, found := c.Built.Plan.Metrics.Named(name)
		if !found {
			m = core.GradNorm // a study draws the panel
		}
		if name == Guarantee {
			m = c.boundedMetric()
		}
		signed := m.IsGap() && !c.Built.Plan.Problem.Constants.FStar.Known // it is f itself
		c.Charts = append(c.Charts, Chart{
			Name: name, Metric: m, Bounds: name == Guarantee, Lemmas: lemmas,
			ByCalls: view.XAxis != "iterations" && (view.XAxis != "" || s.Budget() > 0), InEpochs: view.XAxis == "epochs",
			LogX: view.XScale == "log",
			LogY: view.YScale == "log" || view.YScale == "" && m != core.Drift && name != Variance && !signed,
		})
	}
	return c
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

// boundedMetric is what the first lane's theorem bounds, among the lanes that have one.
func (c Curves) boundedMetric() core.Metric {
	for _, lane := range c.Lanes {
		if g := lane.guarantee(); g != nil {
			return g.Metric
		}
	}
	return core.MeanGradNorm
}
