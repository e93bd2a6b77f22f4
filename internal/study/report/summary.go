package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
)

const (
	longestLabel = 32
	mostEvents   = 8 // listed one by one
)

// Label is a lane's label, made safe and short enough for a table.
func Label(label string) string { return text.Truncate(tex.Plain(text.Safe(label)), longestLabel) }

// WriteTable writes the run's summary for people.
func (r *Run) WriteTable(w io.Writer, style Style) error {
	p, problem := NewPage(style), r.Built.Plan.Problem
	fStar := "f* unknown"
	if c := problem.Constants.FStar; c.Known {
		fStar = "f* = " + text.Short(c.Value)
	}
	p.Heading(Title(r.Built.Scenario), "")
	p.Paragraph("", fmt.Sprintf("%s · f(x0) = %s, %s", Setting(r.Built), text.Short(r.Built.FStart()), fStar))
	p.Paragraph("", Extent(r.Built.Scenario))
	r.settings(p)
	r.changes(p)
	r.results(p)
	r.ownMetrics(p)
	r.losses(p)
	r.leads(p)
	r.guarantees(p)
	r.largestTerms(p)
	p.Remarks(Notes(r.Built), r.warnings())
	return p.Write(w)
}

func (r *Run) settings(p *Page) {
	var rows [][]string
	for i, names := range r.Built.Scenario.Lanes() {
		lane, course := r.Lanes[i], r.Built.Stages()[0].Lanes[i]
		schedule, mix, batch := names.Schedule, text.Unknown, count(max(1, course.Batch))
		if schedule == "" {
			schedule = "its own"
		}
		if usesMix(course) {
			mix = text.Short(lane.First.Mix)
		}
		if course.TargetVariance > 0 {
			batch = "dynamic"
		} else if course.Conditions.Noise.Exact(course.Batch) {
			batch = "full"
		}
		rows = append(rows, []string{Label(lane.Label), names.Method, schedule, text.Short(lane.First.Step), mix, batch, count(lane.First.Batch)})
	}
	p.Heading("Settings", "of the first update")
	p.Table([]Column{
		{Title: "lane"}, {Title: "method"}, {Title: "schedule"}, {Title: "step"}, {Title: "mix"},
		{Title: "batch", Right: true}, {Title: "first", Right: true},
	}, rows)
}

func usesMix(c *core.Course) bool {
	if rule, typed := c.Method.Estimator.(interface{ ReadsMix() bool }); typed {
		return rule.ReadsMix()
	}
	return c.Method.Estimator.Traits().Memory
}

func (r *Run) changes(p *Page) {
	var rows [][]string
	for _, event := range r.Built.Scenario.Events() {
		if len(event.Set) == 0 || event.At > r.Built.Plan.Iterations {
			continue
		}
		var set []string
		for _, a := range event.Set {
			set = append(set, text.Safe(a.String()))
		}
		rows = append(rows, []string{"at " + text.Int(event.At), strings.Join(set, ", ")})
	}
	if len(rows) == 0 {
		return
	}
	if more := len(rows) - mostEvents; more > 1 {
		rows = append(rows[:mostEvents], []string{"…", "and " + text.Int(more) + " more"})
	}
	p.Heading("Changes", "")
	p.Table([]Column{{}, {Wrap: true}}, rows)
}

func (r *Run) results(p *Page) {
	gap := "f−f*"
	if !r.Built.Plan.Problem.Constants.FStar.Known {
		gap = "f"
	}
	slopes := core.Metrics{core.GradNorm, core.MeanGradNorm}
	if r.Built.Stationarity != core.GradNorm {
		slopes = core.Metrics{r.Built.Stationarity}
	}
	columns := []Column{{Title: "lane"}}
	for _, m := range slopes {
		columns = append(columns, Column{Title: Label(m.Short)})
	}
	columns = append(columns, Column{Title: gap}, Column{Title: "‖x−x0‖²"}, Column{Title: "peak batch", Right: true}, Column{Title: "calls", Right: true})
	budgeted := r.Built.Plan.Budget > 0
	if budgeted {
		columns = append(columns, Column{Title: "updates", Right: true})
	}
	var rows [][]string
	for _, lane := range r.Lanes {
		row := lane.results(p, append(slopes, core.Gap, core.Drift))
		if budgeted && lane.Now.Alive > 0 {
			row = append(row, text.Int(lane.Now.K))
		}
		rows = append(rows, row)
	}
	aside := "at the end"
	if trials := r.Built.Scenario.Trials(); trials > 1 {
		aside += ": mean ± deviation over " + text.Plural(trials, "trial")
	}
	p.Heading("Results", aside)
	p.Table(columns, rows)
}

func (l Lane) results(p *Page, metrics core.Metrics) []string {
	row := []string{Label(l.Label)}
	if l.Now.Alive == 0 {
		return append(row, p.Ink(Red, "diverged"))
	}
	if len(l.Losses) > 0 {
		row[0] += p.Ink(Red, " †")
	}
	for _, m := range metrics {
		row = append(row, text.PlusMinus(l.Now.Stat(m).Mean, l.Now.Stat(m).Std))
	}
	return append(row, text.Count(l.Now.Stat(core.PeakBatch).Mean), text.Count(l.Now.Stat(core.Calls).Mean))
}

