package presets

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"sync"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
)

// An instance is a built problem. Runs share it and only read it.
type instance struct {
	problem         *core.Problem
	constants       core.Constants // the problem's, with Δ and R
	bytes           int64
	notes, warnings []string
	survey          func() survey
}

// A workshop is what a problem's constructor works with.
type workshop struct {
	instance
	ctx      context.Context
	scenario *Scenario
	limits   Limits
	progress Progress // never nil
}

// openData opens the scenario's data file.
func (w *workshop) openData() (*os.File, error) {
	if w.limits.NoFiles {
		return nil, errNoFiles
	}
	return os.Open(w.scenario.dataPath())
}

// reserve declares the problem's dimension and memory before they are
// allocated, and refuses them if the run would pass a limit.
func (w *workshop) reserve(dim int, bytes int64) error {
	w.bytes = bytes
	return w.limits.checkSize(w.scenario, dim, bytes)
}

func (w *workshop) notef(format string, a ...any) {
	w.notes = append(w.notes, fmt.Sprintf(format, a...))
}

func (w *workshop) warnf(format string, a ...any) {
	w.warnings = append(w.warnings, fmt.Sprintf(format, a...))
}

// make builds the scenario's problem.
func (w *workshop) make() (*instance, error) {
	entry, a := problemOf(w.scenario.problem), problemSection.arguments(w.scenario.problem)
	w.bytes = entry.estimate(a)
	p, err := entry.build(w, a)
	if w.ctx.Err() != nil {
		return nil, w.ctx.Err()
	}
	if err != nil {
		return nil, a.blame("name", err)
	}
	declare(&p.Constants, a)
	if f := p.Value(p.Start); math.IsNaN(f) {
		return nil, a.blame("start", errors.New("f is not a number at the start"))
	}
	made := w.instance
	made.problem, made.survey = p, sync.OnceValue(func() survey { return surveyOf(p) })
	made.bytes += 16 * int64(p.Dim())
	stage, err := stageUnder(p, noise.None{})
	if err != nil {
		return nil, a.blame("name", err)
	}
	made.constants = stage.Lanes[0].Conditions.Constants
	return &made, nil
}

func (e problemEntry) estimate(a arguments) int64 {
	if e.bytes == nil {
		return 0
	}
	return e.bytes(a)
}

// stageUnder lets the engine complete the constants of a problem and the model
// of a noise, by way of a plan with one lane that needs neither.
func stageUnder(p *core.Problem, n core.Noise) (*core.Stage, error) {
	plan := core.Plan{Problem: p, Noise: n, Lanes: []core.Lane{{Method: method.STORMPlus()}}, Iterations: 1}
	stages, err := plan.Stages()
	if fault, ok := errors.AsType[*core.SettingError](err); ok {
		return nil, fault.Err
	} else if err != nil {
		return nil, err
	}
	return stages[0], nil
}
