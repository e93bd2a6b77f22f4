package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/figure"
)

// A Chart is one panel of a figure.
type Chart struct {
	Name       string // a metric's, or that of a chart of the explorer
	Metric     core.Metric
	ByCalls    bool // x is oracle calls, in place of iterations
	InEpochs   bool // and they are counted in passes over the problem's rows, if it has any
	LogX, LogY bool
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
	c.Charts, c.Median = nil, view.Statistic == "median"
	for _, name := range names {
		m, _ := core.MetricNamed(name)
		if name == Guarantee {
			m = c.boundedMetric()
		}
		signed := m.IsGap() && !c.Built.Plan.Problem.Constants.FStar.Known // it is f itself
		c.Charts = append(c.Charts, Chart{
			Name: name, Metric: m,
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
	return []Chart{
		{Metric: core.GradNorm, ByCalls: true, InEpochs: c.Built.Scenario.View().XAxis == "epochs", LogX: true, LogY: true},
		// On a linear axis, one lane that runs away would flatten the others.
		{Metric: core.Drift, LogY: c.highest(core.Drift) > 1e3*peak},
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

var bandNotes = map[string]string{
	"deviation": ", bands ± one deviation; on a log axis the lower edge mirrors the upper",
	"stderr":    ", bands ± one standard error; on a log axis the lower edge mirrors the upper",
	"quantiles": ", and bands hold the middle half of them",
}

// Figure draws a panel for each chart. Those of the variance and the landscape are studies, and are left empty.
func (c Curves) Figure() figure.Figure {
	s := c.Built.Scenario
	setting := Setting(c.Built)
	if len(c.Built.Plan.Changes) > 0 {
		setting += " at the start"
	}
	f := figure.Figure{Title: Title(s), Note: setting + " · " + Extent(s) + "."}
	if c.band = s.Figure().Band; c.band == "" && !c.Median {
		c.band = "deviation"
	}
	c.Median = c.band == "quantiles" || c.Median && c.band != "deviation" && c.band != "stderr"
	if centre := map[bool]string{false: "means", true: "medians"}[c.Median]; s.Trials() > 1 {
		f.Note += " Lines are " + centre + " over the trials" + bandNotes[c.band] + "."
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
	for _, chart := range c.Charts {
		f.Panels = append(f.Panels, c.panel(chart))
	}
	return f
}

func (c Curves) panel(chart Chart) figure.Panel {
	p := figure.Panel{
		X: figure.Axis{Label: "iteration", Log: chart.LogX},
		Y: figure.Axis{Label: axisLabel(chart.Metric, c.Built.Plan.Problem.Constants.FStar.Known), Log: chart.LogY},
	}
	last := 0
	for _, lane := range c.Lanes {
		p.Series, last = append(p.Series, c.series(lane, chart)), max(last, lane.Now.K)
	}
	if chart.Name == Guarantee {
		p.Series = append(p.Series, c.bounds(chart, p.Series)...)
	}
	if shown, _ := c.Built.Scenario.View().Lemmas.Bool(); shown || chart.Metric == core.Companion {
		p.Series = append(p.Series, c.lemmas(chart, p.Series)...)
	}
	if chart.Metric == core.Companion && !slices.ContainsFunc(p.Series, func(s figure.Series) bool { return slices.ContainsFunc(s.Y, func(y float64) bool { return y >= 0 }) }) {
		p.Title = "only a storm lane has a companion"
	}
	if chart.ByCalls {
		p.X.Label, _ = c.cost(chart)
		return p // lanes meet a change at different costs
	}
	for _, change := range c.Built.Plan.Changes {
		if change.At <= last {
			p.Events = append(p.Events, float64(change.At))
		}
	}
	return p
}

// cost names the unit of a chart's x axis of oracle calls, and gives the calls in one.
func (c Curves) cost(chart Chart) (unit string, calls float64) {
	if rows := c.Built.Plan.Problem.Rows(); chart.InEpochs && rows > 0 {
		return "epochs", float64(rows)
	}
	return "oracle calls", 1
}

func (c Curves) series(lane Curve, chart Chart) figure.Series {
	trials := c.Built.Scenario.Trials()
	s := figure.Series{Label: c.Legend(lane), Style: lane.Index}
	losses, lastX := lane.Losses, math.NaN()
	_, unit := c.cost(chart)
	for _, p := range lane.History {
		x, stat := float64(p.K), p.Stat(chart.Metric)
		if chart.ByCalls {
			x = c.centre(p.Stat(core.Calls)) / unit
		}
		for ; len(losses) > 0 && losses[0].K <= p.K; losses = losses[1:] {
			at := float64(losses[0].K)
			if chart.ByCalls {
				at = lastX
			}
			s.Losses = append(s.Losses, at)
		}
		s.X, s.Y, lastX = append(s.X, x), append(s.Y, c.centre(stat)), x
		switch {
		case trials == 1:
		case c.band == "deviation":
			s.Spread = append(s.Spread, stat.Std)
		case c.band == "stderr":
			s.Spread = append(s.Spread, stat.Std/math.Sqrt(float64(p.Alive)))
		case c.band == "quantiles":
			s.Low, s.High = append(s.Low, stat.Q1), append(s.High, stat.Q3)
		}
	}
	return s
}

// Legend is a lane's label, with the trials that it lost.
func (c Curves) Legend(lane Curve) string {
	if lost := len(lane.Losses); lost > 0 {
		return fmt.Sprintf("%s (%d of %d diverged)", lane.Label, lost, c.Built.Scenario.Trials())
	}
	return lane.Label
}

// guarantee is that of a lane as far as it has come, or nil.
func (c Curves) guarantee(lane Curve) *theory.Guarantee {
	stages, _ := c.Built.Plan.Stages() // the plan has run
	if g := theory.AssessAt(stages, c.Built.Plan.Stride, lane.Index, lane.Now.K).Main; g != nil && (g.Prefix != nil || g.Bound.Known) {
		return g
	}
	return nil
}

// boundedMetric is what the first lane's theorem bounds, among the lanes that have one.
func (c Curves) boundedMetric() core.Metric {
	for _, lane := range c.Lanes {
		if g := c.guarantee(lane); g != nil {
			return g.Metric
		}
	}
	return core.MeanGradNorm
}

// bounds draws each lane's guarantee: a curve if it covers every prefix of the run, and otherwise
// its level over the last tenth of the axis.
func (c Curves) bounds(chart Chart, measured []figure.Series) (series []figure.Series) {
	for i, lane := range c.Lanes {
		g, xs := c.guarantee(lane), measured[i].X
		if g == nil || g.Metric != chart.Metric || len(xs) == 0 {
			continue
		}
		bound := figure.Series{Label: lane.Label + ": " + g.Name, Role: figure.Bound, Style: lane.Index, X: xs}
		if g.Prefix == nil {
			end := xs[len(xs)-1]
			bound.Label, bound.X, bound.Y = bound.Label+", at the end", []float64{0.9 * end, end}, []float64{g.Bound.Value, g.Bound.Value}
		}
		for _, p := range lane.History {
			if g.Prefix != nil {
				bound.Y = append(bound.Y, g.Prefix(p.K))
			}
		}
		series = append(series, bound)
	}
	return series
}

// lemmas draws, for each lane that has one, the lemma that bounds the chart's metric.
func (c Curves) lemmas(chart Chart, measured []figure.Series) (series []figure.Series) {
	for i, lane := range c.Lanes {
		a := theory.AssessAt(c.Built.Stages(), c.Built.Plan.Stride, lane.Index, lane.Now.K)
		if lemma := a.Lemma(chart.Metric); lemma != nil {
			bound := figure.Series{Label: lane.Label + ": " + lemma.Name, Role: figure.Bound, Style: lane.Index, X: measured[i].X}
			for _, p := range lane.History {
				bound.Y = append(bound.Y, lemma.At(p.K))
			}
			series = append(series, bound)
		}
	}
	return series
}

func (c Curves) centre(s core.Stat) float64 {
	if c.Median {
		return s.Median
	}
	return s.Mean
}

var axisLabels = map[core.Metric]string{
	core.GradNorm:       "gradient norm ‖∇f(x)‖",
	core.Drift:          "drift ‖x − x₀‖²",
	core.Gap:            "gap f(x) − f*",
	core.EstimatorError: "estimator error ‖v − ∇f(x)‖",
	core.MeanGradNorm:   "mean of ‖∇f‖ so far",
	core.MeanGradNormSq: "mean of ‖∇f‖² so far",
	core.MinGradNorm:    "least ‖∇f‖ so far",
	core.TailGradNorm:   "mean of ‖∇f‖ over the last tenth",
	core.TailGap:        "mean gap over the last tenth",
	core.GapUniformMean: "gap at the uniform mean",
	core.GapStepMean:    "gap at the step-weighted mean",
	core.GapLinearMean:  "gap at the linearly weighted mean",
	core.Calls:          "oracle calls",
	core.PeakBatch:      "largest batch so far",
	core.BatchSize:      "batch size",
	core.NoiseLevel:     "noise level",
	core.Companion:      "distance to the companion ‖x − y‖",
	core.OracleVariance: "measured variance of the oracle",
}

func axisLabel(m core.Metric, knownFStar bool) string {
	label := cmp.Or(axisLabels[m], m.String())
	switch {
	case knownFStar:
		return label
	case m == core.Gap:
		return "f(x)"
	}
	return strings.Replace(label, "gap ", "f ", 1)
}
