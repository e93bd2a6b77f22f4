package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core/ladder"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

const driftLabel, varianceLabel = "drift ‖x − x₀‖²", "variance of one sample"

// A scatter is one measure of the probes against another, under its bound, on logarithmic axes.
type scatter struct {
	title, xLabel, yLabel, formula string
	onPath, beyond, bound          []plot.Point
}

func (r *Result) scatters() []scatter {
	variance := scatter{title: "oracle variance", xLabel: driftLabel, yLabel: varianceLabel, formula: "B²·drift + G²"}
	curvature := scatter{title: "curvature", xLabel: "gradient norm ‖∇f‖", yLabel: "norm of the Hessian", formula: "L₀ + L₁‖∇f‖^α"}
	for _, p := range r.Probes {
		variance.add(p, p.Drift, p.Variance)
		curvature.add(p, p.GradNorm, p.Curvature)
	}
	variance.bound, curvature.bound = curve(variance.all(), true, r.Noise.At), curve(curvature.all(), true, r.Smoothness.At)
	if r.Noise.Verdict == Exact {
		return []scatter{curvature}
	}
	return []scatter{variance, curvature}
}

func (s *scatter) add(p Probe, x, y float64) {
	if p.OnPath {
		s.onPath = append(s.onPath, plot.Point{X: x, Y: y})
	} else {
		s.beyond = append(s.beyond, plot.Point{X: x, Y: y})
	}
}

func (s *scatter) all() []plot.Point { return slices.Concat(s.onPath, s.beyond) }

// The styles of the probes.
const (
	onPathStyle = 0
	beyondStyle = 5
)

func (s *scatter) plot() plot.Plot {
	p := plot.Plot{Title: s.title, X: plot.Axis{Label: s.xLabel, Log: true}, Y: plot.Axis{Label: s.yLabel, Log: true}, Series: []plot.Series{
		{Label: "off the paths", Role: plot.Scatter, Style: beyondStyle, Points: s.beyond},
		{Label: "on a lane's path", Role: plot.Scatter, Style: onPathStyle, Points: s.onPath},
		{Label: "fitted bound", Role: plot.Guide, Fit: plot.FitNone, Points: s.bound},
	}}
	if low, high := decadeAround(s.all()); high > 0 {
		p.Y = p.Y.Between(low, high)
	}
	return p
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
	long, short := "╌ B²·drift + G²: ", "╌ "
	if !l.Grows && l.B.High > 0 {
		long, short = "╌ no growth seen: ", "╌ no growth: "
	}
	for _, heading := range [][2]string{{c.Title, long}, {"oracle variance", long}, {"oracle variance", short}, {"variance", short}, {"variance", ""}} {
		if c.Title, c.Note = heading[0], heading[1]+l.Constants(); text.Width(c.Title)+2+text.Width(c.Note) <= width {
			return
		}
	}
}

// Look is how the charts are drawn in a terminal.
type Look struct {
	chart.Inks
	OnPath, Beyond text.Ink
	Spell          func(string) string // makes mathematics fit the terminal; may be nil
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
	scatters, lines := r.scatters(), make([]string, height)
	width = (width+gutter)/len(scatters) - gutter
	for i, s := range scatters {
		c := chart.Chart{Plot: s.plot(), Note: "╌ " + s.formula, Inks: look.Inks, Pens: look.pen}
		if i < len(scatters)-1 {
			r.Noise.Explain(&c, width)
		}
		if look.Spell != nil {
			c.Note, c.X.Label = look.Spell(c.Note), look.Spell(c.X.Label)
		}
		for row, line := range c.Render(width, height).Lines {
			lines[row] += text.Spaces(min(i, 1)*gutter) + line
		}
	}
	return lines
}

// decadeAround is a range for values that hardly differ, whose errors a fitted axis would show as
// a trend. For others it is empty.
func decadeAround(points []plot.Point) (low, high float64) {
	low = math.Inf(1)
	for _, p := range points {
		low, high = min(low, p.Y), max(high, p.Y)
	}
	if high > 3*low || high == 0 {
		return 0, 0
	}
	return ladder.Floor(high / 3), ladder.Ceil(high * 1.5)
}

// Figure has the panels of Charts.
func (r *Result) Figure() figure.Figure {
	f := figure.Figure{Title: report.Title(r.Built.Scenario), Note: r.Extent() + ". Brackets hold 95% intervals, or ranges for L₀ and L₁."}
	scatters := r.scatters()
	titles := []string{r.Noise.finding().Figures, r.Smoothness.finding().Figures}[2-len(scatters):]
	for i, s := range scatters {
		panel := s.plot()
		panel.Title = titles[i]
		f.Panels = append(f.Panels, panel)
	}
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
	var observations []Observation
	var shown []plot.Point
	for _, lane := range curves.Lanes {
		before, first := len(observations), len(shown)
		if observations = Observe(observations, lane.History, from); report.RunsAway(lane.History) && !log && len(curves.Lanes) > 1 {
			continue // on linear axes it would squeeze all the others into one corner
		}
		for _, o := range observations[before:] {
			shown = append(shown, plot.Point{X: o.Drift, Y: o.Variance})
		}
		p.Series = append(p.Series, plot.Series{Label: curves.Legend(lane), Role: plot.Cloud, Style: lane.Index, Points: shown[first:]})
	}
	line, ok := FitLine(observations)
	if !ok {
		return p, nil
	}
	p.Title = Noise{Line: line}.finding().Figures
	p.Series = append(p.Series, plot.Series{Label: "fitted B²·drift + G²", Role: plot.Guide, Fit: plot.FitNone, Points: curve(shown, log, line.At)})
	return p, &line
}
