package theory

import (
	"fmt"
	"math"
	"strings"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/text"
)

// terms adds a bar for each term of a bound, and names the largest.
func (p *sheet) terms(g theory.Guarantee) {
	const nameWidth, valueWidth = 15, 9
	th, largest := p.Theme, g.Largest()
	if len(g.Terms) < 2 || largest.Value == 0 {
		return
	}
	room := max(p.width-nameWidth-valueWidth-2, 4)
	for _, term := range g.Terms {
		name, ink := th.Muted, th.DimLane(p.Selected)
		if term == largest {
			name, ink = th.Title, th.Lane(p.Selected)
		}
		p.lines = append(p.lines, "  "+name.Render(text.Pad(term.Name, nameWidth))+text.Pad(text.Number(term.Value), valueWidth)+
			ink.Render(p.bar(term.Value/largest.Value*float64(room))))
	}
	p.term("largest", "", fmt.Sprintf("the %s, %.0f%% of the bound; lower it with %s", largest.Name, 100*largest.Value/g.Bound.Value, largest.Remedy))
}

// bar is this many cells long, to the nearest half. Finer blocks are missing from many fonts.
func (p *sheet) bar(cells float64) string {
	halves := int(math.Round(2 * cells))
	if p.Theme.ASCII {
		return strings.Repeat("#", (halves+1)/2)
	}
	return strings.Repeat("━", halves/2) + strings.Repeat("╸", halves%2)
}

// best sets the step and the mix that make the bound least beside the lane's own.
func (p *sheet) best(a *theory.Assessment) {
	if a.Best == nil {
		return
	}
	row := func(step, mix, bound string) string { return text.Pad(p.Say(step), 11) + text.Pad(mix, 11) + bound }
	course := p.Frame.Stage.Lanes[p.Selected]
	step, mix := course.RatesAt(p.Frame.K)
	if !course.Method.Estimator.Traits().Memory {
		mix = 1
	}
	bound := "none"
	if own := a.Bound(core.MeanGradNorm); own.Known {
		bound = text.Number(own.Value)
	}
	muted := p.Theme.Muted
	p.lines = append(p.lines, "",
		text.Spaces(termWidth)+muted.Render(row("step γ", "mix a", "bound")),
		muted.Render(text.Pad("now", termWidth))+row(text.Number(step), text.Number(mix), bound),
		muted.Render(text.Pad("best", termWidth))+row(text.Number(a.Best.Step), text.Number(a.Best.Mix), p.Theme.Good.Render(text.Number(a.Best.Guarantee.Bound.Value))))
	p.hanging(text.Spaces(termWidth)+p.Theme.Accent.Render("O")+" ", muted, "restarts with the worst case's best")
}
