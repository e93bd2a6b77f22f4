package schema

import (
	"slices"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
)

// The keys that depend on no name.
var (
	RunParameters = []Parameter{
		{Name: "title", Kind: catalogue.KindText, Help: "a heading for the run"},
		{Name: "description", Kind: catalogue.KindText, Help: "one sentence about the run"},
		{
			Name: "iterations", Kind: catalogue.KindWhole, Default: catalogue.Number(10_000), Bounds: catalogue.Between(1, core.MaxIterations),
			Derived: "10000, or as many as the budget pays for", Help: "N, the number of updates",
		},
		{
			Name: "trials", Kind: catalogue.KindWhole, Default: catalogue.Number(1), Bounds: catalogue.Between(1, core.MaxTrials),
			Help: "runs of each lane, which differ in their noise alone",
		},
		{
			Name: "seed", Kind: catalogue.KindWhole, Default: catalogue.Number(1), Bounds: catalogue.Between(0, literal.MaxWhole), Role: catalogue.RoleSeed,
			Help: "decides the noise; the problem has a seed of its own",
		},
		{Name: "budget", Kind: catalogue.KindWhole, Bounds: catalogue.Between(1, literal.MaxWhole), Help: "oracle calls that each lane may spend"},
		{
			Name: "diverge_at", Kind: catalogue.KindNumber, Default: catalogue.Number(core.MaxDivergeAt), Bounds: catalogue.Between(1e-100, core.MaxDivergeAt),
			Derived: "1e100, and at the end a gradient norm of a million times the start's",
			Help:    "the gradient norm, or drift ‖x − x0‖², past which a trial is lost",
		},
		{
			Name: "rank_by", Kind: catalogue.KindName, Choices: metricNames(), Open: true,
			Derived: "tail_grad_norm on a built-in problem with no constraint, and otherwise tail_gap", Help: "the metric that ranks the lanes",
		},
	}

	RatesParameters = []Parameter{
		{
			Name: "horizons", Kind: catalogue.KindWhole, List: true, Bounds: catalogue.Between(1, core.MaxIterations), Derived: "chosen from iterations",
			Help: "the values of N, or of the budget, to run",
		},
		{
			Name: "axis", Kind: catalogue.KindName, Choices: []string{"iterations", "budget"},
			Derived: "iterations; budget if there is one and no horizons", Help: "what the horizons count",
		},
		{
			Name: "metrics", Kind: catalogue.KindName, List: true, Choices: metricNames(), Open: true, Derived: "that of each lane's theorem",
			Help: "the summary metrics to fit slopes to",
		},
	}

	EventParameters = []Parameter{
		{
			Name: "at", Kind: catalogue.KindWhole, Required: true, Bounds: catalogue.Between(0, literal.MaxWhole),
			Help: "the iteration before whose update the event applies",
		},
		{Name: "say", Kind: catalogue.KindText, Help: "a caption"},
		{Name: "pause", Kind: catalogue.KindFlag, Default: catalogue.Bool(false), Help: "the explorer waits for a key"},
	}
)

// The sections that have those keys.
var (
	Run   = Section{Parameters: runParameters}
	Rates = fixedSection("rates.", RatesParameters)
	Event = fixedSection("event.", EventParameters)
)

// runParameters let a budget alone end a lane. No update costs less than one call.
func runParameters(t Table) []Parameter {
	budget, limited := t.Get("budget").Number()
	if !limited {
		return RunParameters
	}
	parameters := slices.Clone(RunParameters)
	iterations := slices.Index(Names(parameters), "iterations")
	parameters[iterations].Default = catalogue.Number(min(budget, core.MaxIterations))
	return parameters
}

func fixedSection(prefix string, parameters []Parameter) Section {
	return Section{Prefix: prefix, Parameters: func(Table) []Parameter { return parameters }}
}

func metricNames() []string { return core.BuiltIn().Summary().Names() }