// ownMetrics gives the metrics that are not built in, and their tails.
func (r *Run) ownMetrics(p *Page) {
	metrics := slices.DeleteFunc(slices.Clone(r.Built.Plan.Metrics.Own()), func(m core.Metric) bool {
		return m == r.Built.Stationarity || m.Of == r.Built.Stationarity // it is among the results
	})
	if len(metrics) == 0 {
		return
	}
	columns, rows := []Column{{Title: "lane"}}, make([][]string, len(r.Lanes))
	for _, m := range metrics {
		columns = append(columns, Column{Title: m.Name})
	}
	for i, lane := range r.Lanes {
		rows[i] = []string{Label(lane.Label)}
		for _, m := range metrics {
			o := r.Race.By(m).Outcome(lane.Report)
			cell := text.PlusMinus(o.Mean, o.Std)
			if m.Partial {
				cell += fmt.Sprintf(" (%d of %d reached)", o.Trials-o.Lost, o.Trials)
			}
			rows[i] = append(rows[i], cell)
		}
	}
	p.Heading("Metrics", "of the scenario's own")
	p.Table(columns, rows)
}

func (r *Run) losses(p *Page) {
	var rows [][]string
	aside := ""
	for _, lane := range r.Lanes {
		label := Label(lane.Label)
		for _, line := range describeLosses(lane.Losses, r.Built.Scenario.Trials(), r.Built.Plan.DivergeAt) {
			rows, label = append(rows, []string{label, line}), ""
			if lane.Now.Alive > 0 {
				aside = "† the results cover the surviving trials only"
			}
		}
	}
	if len(rows) > 0 {
		p.Heading("Diverged", aside)
		p.Table([]Column{{}, {Wrap: true}}, rows)
	}
}

// describeLosses gives a line for each reason, such as "2 of 3 trials at k = 9 to 14: …".
func describeLosses(losses []core.Loss, trials int, divergeAt float64) (lines []string) {
	var reasons []core.Reason
	at := map[core.Reason][]int{}
	for _, loss := range losses {
		if at[loss.Reason] = append(at[loss.Reason], loss.K); len(at[loss.Reason]) == 1 {
			reasons = append(reasons, loss.Reason)
		}
	}
	for _, reason := range reasons {
		ks := at[reason]
		when := text.Int(ks[0])
		if last := ks[len(ks)-1]; last != ks[0] {
			when += " to " + text.Int(last)
		}
		lines = append(lines, fmt.Sprintf("%s of %s at k = %s: %s", text.Int(len(ks)), text.Plural(trials, "trial"), when, reason.Explain(divergeAt)))
	}
	return lines
}

func (r *Run) guarantees(p *Page) {
	var rows [][]string
	for _, lane := range r.Lanes {
		rows = append(rows, r.guaranteesOf(p, lane)...)
	}
	if len(rows) == 0 {
		return
	}
	columns := []Column{{Title: "lane"}, {Title: "theorem"}, {Title: "metric"}, {Title: "measured"}, {Title: "bound", Wrap: true}}
	p.Heading("Guarantees", "each bounds an expectation, so a few trials may exceed it")
	p.Table(columns, rows)
}

// largestTerms says what makes each lane's bound as large as it is, and what would make it least.
func (r *Run) largestTerms(p *Page) {
	var rows [][]string
	for _, lane := range r.Lanes {
		var advice []string
		if g := lane.Theory.Main; g != nil && len(g.Terms) > 1 {
			term := g.Largest()
			advice = append(advice, fmt.Sprintf("the %s is %s of %s; lower it with %s", term.Name, text.Number(term.Value), text.Number(g.Bound.Value), term.Remedy))
		}
		if best := lane.Theory.Best; best != nil {
			advice = append(advice, fmt.Sprintf("step %s and mix %s give the least bound, %s", text.Short(best.Step), text.Short(best.Mix), text.Number(best.Guarantee.Bound.Value)))
		}
		label := Label(lane.Label)
		for _, line := range advice {
			rows, label = append(rows, []string{label, line}), ""
		}
	}
	if len(rows) > 0 {
		p.Heading("Largest terms", "of the worst case, which this problem may be far from")
		p.Table([]Column{{}, {Wrap: true}}, rows)
	}
}

// guaranteesOf has a row for each that applies, or else one that says what the nearest lacks.
func (r *Run) guaranteesOf(p *Page, l Lane) (rows [][]string) {
	shown := slices.DeleteFunc(slices.Clone(l.Theory.Guarantees), func(g theory.Guarantee) bool { return !g.Applies })
	if len(shown) == 0 && l.Theory.Main != nil {
		shown = append(shown, *l.Theory.Main)
	}
	label := Label(l.Label)
	for _, g := range shown {
		measured := l.Now.Stat(g.Metric).Mean
		rows, label = append(rows, []string{label, g.Name, g.Metric.String(), text.Number(measured), r.verdict(p, l, g, measured)}), ""
	}
	return rows
}

// unmet introduces a condition's text, which states the failure if it fails, and else the need.
var unmet = map[theory.Status]string{theory.Fails: "does not apply:", theory.Unknown: "unknown; needs:"}

func (r *Run) verdict(p *Page, l Lane, g theory.Guarantee, measured float64) string {
	if !g.Applies {
		for _, status := range []theory.Status{theory.Fails, theory.Unknown} {
			if i := slices.IndexFunc(g.Conditions, func(c theory.Condition) bool { return c.Status == status }); i >= 0 {
				return p.Ink(Yellow, unmet[status]) + " " + g.Conditions[i].Text
			}
		}
	}
	bound := text.Number(g.Bound.Value)
	if slices.ContainsFunc(g.Conditions, func(c theory.Condition) bool { return c.Declared }) {
		bound += " (declared constants)"
	}
	switch {
	case r.exceeded(l, g):
		return bound + " " + p.Ink(Red, "exceeded")
	case !(measured > g.Bound.Value):
		return p.Ink(Green, bound)
	case l.meetsToRounding(g):
		return p.Ink(Green, bound+", met to rounding")
	}
	return bound + " " + p.Ink(Yellow, "exceeded, within noise")
}
