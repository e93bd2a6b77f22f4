package problems

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/internal/vec"
)

// PhaseRetrieval is (1/2m) Σ (y_r − (a_rᵀx)²)² over m measurements, with a ~ N(0, 0.1²), a target
// ~ N(0, 1) and y = (aᵀ target)². It is α-symmetric smooth with α = ⅔; L₀ and L₁ are unknown. The
// target and its negative both minimize it, and the Minimizer is the one nearer to the start.
func PhaseRetrieval(o Options, measurements int) (*core.Problem, error) {
	start, err := o.StartingPoint()
	if err != nil {
		return nil, err
	}
	if measurements < 1 {
		return nil, fmt.Errorf("measurements must be at least 1, not %d", measurements)
	}
	a, target := o.normals(drawMeasurements, measurements*o.Dim), o.normals(drawTarget, o.Dim)
	floats.Scale(0.1, a)
	y := make([]float64, measurements)
	for r := range y {
		var projection float64
		for j, entry := range a[r*o.Dim:][:o.Dim] {
			projection = math.FMA(entry, target[j], projection)
		}
		y[r] = projection * projection
	}
	if floats.Dot(start, target) < 0 {
		floats.Scale(-1, target)
	}
	if measurements < 2*o.Dim-1 { // too few to single the target out (Balan et al. 2006)
		target = nil
	}
	return &core.Problem{
		Objective: phaseRetrieval{vec.NewQuadratics(measurements, o.Dim, a, y)},
		Start:     start,
		Minimizer: target,
		Constants: core.Constants{
			FStar: core.Known(0), Alpha: core.Known(2. / 3), Mu: core.Known(0), Lambda: core.Known(0),
			Convex: core.Is(false), Smooth: core.Is(false),
		},
	}, nil
}

type phaseRetrieval struct{ data *vec.Quadratics }

func (p phaseRetrieval) Evaluator(_, width int) core.Evaluator { return p.data.Evaluator(width) }
