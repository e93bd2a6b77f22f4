package charts

import (
	"math"
	"slices"
	"strings"

	"driftscope/core/theory"
	"driftscope/internal/render/chart"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// adjust smooths a chart and fits it to the recent past, as asked. Its title then says so, whatever else must go.
func (d *Deck) adjust(c *chart.Chart, width int) {
	c.Smoothing, c.Recent = d.Smooth, d.Recent
	var words []string
	if d.Smooth > 0 {
		words = append(words, "smoothed "+text.Short(100*d.Smooth)+"%")
	}
	if d.Recent {
		words = append(words, "recent y")
	}
	if len(words) > 0 {
		suffix := ", " + strings.Join(words, ", ")
		c.Title = text.Truncate(c.Say(c.Title), max(width-len(suffix)-2, 6)) + suffix
	}
}

func (d *Deck) note(c chart.Chart, more ...string) string {
	var notes []string
	if d.scene.Median {
		notes = append(notes, "median")
	}
	switch {
	case c.X.Log && c.Y.Log:
		notes = append(notes, "log–log")
	case c.X.Log:
		notes = append(notes, "log x")
	case c.Y.Log:
		notes = append(notes, "log")
	}
	return strings.Join(append(notes, more...), " · ")
}

func (d *Deck) nameBound(c *chart.Chart, g *theory.Guarantee, width int) {
	when := ""
	if g.Prefix == nil {
		when = " at the end"
	}
	names := []string{"╌ bound of " + g.Name + when, "╌ " + g.Name + when, "╌ bound" + when, "╌ bound"}
	if g.ID == theory.OwnID { // its name says that it is one
		names = names[1:]
	}
	c.Annotate(width, names...)

	// The bound on a short prefix is huge, and would flatten the curves: its first eighth may leave the chart.
	i := slices.IndexFunc(c.Series, func(s plot.Series) bool { return s.Role == plot.Bound })
	if i < 0 || d.LogX || len(c.Series[i].Points) == 0 {
		return
	}
	early, n := c.Series[i], len(c.Series[i].Points)/8
	early.Points, early.Fit, c.Series[i].Points = early.Points[:n+1], plot.FitNone, early.Points[n:]
	c.Series = slices.Insert(c.Series, i, early)
}

func (d *Deck) nameLemma(c *chart.Chart, lemma *theory.Lemma, width int) {
	p, values := d.scene.Point(d.scene.Selected), ""
	mean, bound := p.Stat(lemma.Metric).Mean, lemma.At(p.K)
	if !math.IsNaN(mean + bound) {
		relation := " ≤ "
		if mean > bound*(1+1e-9) { // as a few trials may be
			relation = " > "
		}
		values = " · now " + text.Number(mean) + relation + text.Number(bound)
	}
	c.Annotate(width, "╌ "+lemma.Name+": "+lemma.Formula+values, "╌ "+lemma.Name+values, "╌ lemma"+values, "╌ "+lemma.Name, "╌ lemma")
}
