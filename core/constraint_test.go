package core_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/seeded"
)

// No other point of the set does better than the prox at its own objective, in a block of any width.
func TestTheProxIsLeast(t *testing.T) {
	sets := []core.Set{nil, core.Box{Low: -0.5, High: 2}, core.Box{Low: 0.25, High: math.Inf(1)}, core.Ball{Radius: 1.5}, core.Simplex{}}
	seeded.Check(t, func(t *rapid.T) {
		c := core.Constraint{L1: rapid.Float64Range(0, 1).Draw(t, "l1"), Set: rapid.SampledFrom(sets).Draw(t, "set")}
		point := rapid.SliceOfN(rapid.Float64Range(-3, 3), 5, 5)
		z, length := point.Draw(t, "z"), rapid.Float64Range(0.1, 2).Draw(t, "length")
		prox := func(c core.Constraint, z []float64, width int) []float64 {
			x, lengths, last := core.NewBlock(len(z), width), core.Scalars{}, make([]float64, len(z))
			x.SetColumn(width-1, z)
			lengths[width-1] = length
			c.Prox(x, &lengths, core.NewBlock(len(z), width))
			x.Column(last, width-1)
			return last
		}
		objective := func(y []float64) float64 {
			return c.L1*floats.Norm(y, 1) + math.Pow(floats.Distance(y, z, 2), 2)/(2*length)
		}
		got, onlySet := prox(c, z, 1), core.Constraint{Set: c.Set}
		if wide := prox(c, z, rapid.IntRange(2, 8).Draw(t, "width")); !slices.Equal(got, wide) {
			t.Fatalf("alone %v, in a block %v", got, wide)
		}
		if !floats.EqualApprox(prox(onlySet, got, 1), got, 1e-12) || c.Set == (core.Simplex{}) && math.Abs(floats.Norm(got, 1)-1) > 1e-12 {
			t.Fatalf("%v is outside the set", got)
		}
		for range 10 {
			other := prox(onlySet, floats.AddScaledTo(make([]float64, len(z)), got, 0.01, point.Draw(t, "nudge")), 1)
			if objective(other) < objective(got)-1e-12 {
				t.Fatalf("%v does better than %v", other, got)
			}
		}
	})
}
