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

// closer is the ratio of the two distances at which samples are compared.
const closer = 16

// MeanSquare is the answer to whether E‖g(x, ξ) − g(y, ξ)‖² ≤ ℒ²‖x − y‖².
type MeanSquare struct {
	Verdict MeanSquareVerdict
	// Growth is the factor on the noise's part of E‖Δg‖²/‖Δx‖² when Δx becomes 16 times shorter than
	// Distance. It is 1 for smooth samples, and 16 for samples that jump.
	Growth, Distance float64
}

// meanSquare compares one sample at a point of a path and at two points beside it.
func (p *prober) meanSquare(ctx context.Context, path []site, travelled float64) (MeanSquare, error) {
	m := MeanSquare{Distance: min(1, cmp.Or(travelled, 1)) / 32}
	sites := make([]site, vec.Width)
	for r := range sites {
		sites[r] = path[r*(len(path)-1)/(vec.Width-1)]
	}
	const jobs = 2 // each takes three gradients
	var quotients [2][groups]float64
	err := p.each(ctx, "comparing nearby samples", jobs, func(job int, interrupted func() bool) error {
		o := p.oracle(interrupted)
		here, direction, random := o.query(o.points(sites...)), o.block(), rand.New(rand.NewPCG(p.plan.Seed, uint64(2+2*job)))
		for r := range sites {
			direction.SetColumn(r, randomDirection(random, p.plan.Problem.Dim()))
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
		for number := job; number < p.samples && o.err == nil; number += jobs {
			noise := o.sample(here, purposeMeanSquare, number, false)
			noise.SquaredNorms(&squares)
			// Both quotients get what rounding could put in the second, so that it cannot pass for growth.
			rounding := (floats.Sum(squares[:]) + floats.Sum(gradients[:])) * math.Pow(16*max(p.plan.Problem.Epsilon(), 1e-12)/distances[1], 2)
			for i, distance := range distances {
				o.sample(beside[i], purposeMeanSquare, number, false).SquaredDistances(&squares, noise)
				quotients[i][number%groups] += floats.Sum(squares[:])/(distance*distance) + rounding
			}
		}
		return o.err
	})
	far, near := meanOf(quotients[0][:]), meanOf(quotients[1][:])
	// Smooth samples give the same quotient at both distances, group by group.
	surplus := floats.AddScaledTo(make([]float64, groups), quotients[1][:], -2, quotients[0][:])
	switch m.Growth = near.Value / far.Value; {
	case far.Value == 0:
		m.Verdict, m.Growth = Smooth, 1
	case meanOf(surplus).High < 0:
		m.Verdict = Smooth
	case m.Growth > 4:
		m.Verdict = Rough
	default:
		m.Verdict = Undecided
	}
	return m, err
}
