package landscape

import (
	"math"
	"testing"

	"driftscope/core"
	"driftscope/internal/render/plot"
)

func TestTheEdgeEnclosesTheSet(t *testing.T) {
	slope := core.Func{Value: func(x []float64) float64 { return x[0] }, Gradient: func(dst, _ []float64) { clear(dst); dst[0] = 1 }}
	for _, c := range []struct {
		set          core.Set
		start        []float64
		area, length float64
	}{
		{core.Box{Low: -1, High: 2}, []float64{0, 0}, 9, 12},
		{core.Box{Low: -1, High: 2}, []float64{2, 1, -1, 0}, 9, 12},
		{core.Ball{Radius: 5}, []float64{1, 2, 4}, 9 * math.Pi, 6 * math.Pi}, // the plane is 4 from the centre
		{core.Simplex{}, []float64{0.5, 0.5}, 0, 2 * math.Sqrt2},
		{core.Simplex{}, []float64{0.2, 0.3, 0.5}, math.Sqrt(3) / 2, 3 * math.Sqrt2},
	} {
		problem := &core.Problem{Objective: slope, Start: c.start, Constraint: &core.Constraint{Set: c.set}}
		edge := edgeOf(problem, PlaneOf(problem), plot.Region{Low: [2]float64{-3, -3}, High: [2]float64{3, 3}})
		var area, length float64
		for i := 1; i < len(edge); i++ {
			from, to := edge[i-1], edge[i]
			area += (from.X*to.Y - to.X*from.Y) / 2
			length += math.Hypot(to.X-from.X, to.Y-from.Y)
		}
		if math.Abs(area-c.area) > 0.01 || math.Abs(length-c.length) > 0.01 {
			t.Errorf("%#v from %v: the area is %v and the edge %v long, want %v and %v", c.set, c.start, area, length, c.area, c.length)
		}
	}
}
