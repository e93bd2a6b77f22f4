package rule

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"driftscope/core"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/presets/catalogue"
)

// A rule does not say what its step means, so that is measured: the rule minimizes a linear function,
// whose gradient is the same everywhere, and its speed shows how it scales with the gradient, the dimension
// and time. The step is then the one at which it moves as fast as a built-in method of its kind.
const (
	probeUpdates = 128
	probeDim     = 64 // beyond these two, the speed is extrapolated
	tinyStep     = 1e-6
)

type slope struct {
	method       core.Method
	dim, updates int
	gradient     float64 // its norm
	step         float64
}

// distance is how far the method goes, or NaN.
func (s slope) distance() float64 {
	each := s.gradient / math.Sqrt(float64(s.dim))
	plane := core.Func{
		Value:    func([]float64) float64 { return 0 },
		Gradient: func(dst, _ []float64) { copy(dst, slices.Repeat([]float64{each}, len(dst))) },
	}
	run, err := core.Simulate(context.Background(), core.Plan{
		Problem: &core.Problem{Objective: plane, Start: make([]float64, s.dim)}, Noise: noise.None{}, Iterations: s.updates,
		Lanes: []core.Lane{{Method: s.method, Schedule: schedule.Constant{Step: s.step, Mix: 0.1}}},
	}, core.Options{Pool: core.NewPool(1)})
	if err != nil {
		return math.NaN()
	}
	return math.Sqrt(run.Final(0, core.Drift)[0])
}

// exponent is the power with which the distance grows when one thing is made four times smaller.
func (s slope) exponent(distance float64, quartered func(*slope)) float64 {
	quartered(&s)
	return math.Log(distance/s.distance()) / math.Log(4)
}

// normalization is 0 if the move is proportional to the gradient, and 1 if it does not depend on it.
func (s slope) normalization(distance float64) float64 {
	return 1 - max(0, min(1, s.exponent(distance, func(s *slope) { s.gradient /= 4 })))
}

// fitStep gives an entry its Step and its FindNormalized.
func fitStep(m *catalogue.Method) {
	entry := *m
	m.FindNormalized = sync.OnceValue(func() bool {
		quick := slope{entry.Build(func(name string) catalogue.Value {
			return entry.Parameters[slices.IndexFunc(entry.Parameters, func(p catalogue.Parameter) bool { return p.Name == name })].Default
		}), 1, 4, 1, tinyStep}
		return quick.normalization(quick.distance()) > 0.5
	})

	var (
		mu    sync.Mutex
		steps = map[string]float64{} // every event of a lane asks again
	)
	m.Step = func(s catalogue.Scales, a catalogue.Arguments) float64 {
		key := fmt.Sprint(s)
		for _, p := range entry.Parameters {
			key += " " + a.Text(p.Name)
		}
		mu.Lock()
		defer mu.Unlock()
		if _, known := steps[key]; !known {
			if len(steps) > 100 {
				clear(steps)
			}
			steps[key] = suitedStep(entry, s, a)
			if findsOwnStep(entry, s, a) {
				steps[key] = 1
			}
		}
		return steps[key]
	}
}

func suitedStep(entry catalogue.Method, s catalogue.Scales, a catalogue.Arguments) float64 {
	if entry.IgnoresStep {
		return 1
	}
	probe := slope{entry.Build(a), int(min(s.Dim, probeDim)), int(max(4, min(s.N, probeUpdates))), s.GradNorm, tinyStep * s.DescentStep()}
	distance := probe.distance()
	power, speed := probe.normalization(distance), distance/probe.step/float64(probe.updates)
	// A speed that grows is judged at the end of the run, and one that fades by its mean.
	growth := max(0.5, min(2, probe.exponent(distance, func(p *slope) { p.updates /= 4 })))
	if growth > 1.8 || growth < 0.8 { // in between, momentum is only warming up
		speed *= max(1, growth) * math.Pow(s.N/float64(probe.updates), growth-1)
	}
	if s.Dim > probeDim {
		speed *= math.Pow(s.Dim/probeDim, probe.exponent(distance, func(p *slope) { p.dim /= 4 }))
	}
	differences := probe.method.Estimator.Traits().Memory && !entry.UsesMix
	step := s.StepAlong(power, entry.UsesMix || differences) * math.Pow(s.GradNorm, 1-power) / speed
	if differences {
		step *= s.RoughDiscount()
	}
	if !(step > 0 && step < 1e100) { // it does not move, or not by numbers
		return s.DescentStep()
	}
	// A rule that feeds on its own progress goes much farther than in proportion to its step.
	for perStep := distance / probe.step; step > probe.step; step /= 2 {
		if at := (slope{probe.method, probe.dim, probe.updates, probe.gradient, step}); at.distance() <= 10*perStep*step {
			break
		}
	}
	return step
}
