package theory

import (
	"fmt"
	"slices"
	"strings"

	"driftscope/core/theory"
	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/worker"
)

const termWidth = 9

// A sheet collects the panel's lines.
type sheet struct {
	*scene.Scene
	lane  *worker.Lane
	width int
	lines []string
}

func describe(s *scene.Scene, width int) []string {
	p := &sheet{Scene: s, lane: &s.Frame.Lanes[s.Selected], width: width}
	a, names := p.lane.Theory, s.Frame.Settings.Lanes()[s.Selected]
	heading := s.Theme.Swatch(s.Selected) + " " + s.Theme.Title.Render(s.Say(names.Label))
	if !strings.Contains(names.Label, names.Schedule) {
		heading += "  " + s.Theme.Muted.Render(names.Schedule)
	}
	p.lines = []string{text.Truncate(heading, width)}
	if a.Main == nil {
		p.rules(names, a)
		p.lines = append(p.lines, "")
		p.hanging("", s.Theme.Muted, "No guarantee: "+a.Uncovered+". m changes the method.")
		p.lemmas(a)
		return p.lines
	}
	p.guarantee(*a.Main)
	p.terms(*a.Main)
	p.best(a)
	p.lines = append(p.lines, "")
	p.rate(a.Rate)
	p.rules(names, a)
	p.lines = append(p.lines, "")
	p.hanging("", s.Theme.Title, a.Main.Source)
	p.conditions(*a.Main, theory.Holds)
	p.term("formula", s.Theme.Muted, a.Main.Formula)
	p.lemmas(a)
	shown := []string{a.Main.ID}
	for _, g := range a.Guarantees {
		if g.Applies && g.Metric != a.Main.Metric || !slices.Contains(shown, g.ID) {
			p.lines = append(p.lines, "")
			if p.guarantee(g); g.Applies {
				p.term("formula", s.Theme.Muted, g.Formula)
			}
			shown = append(shown, g.ID)
		}
	}
	return p.lines
}

func (p *sheet) rules(names presets.Lane, a *theory.Assessment) {
	p.formula("update", p.Frame.Settings.Methods(), names.Method)
	p.formula("schedule", catalogue.Schedules().Entries(), names.Schedule)
	if a.Reach != nil {
		p.term("reach", inkIf(a.Reach.Short(), p.Theme.Warn), strings.TrimPrefix(a.Reach.String(), "reach "))
	}
}

func (p *sheet) rate(r *theory.Rate) {
	if r == nil {
		p.term("rate", p.Theme.Muted, "no theorem gives one here")
		return
	}
	p.term("rate", "", fmt.Sprintf("N^%.2f at worst; %s", r.Slope, r.Complexity))
	if r.OptimalFor != "" {
		p.term("optimal", p.Theme.Good, "for "+r.OptimalFor)
	}
}

func (p *sheet) lemmas(a *theory.Assessment) {
	if len(a.Lemmas) > 0 {
		p.lines = append(p.lines, "", p.Theme.Title.Render("Lemmas")+"  "+p.Theme.Accent.Render("K")+p.Theme.Muted.Render(" draws them on the charts"))
	}
	for _, l := range a.Lemmas {
		p.hanging("", "", l.Metric.Short+" ≤ "+l.Formula)
		p.hanging("  ", p.Theme.Muted, l.Source)
	}
}

func inkIf(wanted bool, ink text.Ink) text.Ink {
	if wanted {
		return ink
	}
	return ""
}

func (p *sheet) hanging(lead string, ink text.Ink, words string) {
	indent := text.Width(lead)
	for _, line := range panel.Paragraph(ink, p.Say(words), p.width-indent) {
		p.lines, lead = append(p.lines, lead+line), text.Spaces(indent)
	}
}

func (p *sheet) term(name string, ink text.Ink, words string) {
	p.hanging(p.Theme.Muted.Render(text.Pad(name, termWidth)), ink, words)
}

// formula adds an entry's formula, a clause to a line unless it fits in one. A typed rule keeps its lines.
func (p *sheet) formula(name string, entries []catalogue.Entry, entry string) {
	i := slices.IndexFunc(entries, func(e catalogue.Entry) bool { return e.Name == entry })
	if i < 0 {
		return
	}
	formula := entries[i].Formula
	if name == "schedule" && entry == "custom" {
		setting := func(key string) catalogue.Value {
			return p.Frame.Settings.Get(fmt.Sprintf("lane.%d.%s", p.Selected+1, key))
		}
		formula = fmt.Sprintf("γ = %v;  a = %v", setting("step"), setting("mix"))
	}
	if text.Width(p.Say(formula)) > p.width-termWidth {
		formula = strings.ReplaceAll(formula, ";  ", "\n")
	}
	for clause := range strings.SplitSeq(strings.TrimSpace(formula), "\n") {
		p.term(name, "", clause)
		name = ""
	}
}

// A mark is how a status is shown.
type mark struct {
	sign, verdict, before string
	ink                   text.Ink
}

func (p *sheet) mark(status theory.Status) mark {
	switch status {
	case theory.Holds:
		return mark{"✓", "applies", "", p.Theme.Good}
	case theory.Fails:
		return mark{"✗", "does not apply", "", p.Theme.Bad}
	}
	return mark{"?", "unknown", "needs: ", p.Theme.Warn}
}

// guarantee adds a theorem with its bound, or else with the conditions that are not met.
func (p *sheet) guarantee(g theory.Guarantee) {
	m := p.mark(g.Status())
	p.hanging(p.Theme.Title.Render(g.Name)+" ", m.ink, m.verdict)
	p.conditions(g, theory.Fails)
	p.conditions(g, theory.Unknown)
	if g.Applies {
		p.term("measured", "", fmt.Sprintf("%s at k = %s", text.Number(p.lane.Now.Stat(g.Metric).Mean), text.Int(p.lane.Now.K)))
		p.term("bound", m.ink, fmt.Sprintf("E[%s] ≤ %s at the end", g.Metric.Short, text.Number(g.Bound.Value)))
	}
}

func (p *sheet) conditions(g theory.Guarantee, status theory.Status) {
	m := p.mark(status)
	for _, c := range g.Conditions {
		if c.Status == status {
			p.hanging(m.ink.Render(m.sign)+" ", inkIf(status != theory.Holds, m.ink), m.before+c.Text)
		}
	}
}
