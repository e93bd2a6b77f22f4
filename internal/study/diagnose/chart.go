package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core/ladder"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

const driftLabel, varianceLabel = "drift ‖x − x₀‖²", "variance of one sample"

// A scatter is one measure of the probes against another, under its bound, on logarithmic axes.
type scatter struct {
	title, xLabel, yLabel, formula string
	onPath, beyond, bound          []chart.Point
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
		s.onPath = append(s.onPath, chart.Point{X: x, Y: y})
	} else {
		s.beyond = append(s.beyond, chart.Point{X: x, Y: y})
	}
}

func (s *scatter) all() []chart.Point { return slices.Concat(s.onPath, s.beyond) }

// curve evaluates f across the points' x.
func curve(across []chart.Point, log bool, f func(float64) float64) []chart.Point {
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
	points := make([]chart.Point, len(xs))
	for i, x := range span(xs, low, high) {
		points[i] = chart.Point{X: x, Y: f(x)}
	}
	return points
}

func dashed(points []chart.Point, ink text.Ink) chart.Series {
	return chart.Series{Points: points, Backdrop: true, Fit: chart.FitNone, Stroke: chart.Dashed, Ink: ink}
}

// AddTo draws the line across a chart of variance against drift, and gives its constants in the
// heading, at the greatest length that fits.
func (l Line) AddTo(c *chart.Chart, ink text.Ink, width int) {
	var points []chart.Point
	for _, s := range c.Series {
		points = append(points, s.Points...)
	}
	c.Series = append(c.Series, dashed(curve(points, c.X.Log, l.At), ink))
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
	OnPath, Beyond, Bound text.Ink
	Spell                 func(string) string // makes mathematics fit the terminal; may be nil
}

// Key explains the charts' glyphs.
func (l Look) Key() string {
	return l.OnPath.Render("●") + l.Label.Render(" on a lane's path  ") + l.Beyond.Render("○") + l.Label.Render(" off the paths")
}

// Charts draws the variance against drift, if there is noise, beside the curvature against ‖∇f‖.
func (r *Result) Charts(look Look, width, height int) []string {
	const gutter = 2
	scatters, lines := r.scatters(), make([]string, height)
	width = (width+gutter)/len(scatters) - gutter
	for i, s := range scatters {
		c := chart.Chart{
			Title: s.title, Note: "╌ " + s.formula, X: chart.Axis{Log: true, Label: s.xLabel}, Y: chart.Axis{Log: true}, Inks: look.Inks,
			Series: []chart.Series{
				{Kind: chart.Scatter, Points: s.beyond, Glyph: '○', Ink: look.Beyond},
				{Kind: chart.Scatter, Points: s.onPath, Glyph: '●', Ink: look.OnPath},
			},
		}
		if c.Y.Min, c.Y.Max = decadeAround(s.all()); i < len(scatters)-1 {
			r.Noise.AddTo(&c, look.Bound, width)
		} else {
			c.Series = append(c.Series, dashed(s.bound, look.Bound))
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
func decadeAround(points []chart.Point) (low, high float64) {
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
		panel := figure.Panel{Title: titles[i], X: figure.Axis{Label: s.xLabel, Log: true}, Y: figure.Axis{Label: s.yLabel, Log: true}, Series: []figure.Series{
			series("off the paths", figure.Scatter, 5, s.beyond), series("on a lane's path", figure.Scatter, 0, s.onPath),
			series("fitted bound", figure.Bound, 6, s.bound),
		}}
		if low, high := decadeAround(s.all()); high > 0 {
			panel.Y.Min, panel.Y.Max = &low, &high
		}
		f.Panels = append(f.Panels, panel)
	}
	return f
}

func series(label string, role figure.Role, style int, points []chart.Point) figure.Series {
	s := figure.Series{Label: label, Role: role, Style: style}
	for _, p := range points {
		s.X, s.Y = append(s.X, p.X), append(s.Y, p.Y)
	}
	return s
}

// VariancePanel scatters the variance that the lanes recorded under their last noise against
// drift, with the line that fits it.
func VariancePanel(curves report.Curves, log bool) figure.Panel {
	p := figure.Panel{X: figure.Axis{Label: driftLabel, Log: log}, Y: figure.Axis{Label: varianceLabel, Log: log}}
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
	var shown []chart.Point
	for _, lane := range curves.Lanes {
		before, first := len(observations), len(shown)
		if observations = Observe(observations, lane.History, from); len(lane.Losses) > 0 && !log && len(curves.Lanes) > 1 {
			continue // on linear axes it would squeeze all the others into one corner
		}
		for _, o := range observations[before:] {
			shown = append(shown, chart.Point{X: o.Drift, Y: o.Variance})
		}
		p.Series = append(p.Series, series(curves.Legend(lane), figure.Scatter, lane.Index, shown[first:]))
	}
	if line, ok := FitLine(observations); ok {
		p.Title = Noise{Line: line}.finding().Figures
		p.Series = append(p.Series, series("fitted B²·drift + G²", figure.Guide, 0, curve(shown, log, line.At)))
	}
	return p
}
