package presets

import (
	"cmp"
	"path/filepath"
	"strings"
)

// A Scenario describes a run. It is valid and immutable: the methods that
// change it return a checked copy, and goroutines may share it.
type Scenario struct {
	file string // the file's path or the preset's name
	dir  string // what a relative data path starts from; "" is the working directory

	run, problem, noise, rates, view table
	lanes                            []table
	events                           []Event // in order of At
}

// Name is the preset's name, or the file's without its folder and extension.
func (s *Scenario) Name() string {
	if s.file == "" {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(s.file), filepath.Ext(s.file))
}

// Title is the scenario's heading, or "".
func (s *Scenario) Title() string { return s.run.get("title").text }

// Description is a sentence about the scenario, or "".
func (s *Scenario) Description() string { return s.run.get("description").text }

// Iterations is N, the number of updates.
func (s *Scenario) Iterations() int { return runSection.arguments(s.run).whole("iterations") }

// Trials is the number of runs of each lane.
func (s *Scenario) Trials() int { return runSection.arguments(s.run).whole("trials") }

// Seed decides the noise.
func (s *Scenario) Seed() uint64 { return uint64(runSection.arguments(s.run).number("seed")) }

// Budget is the oracle calls that each lane may spend, or 0 for no limit.
func (s *Scenario) Budget() float64 { return s.run.get("budget").number }

// Problem is the catalogue's entry for the scenario's problem.
func (s *Scenario) Problem() Entry { return problemOf(s.problem).clone() }

// Noise is the catalogue's entry for the noise at the start.
func (s *Scenario) Noise() Entry { return noiseOf(s.noise).clone() }

// Get returns a setting or its default. It is zero for an unknown key, and for
// a default that is computed when the scenario is built.
func (s *Scenario) Get(key string) Value {
	for _, p := range s.parts() {
		if short, ok := strings.CutPrefix(key, p.prefix); ok {
			if v := p.arguments(*p.table).value(short); !v.IsZero() {
				return v
			}
		}
	}
	return Value{}
}

// Rates is the [rates] table. An empty list was not given.
type Rates struct {
	Horizons []int
	Metrics  []string // names of summary metrics
}

// Rates returns what the scenario asks of a sweep over horizons.
func (s *Scenario) Rates() Rates {
	a := ratesSection.arguments(s.rates)
	rates := Rates{Metrics: a.texts("metrics")}
	for _, n := range a.numbers("horizons") {
		rates.Horizons = append(rates.Horizons, int(n))
	}
	return rates
}

// View is a [view] table: what the explorer shows. A zero field was not given.
type View struct {
	// Charts are from grad_norm, drift, gap, batch, step, estimator_error,
	// noise_level, variance, guarantee and landscape.
	Charts         []string
	XAxis          string  // "iterations" or "calls"
	XScale, YScale string  // "linear" or "log"
	Statistic      string  // "mean" or "median"
	Spread         Value   // true or false: the spread over trials is shown
	Seconds        float64 // how long the whole run takes
}

// View returns the scenario's [view] table. Its Seconds is always set.
func (s *Scenario) View() View {
	view := viewOf(s.view)
	view.Seconds = cmp.Or(view.Seconds, viewSection.arguments(nil).number("seconds"))
	return view
}

func viewOf(t table) View {
	a := arguments{given: t}
	return View{
		Charts: a.texts("charts"), XAxis: a.text("x_axis"), XScale: a.text("x_scale"), YScale: a.text("y_scale"),
		Statistic: a.text("statistic"), Spread: a.value("spread"), Seconds: a.number("seconds"),
	}
}

// table is the inverse of viewOf.
func (v View) table() table {
	var t table
	if len(v.Charts) > 0 {
		charts := make([]Value, len(v.Charts))
		for i, chart := range v.Charts {
			charts[i] = Text(chart)
		}
		t = t.with("charts", List(charts...))
	}
	t = append(t, Assignment{"x_axis", Text(v.XAxis)}, Assignment{"x_scale", Text(v.XScale)}, Assignment{"y_scale", Text(v.YScale)},
		Assignment{"statistic", Text(v.Statistic)}, Assignment{"spread", v.Spread}, Assignment{"seconds", Number(v.Seconds)})
	return t.keep(func(a Assignment) bool {
		return !a.Value.IsZero() && !a.Value.Equal(Text("")) && !a.Value.Equal(Number(0))
	})
}

// IsZero reports whether the view says nothing.
func (v View) IsZero() bool { return len(v.table()) == 0 }

// A part is one table of a scenario with its rules.
type part struct {
	section
	table *table
}

// parts lists the tables in the order of a file. Only a fresh copy of a
// scenario may be written to through them.
func (s *Scenario) parts() []part {
	parts := []part{{runSection, &s.run}, {problemSection, &s.problem}, {noiseSection, &s.noise}}
	for i := range s.lanes {
		parts = append(parts, part{laneSection(i), &s.lanes[i]})
	}
	return append(parts, part{ratesSection, &s.rates}, part{viewSection, &s.view})
}
