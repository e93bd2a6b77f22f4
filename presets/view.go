package presets

import (
	"cmp"
	"slices"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// View is what the explorer shows: a [view] table, an event's view, or the whole state of a screen.
// A zero field was not given.
type View struct {
	// Charts are from grad_norm, drift, gap, batch, step, estimator_error,
	// noise_level, variance, guarantee, companion and landscape, or "auto" alone.
	Charts         []string
	Focus          string          // the chart that keys act on
	Full           catalogue.Value // true or false: that chart is shown alone
	Projector      catalogue.Value // true or false: one or two charts and the caption have the screen
	XAxis          string          // "iterations", "calls" or "epochs"
	XScale, YScale string          // "linear" or "log"
	LogY           catalogue.Value // a list of the charts whose y axis is logarithmic, whatever YScale says
	YRange         string          // "all" or "recent"
	Smooth         catalogue.Value // the share of the x axis over which curves are averaged
	Style          string          // "fine" or "lines"
	Statistic      string          // "mean" or "median"
	Spread         catalogue.Value // true or false: the spread over trials is shown
	Lemmas         catalogue.Value // true or false: the lemmas are drawn on the charts that they bound
	Ghost          catalogue.Value // true or false: the scenario's own changes have ghosts
	Lane           int             // the selected one, from 1
	Hide           catalogue.Value // a list of lanes, from 1
	Cursor         catalogue.Value // an iteration, or "now"
	Open           string          // a view that stands in place of the charts, or "none"
	Seconds        float64         // how long the whole run takes
}

// View returns the scenario's [view] table. Its Seconds is always set.
func (s *Scenario) View() View {
	view := viewOf(s.settings.View)
	view.Seconds = cmp.Or(view.Seconds, schema.View.Args(nil).Number("seconds"))
	return view
}

func viewOf(t schema.Table) View {
	a := catalogue.Arguments(t.Get)
	list := func(key string) catalogue.Value {
		if !a.Has(key) {
			return catalogue.Value{}
		}
		return catalogue.List(a.List(key)...)
	}
	return View{
		Charts: a.Texts("charts"), Focus: a.Text("focus"), Full: a("full"), Projector: a("projector"),
		XAxis: a.Text("x_axis"), XScale: a.Text("x_scale"), YScale: a.Text("y_scale"), LogY: list("log_y"), YRange: a.Text("y_range"),
		Smooth: a("smooth"), Style: a.Text("style"), Statistic: a.Text("statistic"), Spread: a("spread"), Lemmas: a("lemmas"),
		Ghost: a("ghost"), Lane: a.Whole("lane"), Hide: list("hide"), Cursor: a("cursor"), Open: a.Text("open"), Seconds: a.Number("seconds"),
	}
}

// table is the inverse of viewOf.
func (v View) table() schema.Table {
	var t schema.Table
	put := func(key string, value catalogue.Value, given bool) {
		if given && !value.IsZero() {
			t = append(t, Assignment{Key: key, Value: value})
		}
	}
	word := func(key, value string) { put(key, Text(value), value != "") }
	charts := make([]catalogue.Value, len(v.Charts))
	for i, chart := range v.Charts {
		charts[i] = Text(chart)
	}
	put("charts", catalogue.List(charts...), len(charts) > 0)
	word("focus", v.Focus)
	put("full", v.Full, true)
	put("projector", v.Projector, true)
	word("x_axis", v.XAxis)
	word("x_scale", v.XScale)
	word("y_scale", v.YScale)
	put("log_y", v.LogY, true)
	word("y_range", v.YRange)
	put("smooth", v.Smooth, true)
	word("style", v.Style)
	word("statistic", v.Statistic)
	put("spread", v.Spread, true)
	put("lemmas", v.Lemmas, true)
	put("ghost", v.Ghost, true)
	put("lane", catalogue.Number(float64(v.Lane)), v.Lane != 0)
	put("hide", v.Hide, true)
	put("cursor", v.Cursor, true)
	word("open", v.Open)
	put("seconds", catalogue.Number(v.Seconds), v.Seconds != 0)
	return t
}

// IsZero reports whether the view says nothing.
func (v View) IsZero() bool { return len(v.table()) == 0 }

// Since returns what the view says that an earlier one does not.
func (v View) Since(earlier View) View {
	before := earlier.table()
	return viewOf(v.table().Keep(func(a Assignment) bool { return !before.Get(a.Key).Equal(a.Value) }))
}

// Over returns the view, with an earlier one's settings where it has none.
func (v View) Over(earlier View) View {
	if v.YScale != "" {
		earlier.LogY = catalogue.Value{} // or it would outrank the later word
	}
	return viewOf(v.table().WithDefaults(earlier.table()))
}

// Views lists the names that a view's Open may have, "none" among them.
func Views() []string {
	open, _ := schema.Find(schema.ViewParameters, "open")
	return slices.Clone(open.Choices)
}
