package rule

import (
	"context"

	"driftscope/core"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/presets/catalogue"
)

// A rule such as DoWG or Prodigy finds its own step from how far it has come. It is meant to run
// with a step of 1, and a shorter one can keep it from ever getting going.
const (
	fewestUpdates, mostUpdates = 256, 2048
	lookEvery                  = 64
	bowlDim                    = 4
	// solved is the share of f(x_0) that a step may leave and still be said to work.
	solved = 1e-3
	// With a step of 1, a move in proportion to the gradient overshoots on a bowl this steep, and one
	// of bounded length cannot go this far.
	steep, far = 1e4, 1e5
)

// findsOwnStep reports whether the step that suits a rule's speed fails on a quadratic with the
// problem's scales, while a step of 1 solves quadratics of very different scales.
func findsOwnStep(entry catalogue.Method, s catalogue.Scales, a catalogue.Arguments) bool {
	if entry.IgnoresStep {
		return false
	}
	s.Noise, s.N = core.NoiseModel{}, max(fewestUpdates, min(s.N, mostUpdates))
	method := entry.Build(a)
	given := bowl{method, int(s.N), s.Curvature, s.Distance}
	return bowl{method, mostUpdates, steep, 1}.solvedBy(1) && bowl{method, mostUpdates, 1, far}.solvedBy(1) &&
		!given.solvedBy(suitedStep(entry, s, a))
}

// bowl is ½ Σ h (x − x*)², with h evenly spaced up to the curvature, and a start at 0.
type bowl struct {
	method              core.Method
	updates             int
	curvature, distance float64
}

func (b bowl) solvedBy(step float64) bool {
	minimizer := b.distance / 2 // in each of the four coordinates
	slope := func(j int, x float64) float64 { return b.curvature * float64(j+1) / bowlDim * (x - minimizer) }
	f := core.Func{
		Value: func(x []float64) (sum float64) {
			for j := range x {
				sum += slope(j, x[j]) * (x[j] - minimizer) / 2
			}
			return sum
		},
		Gradient: func(dst, x []float64) {
			for j := range x {
				dst[j] = slope(j, x[j])
			}
		},
	}
	least := core.Known(b.curvature / bowlDim)
	start := make([]float64, bowlDim)
	run, err := core.NewRun(core.Plan{
		Problem: &core.Problem{Objective: f, Start: start, Constants: core.Constants{
			FStar: core.Known(0), L: core.Known(b.curvature), Mu: least, Lambda: least, R: core.Known(b.distance),
		}},
		Noise: noise.None{}, Iterations: b.updates,
		Lanes: []core.Lane{{Method: b.method, Schedule: schedule.Constant{Step: step, Mix: 0.1}}},
	}, core.Options{Pool: core.NewPool(1)})
	for err == nil && !run.Done() {
		err = run.Advance(context.Background(), run.K()+lookEvery)
		x, _ := run.Iterate(0, 0)
		if x != nil && f.Value(x) < solved*f.Value(start) {
			return true
		}
	}
	return false
}
