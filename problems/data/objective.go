package data

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
)

// Loss is the cost of predicting t = aᵀx where the target is y.
type Loss int

// The losses.
const (
	LeastSquares Loss = iota // ½(t − y)²
	Logistic                 // log(1 + e^(−yt)), with the two labels mapped to y = ±1
)

func (l Loss) value(t, y float64) float64 {
	if l == LeastSquares {
		return (t - y) * (t - y) / 2
	}
	return max(-y*t, 0) + math.Log1p(math.Exp(-math.Abs(t)))
}

func (l Loss) slope(t, y float64) float64 {
	if l == LeastSquares {
		return t - y
	}
	return -y / (1 + math.Exp(y*t))
}

func (l Loss) curvature(t float64) float64 {
	if l == LeastSquares {
		return 1
	}
	e := math.Exp(-math.Abs(t))
	return e / ((1 + e) * (1 + e))
}

// maxCurvature is 1 for least squares and ¼ for logistic.
func (l Loss) maxCurvature() float64 { return l.curvature(0) }

// objective is mean loss(aᵀx, y) + ½ l2 ‖x‖².
type objective struct {
	a    *matrix
	y    []float64
	loss Loss
	l2   float64
}

func (o *objective) value(x []float64) float64 {
	offset, sum := floats.Dot(o.a.shift, x), 0.0
	for r, y := range o.y {
		sum += o.loss.value(o.a.dot(r, x)-offset, y)
	}
	return sum/float64(len(o.y)) + o.l2/2*floats.Dot(x, x)
}

func (o *objective) gradient(dst, x []float64) {
	clear(dst)
	offset, total := floats.Dot(o.a.shift, x), 0.0
	for r := range o.y {
		total += o.addRowGradient(dst, x, offset, r)
	}
	o.finishGradient(dst, x, total, float64(len(o.y)))
}

// addRowGradient adds the sparse part of one row's gradient to dst, and returns
// the slope of its loss. The offset is shiftᵀx.
func (o *objective) addRowGradient(dst, x []float64, offset float64, r int) float64 {
	slope := o.loss.slope(o.a.dot(r, x)-offset, o.y[r])
	o.a.addRow(dst, slope, r)
	return slope
}

// finishGradient turns the sum of n rows' sparse parts, whose slopes add up to
// total, into their mean gradient.
func (o *objective) finishGradient(sum, x []float64, total, n float64) {
	for j, shift := range o.a.shift {
		sum[j] = (sum[j]-total*shift)/n + o.l2*x[j]
	}
}

// variance is that of one row's gradient at x.
func (o *objective) variance(x []float64) float64 {
	slopes, mean := make([]float64, len(o.y)), make([]float64, len(x))
	o.a.apply(slopes, x)
	second := 0.0
	for r, normSq := range o.a.squaredNorms() {
		slopes[r] = o.loss.slope(slopes[r], o.y[r])
		second += slopes[r] * slopes[r] * normSq
	}
	o.a.meanRow(mean, slopes)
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
func (in *instance) Evaluator(dim, width int) core.Evaluator {
	o := &in.model.objective
	single := core.Func{Value: o.value, Gradient: o.gradient}.Evaluator(dim, width)
	if width < 3 {
		return single
	}
	return &blockEvaluator{
		Evaluator: single, o: o,
		x: make([]core.Scalars, dim), sum: make([]core.Scalars, dim),
		point: make([]float64, dim), gradient: make([]float64, dim),
	}
}

// blockEvaluator serves all replicas in one pass over the data, with the same
// bits as a pass for each.
type blockEvaluator struct {
	core.Evaluator
	o               *objective
	x, sum          []core.Scalars
	point, gradient []float64
}

// Gradients implements [core.Evaluator].
func (e *blockEvaluator) Gradients(dst, x *core.Block) {
	o, width := e.o, x.Width
	var offset, total core.Scalars
	for r := range width {
		x.Column(e.point, r)
		offset[r] = floats.Dot(o.a.shift, e.point)
	}
	for j := range e.x {
		copy(e.x[j][:], x.Data[j*width:][:width])
	}
	clear(e.sum)
	for row, y := range o.y {
		columns, values := o.a.row(row)
		t := dotEach(columns, values, e.x)
		for r := range width {
			t[r] = o.loss.slope(t[r]-offset[r], y)
			total[r] += t[r]
		}
		addEach(columns, values, e.sum, &t)
	}
	for r := range width {
		x.Column(e.point, r)
		for j := range e.sum {
			e.gradient[j] = e.sum[j][r]
		}
		o.finishGradient(e.gradient, e.point, total[r], float64(len(o.y)))
		dst.SetColumn(r, e.gradient)
	}
}

func dotEach(columns []int32, values []float64, x []core.Scalars) core.Scalars {
	var t0, t1, t2, t3, t4, t5, t6, t7 float64 // an array would not stay in registers
	for k, v := range values[:len(columns)] {
		p := &x[columns[k]]
		t0, t1, t2, t3 = t0+float64(v*p[0]), t1+float64(v*p[1]), t2+float64(v*p[2]), t3+float64(v*p[3])
		t4, t5, t6, t7 = t4+float64(v*p[4]), t5+float64(v*p[5]), t6+float64(v*p[6]), t7+float64(v*p[7])
	}
	return core.Scalars{t0, t1, t2, t3, t4, t5, t6, t7}
}

func addEach(columns []int32, values []float64, sum []core.Scalars, w *core.Scalars) {
	for k, v := range values[:len(columns)] {
		p := &sum[columns[k]]
		p[0], p[1], p[2], p[3] = p[0]+float64(v*w[0]), p[1]+float64(v*w[1]), p[2]+float64(v*w[2]), p[3]+float64(v*w[3])
		p[4], p[5], p[6], p[7] = p[4]+float64(v*w[4]), p[5]+float64(v*w[5]), p[6]+float64(v*w[6]), p[7]+float64(v*w[7])
	}
}
