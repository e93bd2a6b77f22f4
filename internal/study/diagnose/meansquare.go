package diagnose

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/vec"
)

// A MeanSquareVerdict says whether the samples are mean-square smooth. Its values are those of the JSON.
type MeanSquareVerdict string

// The verdicts on the samples.
const (
	Smooth    MeanSquareVerdict = "smooth"
	Rough     MeanSquareVerdict = "rough"
	Undecided MeanSquareVerdict = "unclear"
)

const (
	closer      = 16  // the ratio of the two distances at which samples are compared
	smoothBelow = 2.0 // in Growth
	roughAbove  = 4.0
)

// MeanSquare is the answer to whether E‖g(x, ξ) − g(y, ξ)‖² ≤ ℒ²‖x − y‖².
type MeanSquare struct {
	Verdict MeanSquareVerdict
	// Growth is the factor on the noise's part of E‖Δg‖²/‖Δx‖² when Δx becomes 16 times shorter than
	// Distance. It is 1 for smooth samples, and 16 for samples that jump.
	Growth, Distance float64
}

// judgeMeanSquare compares one sample at a point of a path and at two points beside it.
func (s *survey) judgeMeanSquare(ctx context.Context) (MeanSquare, error) {
	m := MeanSquare{Distance: min(1, cmp.Or(farthest(s.path), 1)) / 32}
	sites := make([]site, vec.Width)
	for r := range sites {
		sites[r] = s.path[r*(len(s.path)-1)/(vec.Width-1)].site
	}
	const jobs = 2 // each takes three gradients
	var quotients [2][groups]float64
	err := s.each(ctx, "comparing nearby samples", jobs, func(job int, interrupted func() bool) error {
		o := s.oracle(interrupted)
		here, direction, random := o.query(o.points(sites...)), o.block(), rand.New(rand.NewPCG(s.plan.Seed, uint64(2+2*job)))
		for r := range sites {
			direction.SetColumn(r, randomDirection(random, s.plan.Problem.Dim()))
		}
		distances := [2]float64{m.Distance, m.Distance / closer}
		var beside [2][]core.Query
		for i, distance := range distances {
			x := o.block()
			x.AddScaled(here[0].X, new(core.Splat(distance)), direction)
			beside[i] = o.query(x)
		}
		var squares, gradients core.Scalars
		here[0].Gradient.SquaredNorms(&gradients)
		for number := job; number < s.samples && o.err == nil; number += jobs {
			noise := o.sample(here, purposeMeanSquare, number)
			noise.SquaredNorms(&squares)
			// Both quotients get what rounding could put in the second, so that it cannot pass for growth.
			rounding := (floats.Sum(squares[:]) + floats.Sum(gradients[:])) * math.Pow(16*max(s.plan.Problem.Epsilon(), 1e-12)/distances[1], 2)
			for i, distance := range distances {
				o.sample(beside[i], purposeMeanSquare, number).SquaredDistances(&squares, noise)
				quotients[i][number%groups] += floats.Sum(squares[:])/(distance*distance) + rounding
			}
		}
		return o.err
	})
	// Smooth samples give the same quotient at both distances, group by group.
	surplus := meanOf(moved(quotients[1][:], -smoothBelow, quotients[0][:]))
	far := floats.Sum(quotients[0][:])
	m.Growth = floats.Sum(quotients[1][:]) / far
	switch {
	case far == 0:
		m.Verdict, m.Growth = Smooth, 1
	case surplus.High < 0 && m.Growth > 1/smoothBelow: // if less, jumps were met at one distance only
		m.Verdict = Smooth
	case m.Growth > roughAbove:
		m.Verdict = Rough
	default:
		m.Verdict = Undecided
	}
	return m, err
}
