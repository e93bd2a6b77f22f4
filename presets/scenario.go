package presets

import (
	"path/filepath"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// A Scenario describes a run. It is valid and immutable: the methods that
// change it return a checked copy, and goroutines may share it.
type Scenario struct {
	file string // the file's path or the preset's name
	dir  string // what a relative path starts from; "" is the working directory

	origin origin

	dropped []string // why declarations of the file are missing from the settings

	settings *schema.Settings
	events   []Event // in order of At
	comments []schema.Comment
}

// Name is the preset's name, or the file's without its folder and extension.
func (s *Scenario) Name() string {
	if s.file == "" {
		return ""
	}
	return strings.TrimSuffix(filepath.Base(s.file), filepath.Ext(s.file))
}

func (s *Scenario) run() schema.Args { return schema.Run.Args(s.settings.Run) }

// Title is the scenario's heading, or "".
func (s *Scenario) Title() string { return s.run().Text("title") }

// Description is a sentence about the scenario, or "".
func (s *Scenario) Description() string { return s.run().Text("description") }

// Iterations is N, the number of updates.
func (s *Scenario) Iterations() int { return s.run().Whole("iterations") }

// Trials is the number of runs of each lane.
func (s *Scenario) Trials() int { return s.run().Whole("trials") }

// Seed decides the noise.
func (s *Scenario) Seed() uint64 { return uint64(s.run().Number("seed")) }

// Budget is the oracle calls that each lane may spend, or 0 for no limit.
func (s *Scenario) Budget() float64 { return s.run().Number("budget") }

// Problem is the catalogue's entry for the scenario's problem.
func (s *Scenario) Problem() catalogue.Entry {
	return cloneEntry(schema.ProblemOf(s.settings.Problem).Entry)
}

// Noise is the catalogue's entry for the noise at the start.
func (s *Scenario) Noise() catalogue.Entry { return cloneEntry(schema.NoiseOf(s.settings.Noise).Entry) }

// Methods lists the optimizers that the scenario's lanes can name.
func (s *Scenario) Methods() []catalogue.Entry { return cloneEntries(s.settings.Methods().Entries()) }

// Get returns a setting or its default. It is zero for an unknown key, and for
// a default that is computed when the scenario is built.
func (s *Scenario) Get(key string) catalogue.Value {
	if ofRule, ok := strings.CutPrefix(key, schema.RulePrefix); ok {
		name, short, _ := strings.Cut(ofRule, ".")
		return schema.Table(s.settings.Rule(name)).Get(short)
	}
	for _, p := range s.settings.Parts() {
		if short, ok := strings.CutPrefix(key, p.Prefix); ok {
			if v := p.Args(*p.Table).Value(short); !v.IsZero() {
				return v
			}
		}
	}
	return catalogue.Value{}
}

// Rates is the [rates] table. An empty list was not given.
type Rates struct {
	Horizons []int
	Metrics  []string // names of summary metrics
	Axis     string   // what the horizons count: "iterations" or "budget"
}

// Rates returns what the scenario asks of a sweep over horizons.
func (s *Scenario) Rates() Rates {
	a := schema.Rates.Args(s.settings.Rates)
	rates := Rates{Metrics: a.Texts("metrics"), Axis: a.Text("axis")}
	for _, n := range a.Numbers("horizons") {
		rates.Horizons = append(rates.Horizons, int(n))
	}
	return rates
}
