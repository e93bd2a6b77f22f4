package sweep

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"driftscope/internal/render/chart"
	"driftscope/internal/render/text"
	"driftscope/internal/study/rates"
	"driftscope/tui/internal/panel"
)

const leastChartHeight = 7

// View implements [panel.Panel].
func (p *Panel) View() []string {
	s, th, n := p.scene, p.scene.Theme, p.job.State
	switch {
	case n.Err != nil && !n.Stopped():
		return panel.Paragraph(th.Bad, s.Say(n.Err.Error()), p.width)
	case n.Result == nil:
		return []string{th.Muted.Render(p.state())}
	}
	shown, count := *n.Result, len(n.Result.Metrics)
	metric := shown.Metrics[(p.metric%count+count)%count]
	shown.Series = slices.DeleteFunc(shown.Of(metric), func(series rates.Series) bool { return s.Hidden[series.Lane] })
	table := p.table(shown.Series)
	table = table[:min(len(table), max(p.height-leastChartHeight, 2))]
	if p.height-len(table) > 2*leastChartHeight {
		table = slices.Insert(table, 0, "")
	}

	c := shown.Chart(metric, func(lane int) chart.Pen {
		return chart.Pen{Ink: th.Lane(lane), Stroke: th.Stroke(lane, lane == s.Selected), Glyph: '●', Head: th.Head(lane)}
	})
	c.Inks, c.Title, c.Note = th.Chart(), th.Spell(c.Title), p.state()
	return append(c.Render(p.width, p.height-len(table)).Lines, table...)
}

func (p *Panel) state() string {
	n := p.job.State
	switch {
	case n.Result == nil && n.Stopped():
		return "stopped"
	case n.Result == nil:
		return "setting up…"
	case n.Stopped():
		return fmt.Sprintf("stopped after %d of %d horizons", n.Result.Done, len(n.Result.Horizons))
	case !n.Over:
		return fmt.Sprintf("%d of %d horizons, %.0f%%", n.Result.Done, len(n.Result.Horizons), 100*n.Done)
	case p.outdated:
		return "of earlier settings; enter sweeps again"
	}
	return "log–log · a fresh run at each ● · ╌ bound"
}

func (p *Panel) table(series []rates.Series) []string {
	s, th := p.scene, p.scene.Theme
	const lead = 5 // a lane's number and its swatch
	labelWidth := 4
	for _, one := range series {
		labelWidth = max(labelWidth, min(text.Width(s.Say(one.Label)), p.width/4))
	}
	row := func(slope, interval, worst, verdict string) string {
		return text.Pad(slope, 7) + text.Pad(interval, 18) + text.Pad(worst, 14) + verdict
	}
	lines := []string{th.Muted.Render(text.Spaces(lead) + text.Pad("lane", labelWidth+2) + row("slope", "95% interval", "worst case", "theory"))}
	for _, one := range series {
		slope := rates.SlopeText(one.Slope)
		if one.Bends {
			slope += th.Warn.Render("!")
		}
		verdict := cmp.Or(one.Verdict, text.Unknown)
		if lead+labelWidth+2+text.Width(row("", "", "", verdict)) > p.width {
			verdict = strings.TrimPrefix(verdict, one.Theorem+" ")
		}
		figures := row(slope, one.Interval(), one.WorstCase(), s.Say(verdict))
		if one.NoSlope != "" && len(one.Points) > 1 {
			figures = th.Warn.Render(one.Obstacle())
		}
		lines = append(lines, th.Lane(one.Lane).Render(string(th.Head(one.Lane)))+" "+th.Swatch(one.Lane)+" "+text.Pad(s.Say(one.Label), labelWidth)+"  "+figures)
	}
	// One line explains the marks, with the selected lane's slopes if it has one.
	if bent := slices.DeleteFunc(slices.Clone(series), func(one rates.Series) bool { return !one.Bends }); len(bent) > 0 {
		one := bent[max(0, slices.IndexFunc(bent, func(one rates.Series) bool { return one.Lane == s.Selected }))]
		lines = append(lines, th.Warn.Render(fmt.Sprintf("! the curve bends: lane %d's local slopes run from %s", one.Lane+1, one.Bend())))
	}
	return lines
}
