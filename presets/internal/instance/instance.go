// Package instance builds the problem that a table describes, and keeps the latest for reuse.
package instance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"strings"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/fit"
	"driftscope/presets/internal/schema"
)

// An Instance is a built problem. Runs share it and only read it.
type Instance struct {
	catalogue.Instance
	Constants core.Constants // the problem's, with Δ and R
	Scales    func() catalogue.Scales

	AtStart, StartGradNorm float64 // f and ‖∇f‖ at x_0
	StartNorm              float64 // ‖x_0‖
	AtMinimizer            float64 // f at a declared minimizer
	Lowest                 float64 // the least f that the build has seen

	SHA256 string // of the problem's own file, if it has one
	Digest string // of all the files that it has read

	noises *lru.Cache[string, core.NoiseModel] // as measured, by their settings
	close  func() error                        // nil if there is nothing to close
}

// MeasureNoise is [fit.MeasureNoise] of the noise with these settings. It keeps the answer, since
// every change of a run asks again.
func (made *Instance) MeasureNoise(a schema.Args, n core.Noise, model core.NoiseModel) core.NoiseModel {
	if model.Bounded() {
		return model
	}
	var key strings.Builder
	for _, p := range a.Parameters {
		fmt.Fprintln(&key, a.Value(p.Name).TOML())
	}
	measured, kept := made.noises.Get(key.String())
	if !kept {
		measured = fit.MeasureNoise(made.Problem, n, model, made.Scales().Distance)
		made.noises.Add(key.String(), measured)
	}
	return measured
}

type builder = func(context.Context, catalogue.Arguments, catalogue.Host) (catalogue.Instance, error)

// build uses the entry's own builder if construct is nil.
func build(ctx context.Context, problem schema.Table, host catalogue.Host, construct builder) (*Instance, error) {
	if construct == nil {
		construct = schema.ProblemOf(problem).Build
	}
	a := schema.Problem.Args(problem)
	if a.Text(schema.StartFile.Name) != "" {
		construct = startingFromFile(construct)
	}
	built, err := construct(ctx, a.Arguments, host)
	made := &Instance{Instance: built}
	if err == nil {
		err = made.complete(ctx, a, host)
	}
	err = cmp.Or(ctx.Err(), a.Blame("name", err))
	if made.Problem == nil {
		return nil, err
	}
	if closer, ok := made.Problem.Objective.(io.Closer); ok && err != nil {
		_ = closer.Close()
	} else if ok {
		// A run may outlive the problem's place in the cache, so eviction only lets go of it.
		made.close = sync.OnceValue(closer.Close)
		runtime.AddCleanup(made.Problem, func(release func() error) { _ = release() }, made.close)
	}
	if err != nil {
		return nil, err
	}
	return made, nil
}

func (made *Instance) complete(ctx context.Context, a schema.Args, host catalogue.Host) error {
	if err := made.constrain(ctx, a, host); err != nil {
		return err
	}
	p := made.Problem
	if p != nil {
		schema.Declare(&p.Constants, a)
	}
	stage, err := StageUnder(p, noise.None{})
	if err != nil {
		return err
	}
	if err := made.spreadStarts(a); err != nil {
		return err
	}
	atStart, gradient, err := p.Evaluate(ctx, p.Start)
	if err != nil {
		return err
	}
	if math.IsNaN(atStart) {
		return catalogue.Blame("start", errors.New("f is not a number at the start"))
	}
	made.AtStart, made.Lowest, made.StartGradNorm = atStart, atStart, floats.Norm(gradient, 2)
	made.StartNorm = floats.Norm(p.Start, 2)
	if a.Has("minimizer") {
		if err := made.probeMinimizer(ctx); err != nil {
			return err
		}
	}
	made.Constants = stage.Lanes[0].Conditions.Constants
	p.Constants.Delta = made.Constants.Delta // or else every plan would evaluate f(x_0) again
	made.Bytes = cmp.Or(made.Bytes, Estimate(a.Given)) + 16*int64(p.Dim())
	made.noises, _ = lru.New[string, core.NoiseModel](64) // fails only for a size of 0
	made.Scales = sync.OnceValue(func() catalogue.Scales {
		smooth := *p
		smooth.Constraint = nil
		return fit.Measure(&smooth)
	})
	return made.digest(a)
}

// Estimate is the memory that a problem will take, as far as its entry can tell without building it.
func Estimate(problem schema.Table) int64 {
	if bytes := schema.ProblemOf(problem).Bytes; bytes != nil {
		return bytes(schema.Problem.Args(problem).Arguments)
	}
	return 0
}

// StageUnder lets the engine complete the constants of a problem and the model
// of a noise, by way of a plan with one lane that needs neither.
func StageUnder(p *core.Problem, n core.Noise) (*core.Stage, error) {
	plan := core.Plan{Problem: p, Noise: n, Lanes: []core.Lane{{Method: method.STORMPlus()}}, Iterations: 1}
	stages, err := plan.Stages()
	if fault, ok := errors.AsType[*core.SettingError](err); ok {
		return nil, fault.Err
	} else if err != nil {
		return nil, err
	}
	return stages[0], nil
}
