package data

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/formula"
)

// Loss is the cost of predicting z = aᵀx where the target is y.
type Loss int

// The losses.
const (
	LeastSquares Loss = iota // ½(z − y)²
	Logistic                 // log(1 + e^(−yz)), with the two labels mapped to y = ±1
	Typed                    // Options.Formula, of which no constant is known
)

var lossFormulas = map[Loss]string{LeastSquares: "(z - y)^2/2", Logistic: "softplus(-y*z)"}

func (l Loss) curvature(t float64) float64 {
	if l == LeastSquares {
		return 1
	}
	e := math.Exp(-math.Abs(t))
	return e / ((1 + e) * (1 + e))
}

// maxCurvature is 1 for least squares and ¼ for logistic.
func (l Loss) maxCurvature() float64 { return l.curvature(0) }

// objective is mean loss(aᵀx, y) + ½ l2 ‖x‖². Any extra unknowns follow x.
type objective struct {
	a        *matrix
	y        []float64
	loss     Loss
	compiled *formula.Loss
	extra    int
	l2       float64
}

// asBlock shares the memory of x.
func asBlock(x []float64) *core.Block { return &core.Block{Dim: len(x), Width: 1, Data: x} }

func (o *objective) value(x []float64) float64 {
	var values core.Scalars
	o.evaluator(1).Values(&values, asBlock(x))
	return values[0]
}

func (o *objective) gradient(dst, x []float64) { o.evaluator(1).Gradients(asBlock(dst), asBlock(x)) }

// residualVariance is the variance of one row's gradient at x under least squares.
func (o *objective) residualVariance(x []float64) float64 {
	residuals, mean := make([]float64, len(o.y)), make([]float64, len(x))
	o.a.apply(residuals, x)
	floats.Sub(residuals, o.y)
	second := 0.0
	for r, normSq := range o.a.squaredNorms() {
		second += residuals[r] * residuals[r] * normSq
	}
	o.a.meanRow(mean, residuals)
	return max(0, second/float64(len(o.y))-floats.Dot(mean, mean))
}

// instance is the core.Objective of a model. It remembers the variance at the
// start, which the engine asks for at every change of settings.
type instance struct {
	model         *Model
	start         []float64
	startVariance float64
}

// Evaluator implements [core.Objective].
func (in *instance) Evaluator(_, width int) core.Evaluator {
	e := in.model.evaluator(width)
	if e.loss == Typed {
		return jointEvaluator{e}
	}
	return e
}
