package rates

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

// A bound more than farBound times its mean would flatten every curve on the same axes.
const farBound = 100

// Figure has a log–log panel for each metric, with the bounds that apply.
func (r *Result) Figure() figure.Figure {
	f := figure.Figure{Title: report.Title(r.Built.Scenario), Note: r.Caption()}
	if slices.ContainsFunc(r.Series, func(s Series) bool { return s.boundWithin(math.Inf(1)) && !s.boundWithin(farBound) }) {
		f.Note += fmt.Sprintf(" A bound over %d times its mean is left out.", farBound)
	}
	for _, note := range r.Notes() {
		f.Note += " Note: " + note + "."
	}
	for _, m := range r.Metrics {
		series := r.Of(m)
		panel := Panel(strings.Replace(m.Label, "so far", "over the run", 1), series)
		for _, s := range series {
			if s.boundWithin(farBound) {
				panel.Series = append(panel.Series, s.bound())
			}
		}
		f.Panels = append(f.Panels, panel)
		if slopes, ok := r.slopesPanel(series); ok {
			f.Panels = append(f.Panels, slopes)
		}
	}
	return f
}

// slopesPanel sets each lane's slope beside its worst case, against the values of a grid of numbers.
func (r *Result) slopesPanel(series []Series) (p plot.Plot, ok bool) {
	var values []float64
	for _, v := range r.Varied.Values {
		if number, isNumber := v.Number(); isNumber {
			values = append(values, number)
		}
	}
	if len(values) < max(2, len(r.Varied.Values)) {
		return p, false
	}
	order := make([]int, len(values))
	floats.Argsort(values, order)
	wide := values[0] > 0 && values[len(values)-1] >= 30*values[0]
	p.X, p.Y = plot.Axis{Label: r.Varied.Key, Log: wide}, plot.Axis{Label: "slope"}
	lanes := len(series) / len(values)
	for lane := range lanes {
		label, _, _ := strings.Cut(series[lane].Label, ", "+r.Varied.Key+" = ")
		fitted := plot.Series{Label: "slope of " + label, Style: len(series) + lane}
		worst := plot.Series{Label: "its worst case", Role: plot.Bound, Style: fitted.Style}
		interval := plot.Series{Role: plot.Band, Style: fitted.Style}
		for j, i := range order {
			s := series[i*lanes+lane]
			fitted.Points = append(fitted.Points, plot.Point{X: values[j], Y: s.Slope})
			worst.Points = append(worst.Points, plot.Point{X: values[j], Y: s.TheorySlope})
			interval.Points = append(interval.Points, plot.Point{X: values[j], Low: s.Low, High: s.High})
		}
		p.Series = append(p.Series, fitted, worst, interval)
	}
	return p, true
}

// Caption says what a panel's points and bands are.
func (r *Result) Caption() string {
	return fmt.Sprintf("A fresh run for each %s. Mean ± deviation over %s; the band's lower edge mirrors its upper. Slopes are fitted, with 95%% intervals.",
		r.Axis.symbol(), text.Plural(r.Trials, "trial"))
}

// Panel draws series against their horizons, each in the style of its Lane and with its fitted slope,
// and a guide for each worst-case slope.
func Panel(yLabel string, series []Series) plot.Plot {
	p := plot.Plot{X: plot.Axis{Label: series[0].Axis.label(), Log: true}, Y: plot.Axis{Label: yLabel, Log: true}}
	var slopes []float64
	for _, s := range series {
		p.Series = append(p.Series, s.line(), s.band())
		if !math.IsNaN(s.TheorySlope) && len(s.Points) > 1 && !slices.Contains(slopes, s.TheorySlope) {
			slopes = append(slopes, s.TheorySlope)
		}
	}
	const mostGuides = 3 // more cannot be told apart
	for i, slope := range slopes {
		if len(slopes) <= mostGuides {
			p.Series = append(p.Series, guide(slope, i, series))
		}
	}
	return p
}

func (f Fit) remark() string {
	remark := "slope " + SlopeText(f.Slope)
	switch {
	case f.Factor.Value > 0:
		return "linear, factor " + factorText(f.Factor.Value)
	case f.NoSlope != "":
		return "no slope"
	case f.Bends:
		remark += ", bends from " + f.Bend()
	case f.Low < f.High:
		remark += " " + f.Interval()
	}
	return strings.ReplaceAll(remark, "-", "−")
}

// guideStyles keeps one dash pattern for a slope in every panel of a figure.
var guideStyles = map[string]int{"−1": 0, "−2/3": 1, "−1/2": 2, "−1/3": 3, "−1/4": 0, "−1/6": 1}

// guide is a line of this slope that passes a little below the series that should follow it. The
// style is for a slope that has no usual one.
func guide(slope float64, style int, series []Series) plot.Series {
	const clearance = 1.6
	level := math.Inf(1) // of the line at N = 1
	for _, s := range series {
		for _, p := range s.Points {
			if s.TheorySlope == slope && p.Mean > 0 {
				level = min(level, p.Mean/math.Pow(float64(p.N), slope)/clearance)
			}
		}
	}
	name := fraction(slope)
	if usual, ok := guideStyles[name]; ok {
		style = usual
	}
	g := plot.Series{Label: "slope " + name, Role: plot.Guide, Style: style}
	for _, n := range series[0].columns().n {
		g.Points = append(g.Points, plot.Point{X: n, Y: level * math.Pow(n, slope)})
	}
	return g
}

// fraction writes a slope as the papers do, such as −2/3, if it is a simple one.
func fraction(slope float64) string {
	written := SlopeText(slope)
	for denominator := 16.0; denominator >= 1; denominator-- {
		if numerator := slope * denominator; math.Abs(numerator-math.Round(numerator)) < 1e-9 {
			written = strings.TrimSuffix(fmt.Sprintf("%.0f/%.0f", numerator, denominator), "/1")
		}
	}
	return strings.Replace(written, "-", "−", 1)
}
