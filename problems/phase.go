package problems

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/vec"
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

// Rows implements [core.FiniteSum].
func (p phaseRetrieval) Rows() int { return p.data.Rows() }

// RowNoise implements [core.FiniteSum]. G² is the variance at the start. It grows like ‖x‖⁶, which
// no B covers.
func (p phaseRetrieval) RowNoise(start []float64) core.NoiseModel {
	term, mean, second, n := make([]float64, len(start)), make([]float64, len(start)), 0.0, float64(p.Rows())
	for row := range p.Rows() {
		p.data.RowGradient(term, start, row)
		floats.AddScaled(mean, 1/n, term)
		second += floats.Dot(term, term) / n
	}
	return core.NoiseModel{B: math.Inf(1), G: math.Sqrt(max(0, second-floats.Dot(mean, mean)))}
}

// RowEvaluator implements [core.FiniteSum].
func (p phaseRetrieval) RowEvaluator(dim, _ int) core.RowEvaluator {
	return &phaseRows{data: p.data, x: make([]float64, dim), term: make([]float64, dim), sum: make([]float64, dim)}
}

type phaseRows struct {
	data         *vec.Quadratics
	x, term, sum []float64
	work         int // entries read since the last poll
}

// RowLosses implements [core.RowLossEvaluator].
func (e *phaseRows) RowLosses(dst *core.Scalars, b *core.RowBatch, x *core.Block) {
	for r, rows := range b.Rows[:x.Width] {
		x.Column(e.x, r)
		sum := 0.0
		for _, row := range rows {
			sum += e.data.RowLoss(e.term, e.x, int(row))
			if e.interrupted(b) {
				return
			}
		}
		dst[r] = sum / float64(max(1, len(rows)))
	}
}

// interrupted counts the work on one row, and polls now and then.
func (e *phaseRows) interrupted(b *core.RowBatch) bool {
	const pollWork = 1 << 16
	e.work += len(e.x)
	if e.work <= pollWork {
		return false
	}
	e.work = 0
	return b.Interrupted()
}

func (e *phaseRows) RowGradients(b *core.RowBatch, queries []core.Query) {
	for _, q := range queries {
		for r, rows := range b.Rows[:q.X.Width] {
			q.X.Column(e.x, r)
			clear(e.sum)
			for _, row := range rows {
				e.data.RowGradient(e.term, e.x, int(row))
				floats.Add(e.sum, e.term)
				if e.interrupted(b) {
					return
				}
			}
			floats.Scale(1/float64(max(1, len(rows))), e.sum)
			q.Mean.SetColumn(r, e.sum)
		}
	}
}
