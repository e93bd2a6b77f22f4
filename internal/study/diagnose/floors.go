package diagnose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// probeFloors measures the ends of exact descents from the paths and from some rays. L₀ is the
// curvature where the gradient vanishes, and neither a ray nor a noisy lane gets there.
func (s *survey) probeFloors(ctx context.Context) error {
	const descendedLines, depth = 4, 1e-2
	flattest := worst(s.path, func(p Probe) float64 { return -p.GradNorm })
	tops := []Probe{flattest}
	lines := len(s.rays) / 2
	for i := range min(lines, descendedLines) { // both rays of each, since a valley may lie to one side
		first := 2 * (i * lines / min(lines, descendedLines))
		tops = slices.Concat(tops, s.rays[first][:], s.rays[first+1][:])
	}
	sites := make([]site, len(tops))
	err := s.each(ctx, "descending", len(tops), func(i int, interrupted func() bool) error {
		w := &walker{survey: s, ctx: ctx, interrupted: interrupted}
		top := s.locate(tops[i].site)
		floor := w.descend(top, 1/cmp.Or(tops[i].Curvature, 1), depth*flattest.GradNorm)
		if !s.kinked.Load() && (w.jumpsBetween(top, floor) || w.jumpsNear(floor, tops[i].direction)) {
			s.kinked.Store(true)
		}
		sites[i] = s.siteAt(floor)
		return w.err
	})
	if err != nil {
		return err
	}
	probes, err := s.measure(ctx, "probing downhill", sites)
	s.floors = finiteRays(probes[1:])
	s.below = slices.DeleteFunc(probes[:1], func(p Probe) bool { return !p.finite() })
	return err
}

// A walker evaluates one point after another. After a failure or an interruption, f is NaN.
type walker struct {
	*survey
	ctx         context.Context
	interrupted func() bool
	err         error
}

func (w *walker) evaluate(x []float64) (value float64, gradient []float64) {
	if w.err == nil && !w.interrupted() {
		value, gradient, w.err = w.plan.Problem.Evaluate(w.ctx, x)
	}
	if gradient == nil {
		return math.NaN(), make([]float64, len(x))
	}
	return value, gradient
}

// descend follows the gradient, with Armijo's rule, until its norm is below the goal or the steps run out.
func (w *walker) descend(x []float64, step, goal float64) []float64 {
	const steps, longer, shorter, decrease = 64, 1.5, 0.5, 0.5
	value, gradient := w.evaluate(x)
	for i := 0; i < steps && floats.Norm(gradient, 2) > goal; i++ {
		next := moved(x, -step, gradient)
		nextValue, nextGradient := w.evaluate(next)
		if nextValue <= value-decrease*step*floats.Dot(gradient, gradient) {
			x, value, gradient = next, nextValue, nextGradient
			step *= longer
		} else {
			step *= shorter
		}
	}
	return x
}

// jumpsNear looks for a kink on a short segment through x, since a descent tends to end on one.
func (w *walker) jumpsNear(x, direction []float64) bool {
	const back, forth = 0.01, 0.007 // unequal, so that no midpoint is x itself
	unit := size(x) / cmp.Or(floats.Norm(direction, 2), 1)
	return w.jumpsBetween(moved(x, -back*unit, direction), moved(x, forth*unit, direction))
}

// jumpsBetween bisects a segment, keeping the half over which the gradient changes more. If f is
// smooth that change halves each time, and across a kink it stays.
func (w *walker) jumpsBetween(a, b []float64) bool {
	const compared, smoothFall = 8, 32 // in 8 halvings a smooth change falls 256 times
	epsilon := w.plan.Problem.Epsilon()
	_, atA := w.evaluate(a)
	_, atB := w.evaluate(b)
	rounding := max(1e-9, 1e3*epsilon) * max(floats.Norm(atA, 2), floats.Norm(atB, 2), w.path[0].GradNorm)
	var changes []float64
	for shortest := max(1e-6, 100*epsilon) * max(size(a), size(b)); floats.Distance(a, b, 2) > shortest; {
		middle := moved(a, 0.5, moved(b, -1, a))
		_, atMiddle := w.evaluate(middle)
		if floats.Distance(atA, atMiddle, 2) > floats.Distance(atMiddle, atB, 2) {
			b, atB = middle, atMiddle
		} else {
			a, atA = middle, atMiddle
		}
		changes = append(changes, floats.Distance(atA, atB, 2))
	}
	last := len(changes) - 1
	return last >= compared && changes[last] > max(rounding, changes[last-compared]/smoothFall)
}

// size is the scale of a point's coordinates.
func size(x []float64) float64 { return max(1, floats.Norm(x, math.Inf(1))) }
