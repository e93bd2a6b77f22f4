// Package reproduce repeats the experiments of both papers from the presets, and judges each of
// their claims by a stated criterion.
package reproduce

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/presets"
)

// Settable are the keys that may differ from the presets'. The others say what the claims are about.
var Settable = []string{"seed", "problem.seed", "trials", "iterations", "rates.horizons"}

// experiment makes one outcome.
type experiment struct {
	id, preset string
	swept      bool    // it runs at several horizons
	cost       float64 // its rough share of the work, for the progress alone
	run        func(*setup) (Outcome, error)
}

var experiments = []experiment{
	{"A1", "phase-retrieval", false, 90, phaseRetrieval},
	{"A2", "cubic", false, 8, cubic},
	{"B1a", "storm-nonconvex", true, 3, averageSmooth},
	{"B1b", "storm-pl", true, 7, polyakLojasiewicz},
	{"B2a", "storm-rough", true, 14, roughNonconvex},
	{"B2b", "storm-convex", true, 4, convexOutputs},
	{"B2c", "storm-strongly-convex", true, 7, stronglyConvex},
}

// Study is the seven experiments, ready to run.
type Study struct {
	set    []presets.Assignment
	setups []*setup
}

// New builds every experiment's preset, with these settings changed. Unless ctx has ended, an error
// is a *presets.Error.
func New(ctx context.Context, set []presets.Assignment) (*Study, error) {
	for _, a := range set {
		if !slices.Contains(Settable, a.Key) {
			return nil, &presets.Error{Key: a.Key, Cause: "a reproduction may change only " + strings.Join(Settable, ", ") + "; for the rest, use run or rates on its presets"}
		}
	}
	study := &Study{set: set}
	for _, e := range experiments {
		u, err := newSetup(ctx, e, set)
		if err != nil {
			return nil, err
		}
		study.setups = append(study.setups, u)
	}
	return study, nil
}

// Result is a finished study.
type Result struct {
	Outcomes []Outcome
	set      []presets.Assignment
	identity presets.Identity // of all its presets
}

// Outcome is one of the papers' figures, with its data and the claims made of it.
type Outcome struct {
	ID       string // the paper and its figure, such as "B1a"
	Preset   string
	Figure   figure.Figure
	WriteCSV func(io.Writer) error
	Claims   []Claim
}

// Name is what the outcome's files are called, before their extension.
func (e Outcome) Name() string { return e.ID + "-" + e.Preset }

// Run runs the experiments in turn. progress is told which is under way, and the share of all the
// work that is done.
func (s *Study) Run(ctx context.Context, pool *core.Pool, progress func(id string, done float64)) (*Result, error) {
	result := &Result{set: s.set}
	var done, total float64
	for _, u := range s.setups {
		total += u.cost
		result.identity = append(result.identity, u.built.Identity()...)
	}
	for _, u := range s.setups {
		u.ctx, u.pool = ctx, pool
		u.progress = func(share float64) { progress(u.id, (done+share*u.cost)/total) }
		outcome, err := u.run(u)
		if err != nil {
			return nil, fmt.Errorf("figure %s: %w", u.id, err)
		}
		outcome.ID, outcome.Preset = u.id, u.preset
		for i := range outcome.Claims {
			outcome.Claims[i].Figure = u.id
		}
		result.Outcomes, done = append(result.Outcomes, outcome), done+u.cost
	}
	return result, nil
}
