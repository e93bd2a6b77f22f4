package diagnose

import (
	"cmp"
	"math"
	"slices"

	"driftscope/internal/study/judge"
)

// An Estimate is a measured number with its interval.
type Estimate judge.Estimate

func around(value, margin float64) Estimate { return Estimate(judge.Around(value, margin)) }

// through applies a function that never falls.
func (e Estimate) through(f func(float64) float64) Estimate {
	return Estimate{f(e.Value), f(e.Low), f(e.High)}
}

// root takes what is below zero for zero.
func (e Estimate) root() Estimate {
	return e.through(func(v float64) float64 { return math.Sqrt(max(0, v)) })
}

func meanOf(values []float64) Estimate { return Estimate(judge.MeanOf(values)) }

func meanOver(n int, value func(i int) float64) Estimate {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return meanOf(values)
}

// ranked orders probes from the one with the most of something.
func ranked(probes []Probe, of func(Probe) float64) []Probe {
	return slices.SortedStableFunc(slices.Values(probes), func(a, b Probe) int { return cmp.Compare(of(b), of(a)) })
}

// missed is how far a point that no probe found may lie above the highest: as far as that lies
// above the next few.
func missed(probes []Probe, of func(Probe) float64) float64 {
	const few = 6
	probes = ranked(probes, of)
	return of(probes[0]) - of(probes[few])
}

func worst(probes []Probe, of func(Probe) float64) Probe { return ranked(probes, of)[0] }

func highest(probes []Probe, of func(Probe) float64) float64 { return of(worst(probes, of)) }

func farthest(probes []Probe) float64 { return math.Sqrt(highest(probes, driftOf)) }
