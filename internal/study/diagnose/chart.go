package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

const driftLabel, varianceLabel = "drift ‖x − x₀‖²", "variance of one sample"

// The styles of the probes.
const (
	onPathStyle = 0
	beyondStyle = 5
)

// scatter plots one measure of the probes against another, on logarithmic axes, under its bound.
func (r *Result) scatter(title, xLabel, yLabel string, x, y func(Probe) float64, bound func(float64) float64) plot.Plot {
	var onPath, beyond []plot.Point
	for _, p := range r.Probes {
		if p.OnPath {
			onPath = append(onPath, plot.Point{X: x(p), Y: y(p)})
		} else {
			beyond = append(beyond, plot.Point{X: x(p), Y: y(p)})
		}
	}
	p := plot.Plot{Title: title, X: plot.Axis{Label: xLabel, Log: true}, Y: plot.Axis{Label: yLabel, Log: true}, Series: []plot.Series{
		{Label: "off the paths", Role: plot.Scatter, Style: beyondStyle, Points: beyond},
		{Label: "on a lane's path", Role: plot.Scatter, Style: onPathStyle, Points: onPath},
		{Label: "lowest bound on the probes", Role: plot.Guide, Fit: plot.FitNone, Points: curve(slices.Concat(onPath, beyond), true, bound)},
	}}
	// A fitted axis would show the errors of values that hardly differ as a trend.
	most, least := highest(r.Probes, y), -highest(r.Probes, func(p Probe) float64 { return -y(p) })
	if most > 0 && most <= 3*least {
		p.Y = p.Y.Between(ladder.Floor(most/3), ladder.Ceil(most*1.5))
	}
	return p
}

func (r *Result) variancePlot() plot.Plot {
	return r.scatter("oracle variance", driftLabel, varianceLabel, driftOf, varianceOf, r.Noise.At)
}

func (r *Result) curvaturePlot() plot.Plot {
	return r.scatter("curvature", "gradient norm ‖∇f‖", "norm of the Hessian", gradNormOf, curvatureOf, r.Smoothness.At)
}

// curve evaluates f across the points' x.
func curve(across []plot.Point, log bool, f func(float64) float64) []plot.Point {
	low, high := math.Inf(1), 0.0
	for _, p := range across {
		if (p.X > 0 || !log) && p.X < math.Inf(1) {
			low, high = min(low, p.X), max(high, p.X)
		}
	}
	if low > high {
		return nil
	}
	xs, span := make([]float64, 96), floats.Span
	if log {
		span = floats.LogSpan
	}
	points := make([]plot.Point, len(xs))
	for i, x := range span(xs, low, high) {
		points[i] = plot.Point{X: x, Y: f(x)}
	}
	return points
}

// Explain gives the line's constants in the heading of a chart of variance against drift, at the
// greatest length that fits.
func (l Line) Explain(c *chart.Chart, width int) {
	constants := l.constants()
	for _, c.Title = range []string{c.Title, "oracle variance", "variance"} {
		if c.Annotate(width, "╌ B²·drift + G²: "+constants, "╌ "+constants) {
			return
		}
	}
	c.Note = constants
}

// Look is how the charts are drawn in a terminal.
type Look struct {
	chart.Inks
	OnPath, Beyond text.Ink
}

// Key explains the charts' glyphs.
func (l Look) Key() string {
	return l.OnPath.Render("●") + l.Label.Render(" on a lane's path  ") + l.Beyond.Render("○") + l.Label.Render(" off the paths")
}

func (l Look) pen(style int) chart.Pen {
	if style == onPathStyle {
		return chart.Pen{Ink: l.OnPath, Glyph: '●'}
	}
	return chart.Pen{Ink: l.Beyond, Glyph: '○'}
}

// Charts draws the variance against drift, if there is noise, beside the curvature against ‖∇f‖.
func (r *Result) Charts(look Look, width, height int) []string {
	const gutter = 2
	charts := []chart.Chart{{Plot: r.curvaturePlot(), Note: "╌ L₀ + L₁‖∇f‖^α", Inks: look.Inks, Pens: look.pen}}
	if r.Noise.Verdict != Exact {
		width = (width - gutter) / 2
		variance := chart.Chart{Plot: r.variancePlot(), Inks: look.Inks, Pens: look.pen}
		r.Noise.Explain(&variance, width)
		charts = slices.Insert(charts, 0, variance)
	}
	lines := make([]string, height)
	for i, c := range charts {
		for row, line := range c.Render(width, height).Lines {
			lines[row] += text.Spaces(min(i, 1)*gutter) + line
		}
	}
	return lines
}

// Figure has the panels of Charts, each under its constants, or under the verdict that leaves none.
func (r *Result) Figure() figure.Figure {
	f := figure.Figure{Title: report.Title(r.Built.Scenario), Note: r.Extent() + ". Brackets hold 95% intervals, or ranges for a bound's constants."}
	add := func(panel plot.Plot, finding Finding) {
		panel.Title = finding.Figures
		if finding.Doubtful {
			panel.Title = finding.Answer
		}
		f.Panels = append(f.Panels, panel)
	}
	if r.Noise.Verdict != Exact {
		add(r.variancePlot(), r.Noise.finding())
	}
	add(r.curvaturePlot(), r.Smoothness.finding())
	return f
}

// VariancePanel scatters the variance that the lanes recorded under their last noise against
// drift, with the line that fits it, which is nil while there are too few points.
func VariancePanel(curves report.Curves, log bool) (plot.Plot, *Line) {
	p := plot.Plot{X: plot.Axis{Label: driftLabel, Log: log}, Y: plot.Axis{Label: varianceLabel, Log: log}}
	reached, from := 0, 0
	for _, lane := range curves.Lanes {
		reached = max(reached, lane.Now.K)
	}
	for _, change := range curves.Built.Plan.Changes {
		if change.Noise != nil && change.At <= reached {
			from = change.At
		}
	}
	var seen observations
	var shown []plot.Point
	for _, lane := range curves.Lanes {
		var points []plot.Point
		for i, at := range lane.History {
			drift, variance := at.Stat(core.Drift).Mean, at.Stat(core.OracleVariance).Mean
			if at.K >= from && drift+variance < math.Inf(1) {
				seen.add(drift, variance, i%groups) // lanes share the samples of an iteration
				points = append(points, plot.Point{X: drift, Y: variance})
			}
		}
		if report.RunsAway(lane.History) && !log && len(curves.Lanes) > 1 {
			continue // on linear axes it would squeeze all the others into one corner
		}
		shown = append(shown, points...)
		p.Series = append(p.Series, plot.Series{Label: curves.Legend(lane), Role: plot.Cloud, Style: lane.Index, Points: points})
	}
	line, ok := seen.fit()
	if !ok {
		return p, nil
	}
	p.Title = line.figures()
	p.Series = append(p.Series, plot.Series{Label: "fitted B²·drift + G²", Role: plot.Guide, Fit: plot.FitNone, Points: curve(shown, log, line.At)})
	return p, &line
}
