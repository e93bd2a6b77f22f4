package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/vec"
)

// scout finds directions of great curvature and of great variance, so many of each, from the first rays.
func (o *oracle) scout(count int) (directions [][]float64) {
	var sites []site
	for _, p := range ranked(at(o.rays, end), curvatureOf)[:min(len(o.rays), vec.Width)] {
		sites = append(sites, p.site)
	}
	_, sharpest := o.curvatures(o.query(o.points(sites...))[0], sites)
	// A network's variance has many peaks, and the highest often lie near a sharp direction.
	for r, from := range sites {
		direction := vec.ColumnOf(sharpest, r)
		if r < count {
			directions = append(directions, direction)
		}
		sites[r] = site{from.direction, from.length / 4}
		if norm := floats.Norm(direction, 2); norm > 0 {
			sites[r] = site{direction, sites[r].distance() / norm}
		}
	}
	for _, p := range ranked(o.climb(sites), func(p Probe) float64 { return p.Variance / p.Drift })[:count] {
		if p.Variance > 0 {
			directions = append(directions, p.direction)
		}
	}
	return directions
}

// climb takes each site up the variance, on its sphere around the start, and returns the highest that it saw.
// Under least squares this is power iteration.
func (o *oracle) climb(sites []site) []Probe {
	const rounds = 6
	sites, highest := slices.Clone(sites), make([]Probe, len(sites))
	for round := range rounds {
		variances, slopes := o.varianceSlopes(sites, o.samples/4)
		stride := 4 / math.Exp2(float64(round)) // in radii, before the way back to the sphere
		for r, from := range sites {
			radius, slope := from.distance(), vec.ColumnOf(slopes, r)
			if round == 0 || variances[r] > highest[r].Variance {
				highest[r] = Probe{site: from, Drift: radius * radius, Variance: variances[r]}
			}
			if steepness := floats.Norm(slope, 2); steepness > 0 && steepness < math.Inf(1) {
				uphill := moved(moved(o.locate(from), -1, o.plan.Problem.Start), stride*radius/steepness, slope)
				sites[r] = site{uphill, radius / floats.Norm(uphill, 2)}
			}
		}
	}
	return highest
}

// varianceSlopes gives the variance at each site, and the direction of its gradient. That is E[Jᵀn], for a
// sample's noise n and Hessian J, and Jn is a difference of that sample's gradients.
func (o *oracle) varianceSlopes(sites []site, samples int) (variances core.Scalars, slopes *core.Block) {
	here, slopes, lengths := o.query(o.points(sites...)), o.block(), o.differenceLengths(sites)
	beside := []core.Query{{X: o.block(), Gradient: here[0].Gradient, Mean: o.block()}}
	for i := 0; i < samples && o.err == nil; i++ {
		var norms, steps core.Scalars
		noise := o.sample(here, purposeScouting, i)
		noise.SquaredNorms(&norms)
		for r, square := range norms {
			variances[r] += square / float64(samples)
			norms[r] = math.Sqrt(square)
			if square > 0 {
				steps[r] = lengths[r] / norms[r]
			}
		}
		beside[0].X.AddScaled(here[0].X, &steps, noise)
		change := o.sample(beside, purposeScouting, i)
		change.Sub(change, noise)
		slopes.AddScaled(slopes, &norms, change)
	}
	return variances, slopes
}
