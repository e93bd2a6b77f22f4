// Package diagnose measures whether a problem and its noise meet the papers' assumptions. It runs
// a scenario's lanes, and probes the oracle and the curvature on their paths, on rays that go far
// beyond them, and downhill from both. docs/diagnose.md gives the method.
//
// Between any two verdicts that contradict each other lies a band of evidence that gets neither, so
// that another seed may add or remove doubt, but not turn one into the other.
package diagnose

import (
	"context"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/presets"
)

// A Probe is what was measured at one point.
type Probe struct {
	OnPath    bool // a lane was here
	Drift     float64
	GradNorm  float64
	Curvature float64 // the Hessian's norm
	Variance  float64 // of one sample

	site
	variances [groups]float64 // of each group of samples
}

func (p Probe) finite() bool { return p.Drift+p.GradNorm+p.Curvature+p.Variance < math.Inf(1) }

func (p Probe) variance() Estimate { return meanOf(p.variances[:]) }

func driftOf(p Probe) float64     { return p.Drift }
func gradNormOf(p Probe) float64  { return p.GradNorm }
func curvatureOf(p Probe) float64 { return p.Curvature }
func varianceOf(p Probe) float64  { return p.Variance }

// Result is a diagnosis.
type Result struct {
	Built      *presets.Built
	Probes     []Probe
	Samples    int     // at each probe
	Travelled  float64 // the farthest that a lane went from the start, short of blowing up
	Probed     float64 // the farthest probe's distance
	Noise      Noise
	Smoothness Smoothness
	MeanSquare MeanSquare
	Advice     Advice
}

// Options say where a diagnosis is computed.
type Options struct {
	Pool *core.Pool
	// Progress, if given, is told what is being done and what share of it is, from any goroutine.
	Progress presets.Progress
}

// Run diagnoses a scenario's problem under its first noise. The scenario's seed decides all draws.
func Run(ctx context.Context, built *presets.Built, options Options) (*Result, error) {
	if options.Progress == nil {
		options.Progress = func(string, float64) {}
	}
	plan := built.Plan
	model, err := plan.Noise.Model(plan.Problem)
	if err != nil {
		return nil, err
	}
	s := &survey{Options: options, plan: plan, rows: model.Standalone, samples: samplesFor(plan.Problem, model.Standalone)}
	for _, stage := range []func(context.Context) error{s.probePaths, s.probeRays, s.probeFloors} {
		if err := stage(ctx); err != nil {
			return nil, err
		}
	}
	r := &Result{Built: built, Probes: s.probes(), Samples: s.samples, Travelled: farthest(s.path)}
	r.Probed = farthest(r.Probes)
	r.Smoothness = s.judgeSmoothness()
	r.Noise = Noise{Verdict: Exact, Raised: 1, Tail: around(math.Inf(1), 0)}
	r.MeanSquare = MeanSquare{Verdict: Smooth, Growth: 1}
	if slices.ContainsFunc(r.Probes, func(p Probe) bool { return p.Variance > 0 }) {
		if r.Noise, err = s.judgeNoise(ctx); err != nil {
			return nil, err
		}
		if r.MeanSquare, err = s.judgeMeanSquare(ctx); err != nil {
			return nil, err
		}
	}
	if r.Smoothness.Verdict == Kinked { // E‖Δg‖² ≥ ‖Δ∇f‖²
		r.MeanSquare = MeanSquare{Verdict: Rough}
	}
	r.Advice = advise(r)
	return r, nil
}
