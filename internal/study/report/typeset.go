package report

import (
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"

	"driftscope/core/spelling"
	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

// standings are the columns of a typeset table that are no metrics.
var standings = map[string]func(r *Run, m Markup, p judge.Place) string{
	"calls": func(_ *Run, m Markup, p judge.Place) string {
		const tooWide = 1e5 // for a paper's column
		switch {
		case p.Calls < tooWide:
			return text.Int(int64(math.Round(p.Calls)))
		case finite(p.Calls):
			return text.Count(p.Calls)
		}
		return m.measurement(p.Calls, 0)
	},
	"verdict":  func(r *Run, _ Markup, p judge.Place) string { return r.Race.Verdict(p) },
	"rank":     func(_ *Run, _ Markup, p judge.Place) string { return strconv.Itoa(p.Rank) },
	"behind":   func(_ *Run, m Markup, p judge.Place) string { return m.Label(p.Behind.Size()) },
	"diverged": func(_ *Run, _ Markup, p judge.Place) string { return fmt.Sprintf("%d of %d", p.Diverged, p.Trials) },
}

// CheckColumns refuses a name that is no column of the scenario's table.
func CheckColumns(built *presets.Built, columns []string) error {
	known := append(slices.Sorted(maps.Keys(standings)), built.Plan.Metrics.Summary().Names()...)
	for _, name := range columns {
		if !slices.Contains(known, name) {
			return &presets.Error{Cause: fmt.Sprintf("a table has no column %q; %s", name, spelling.Suggest(name, known))}
		}
	}
	return nil
}

// Typeset writes a row for each lane, with the best in bold. With no columns it takes the ranked
// metric, the calls and the verdict.
func (r *Run) Typeset(w io.Writer, m Markup, columns ...string) error {
	if len(columns) == 0 {
		columns = []string{r.Race.Metric.Name, "calls", "verdict"}
	}
	sheet := Sheet{Rows: [][]string{{"lane"}}, Remarks: r.remarks()}
	best, _ := r.Race.Best()
	bold := func(lane int, cell string) string {
		if lane == best.Lane && r.Race.Verdict(best) == "best" {
			return m.Bold(cell)
		}
		return cell
	}
	for i, lane := range r.Lanes {
		name := lane.Label
		if caveat := r.Race.Of(i).Caveat(); caveat != "" {
			name += " (" + caveat + ")"
		}
		sheet.Rows = append(sheet.Rows, []string{bold(i, m.Label(name))})
		sheet.Wrapped = sheet.Wrapped || text.Width(tex.Plain(name)) > LongestName
	}
	for _, name := range columns {
		metric, isMetric := r.Built.Plan.Metrics.Named(name)
		title := name
		if isMetric {
			_, title = metric.Titles(r.Built.Plan.Problem.Constants)
		}
		sheet.Rows[0] = append(sheet.Rows[0], m.Label(title))
		for i, lane := range r.Lanes {
			var cell string
			if isMetric {
				cell = m.Outcome(r.Race.By(metric).Outcome(lane.Report), r.Race.Statistic)
			} else {
				cell = standings[name](r, m, r.Race.Of(i))
			}
			if metric == r.Race.Metric {
				cell = bold(i, cell)
			}
			sheet.Rows[i+1] = append(sheet.Rows[i+1], cell)
		}
	}
	return m.Write(w, sheet)
}

// remarks are what a caption needs to say of the table.
func (r *Run) remarks() []string {
	lines := []string{Setting(r.Built) + " · " + Extent(r.Built.Scenario) + ".", "The tail is the mean over the last tenth of a run."}
	if r.Built.Scenario.Trials() > 1 {
		lines = append(lines, Entries(r.Race.Statistic))
	}
	if r.Built.Plan.Stride > 1 {
		lines = append(lines, "Means along a run are interpolated: "+strideNote(&r.Built.Plan)+".")
	}
	if verdict := r.Race.String(); verdict != "" {
		lines = append(lines, verdict)
	}
	for _, warning := range r.warnings() {
		lines = append(lines, "Warning: "+warning+".")
	}
	return lines
}
