package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/ladder"
)

const (
	glanceSteps = 4  // of the descent that every problem with an unknown L gets
	pilotSteps  = 32 // of those that compare curvatures
	rung        = 5  // the ratio of one curvature that is tried to the last
	maxRungs    = 20
)

// A pilot tries a curvature c by a short exact descent with the step that a lane would get, about 1/(2c).
//
// The Hessian at one point misleads in two ways. On a kink it is enormous, and the step too short
// to move. Beside a kink, or on any flat stretch, it is near 0, and the step overshoots.
type pilot struct {
	problem  *core.Problem
	from     []float64
	value    float64 // f(x0)
	rounding float64 // a change in f that means nothing
	err      error   // the objective's first failure, after which it is left alone
}

// A descent is the outcome of one try.
type descent struct {
	curvature float64
	fall      float64 // of f, to the higher of the last two points; −Inf if it left f's domain
	rose      bool    // some step went uphill
	travelled float64
	slope     float64 // the gradient's last norm
	jump      float64 // the gradient's greatest change in a step of the second half
}

func newPilot(p *core.Problem, gradient []float64) *pilot {
	t := &pilot{problem: p, from: p.Start}
	t.value, _, t.err = p.Evaluate(context.Background(), p.Start)
	t.rounding = 1024 * p.Epsilon() * math.Abs(t.value)
	if floats.Norm(gradient, 2) == 0 { // only noise would move a lane from here
		t.from = floats.AddScaledTo(make([]float64, p.Dim()), p.Start, nudge(p, p.Start), anyDirection(p.Dim()))
	}
	return t
}

// wholeFall is that of a descent which reaches a stationary point, and otherwise 0.
func (t *pilot) wholeFall(curvature, startSlope float64) float64 {
	const flat = 0.01
	if d := t.descend(curvature, pilotSteps); !d.rose && d.slope < flat*startSlope && t.err == nil {
		return d.fall
	}
	return 0
}

// shorten looks for a greater curvature if the step of this one overshoots, and reports whether it
// found one that does clearly better.
func (t *pilot) shorten(curvature float64) (descent, bool) {
	const gain = 1.25
	if !t.descend(curvature, glanceSteps).rose {
		return descent{}, false
	}
	first := t.descend(curvature, pilotSteps)
	best := first
	for i := 0; i < maxRungs && best.rose; i++ {
		curvature *= rung
		next := t.descend(curvature, pilotSteps)
		if next.fall > best.fall {
			best = next
		} else if best.fall > t.rounding {
			break
		}
	}
	return best, best.fall > max(t.rounding, gain*first.fall) && t.err == nil
}

// lengthen looks for a lesser curvature at a kink, and reports whether the near one makes a step
// that is far too short.
func (t *pilot) lengthen(c curvature) (descent, bool) {
	const gain, creeping = 4, 1.5 // a step that creeps gets this much farther when it is a rung longer
	if !c.kinked() {
		return descent{}, false
	}
	first := t.descend(c.near, pilotSteps)
	if first.fall <= t.rounding {
		if first.travelled > pilotSteps*nudge(t.problem, t.from) {
			return descent{}, false // it overshoots
		}
		// The zigzag across the kink hides any progress along it, at every length of step.
		return t.descend(firstUsable(c.wide, c.near), pilotSteps), t.err == nil
	}
	best := first
	for range maxRungs {
		next := t.descend(best.curvature/rung, pilotSteps)
		if next.fall < creeping*best.fall {
			break
		}
		best = next
	}
	return best, best.fall > gain*first.fall && t.err == nil
}

func (t *pilot) descend(curvature float64, steps int) descent {
	d := descent{curvature: curvature}
	x, step := slices.Clone(t.from), ladder.Floor(1/(2*curvature))
	var lastValue float64
	var lastGradient []float64
	for k := 0; k <= steps && t.err == nil; k++ {
		value, gradient, err := t.problem.Evaluate(context.Background(), x)
		t.err = err
		if !(math.Abs(value)+floats.Norm(gradient, 2) < math.Inf(1)) {
			return descent{curvature: curvature, fall: math.Inf(-1), rose: true, travelled: math.Inf(1)}
		}
		d.rose = d.rose || k > 0 && value > lastValue+t.rounding
		d.fall = t.value - max(value, lastValue)
		d.slope = floats.Norm(gradient, 2)
		d.travelled = floats.Distance(x, t.from, 2)
		if 2*k > steps {
			d.jump = max(d.jump, floats.Distance(gradient, lastGradient, 2))
		}
		lastValue, lastGradient = value, gradient
		floats.AddScaled(x, -step, gradient)
	}
	return d
}
