package rates

import (
	"cmp"
	"fmt"
	"io"
	"math"

	"driftscope/core"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

const (
	chartWidth  = 80
	chartHeight = 18
)

// The glyphs tell lanes apart where there is no colour.
var (
	laneGlyphs = []rune("●■▲◆○□△◇")
	laneInks   = []text.Ink{report.Cyan, report.Yellow, report.Green, "\x1b[35m", report.Red, "\x1b[34m"}
)

// WriteTable writes, for each metric, its chart, its means and its slopes.
func (r *Result) WriteTable(w io.Writer, style report.Style) error {
	p, scenario := report.NewPage(style), r.Built.Scenario
	p.Heading(report.Title(scenario), "")
	horizons := "horizons"
	if r.Axis == Budget {
		horizons = "budgets of oracle calls"
	}
	setting := report.Setting(r.Built)
	if r.Varied.Key != "" {
		setting += " · " + text.Safe(r.Varied.Key) + " varies"
	}
	p.Paragraph("", setting)
	p.Paragraph("", fmt.Sprintf("a fresh run at each of %d %s · %s · seed %d", len(r.Horizons), horizons, text.Plural(r.Trials, "trial"), scenario.Seed()))
	look := func(lane int) chart.Pen {
		l := chart.Pen{Glyph: laneGlyphs[lane%len(laneGlyphs)]}
		if style.Color {
			l.Ink = laneInks[lane%len(laneInks)]
		}
		return l
	}
	for _, m := range r.Metrics {
		c := r.Chart(m, look)
		if style.Color {
			c.Inks = chart.Inks{Title: report.Bold, Label: report.Faint, Axis: report.Faint}
		}
		p.Gap()
		p.Lines(c.Render(min(chartWidth, p.Width()), chartHeight).Lines...)
		r.means(p, m)
		r.slopes(p, m, look)
	}
	p.Remarks(r.Notes(), r.Warnings())
	return p.Write(w)
}

func laneName(s Series, l chart.Pen) string {
	return l.Ink.Render(string(l.Glyph)) + " " + report.Label(s.Label)
}

func (r *Result) means(p *report.Page, m core.Metric) {
	columns, rows := []report.Column{{Title: r.Axis.symbol(), Right: true}}, make([][]string, r.Done)
	for i := range rows {
		rows[i] = []string{text.Int(r.Horizons[i])}
	}
	for _, s := range r.Of(m) {
		columns = append(columns, report.Column{Title: report.Label(s.Label)})
		width := 0
		for _, point := range s.Points {
			width = max(width, text.Width(r.meanText(point)))
		}
		for i, point := range s.Points {
			cell := r.meanText(point)
			if !math.IsNaN(point.Bound) { // in the same cell, so that a folded table keeps them together
				cell = text.Pad(cell, width) + p.Ink(report.Faint, " (≤ "+text.Digits(point.Bound, 3)+")")
			}
			rows[i] = append(rows[i], cell)
		}
	}
	p.Heading("Means", "± one standard error (≤ the bound)")
	p.Table(columns, rows)
}

func (r *Result) meanText(p Point) string {
	if p.Lost == r.Trials {
		return p.Losses
	}
	written := text.Resolving(p.Mean, p.Stderr)
	if p.Stderr > 0 {
		written += " ± " + text.Digits(p.Stderr, 1)
	}
	if p.Lost > 0 {
		written += " (" + p.Losses + ")"
	}
	return written
}

func (r *Result) slopes(p *report.Page, m core.Metric, look func(int) chart.Pen) {
	var rows [][]string
	for _, s := range r.Of(m) {
		name := laneName(s, look(s.Lane))
		if s.NoSlope != "" {
			rows = append(rows, []string{name, s.Obstacle()})
			continue
		}
		slope := SlopeText(s.Slope)
		if s.Bends {
			slope += ", bends"
		}
		rows = append(rows, []string{name, slope, s.Interval(), s.WorstCase(), cmp.Or(s.Verdict, text.Unknown)})
	}
	p.Heading("Slopes", "of log mean on log "+r.Axis.symbol())
	p.Table([]report.Column{{Title: "lane"}, {Title: "fitted"}, {Title: "95% interval"}, {Title: "worst case"}, {Title: "theory", Wrap: true}}, rows)
}
