package presets

import (
	"context"
	"errors"
	"math"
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
	// stride, if set, gives the plan's stride under a noise that needs no full gradient.
	stride func(iterations int) int
}

// A workshop is what a problem's constructor works with.
type workshop struct {
	instance
	ctx      context.Context
	dataPath string
	progress Progress // never nil
}

// make builds the problem that a table describes.
func (w *workshop) make(problem table) (*instance, error) {
	entry, a := problemOf(problem), problemSection.arguments(problem)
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
