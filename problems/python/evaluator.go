package python

import (
	"math"
	"slices"
	"sync"

	"driftscope/core"
)

var (
	_ core.FiniteSum      = (*Model)(nil)
	_ core.JointEvaluator = (*evaluator)(nil)
	_ core.Fallible       = (*evaluator)(nil)
	_ core.Interruptible  = (*evaluator)(nil)
)

// Rows implements [core.FiniteSum].
func (m *Model) Rows() int { return m.RowCount }

// RowNoise implements [core.FiniteSum]: nothing is known.
func (*Model) RowNoise([]float64) core.NoiseModel {
	return core.NoiseModel{B: math.NaN(), G: math.NaN()}
}

// Evaluator implements [core.Objective].
func (m *Model) Evaluator(_, _ int) core.Evaluator { return m.evaluator() }

// RowEvaluator implements [core.FiniteSum].
func (m *Model) RowEvaluator(_, _ int) core.RowEvaluator { return m.evaluator() }

func (m *Model) evaluator() *evaluator {
	return &evaluator{model: m, interrupted: func() bool { return false }}
}

// A point is one column of a request.
type point struct {
	x, gradient *core.Block   // gradient may be nil
	value       *core.Scalars // may be nil
	replica     int
	rows        []int32 // nil for all of them
}

// An evaluator sends all the points of a block in one request.
type evaluator struct {
	model       *Model
	interrupted func() bool
	points      []point
	seeds       []uint64 // one for each point of a sample, and none for the full objective
	err         error
}

func (e *evaluator) Err() error                           { return e.err }
func (e *evaluator) SetInterrupt(interrupted func() bool) { e.interrupted = interrupted }

func (e *evaluator) Values(dst *core.Scalars, x *core.Block) { e.ValuesAndGradients(dst, nil, x) }
func (e *evaluator) Gradients(dst, x *core.Block)            { e.ValuesAndGradients(nil, dst, x) }

func (e *evaluator) ValuesAndGradients(values *core.Scalars, gradients, x *core.Block) {
	e.reset()
	// Reports and every change of a run ask for the start, and must not wait behind a slow call.
	if e.model.isStart(x) {
		if values != nil {
			*values = core.Splat(e.model.startValue)
		}
		if gradients != nil {
			gradients.Broadcast(e.model.startGradient)
		}
		return
	}
	for r := range x.Width {
		e.points = append(e.points, point{x: x, gradient: gradients, value: values, replica: r})
	}
	e.evaluate(e.interrupted)
}

func (m *Model) isStart(x *core.Block) bool {
	for i, v := range x.Data {
		if v != m.Start[i/x.Width] {
			return false
		}
	}
	return true
}

func (e *evaluator) RowGradients(b *core.RowBatch, queries []core.Query) {
	e.reset()
	for _, q := range queries {
		e.addBatches(b, point{x: q.X, gradient: q.Mean})
	}
	e.evaluate(b.Interrupted)
}

// RowLosses writes to dst the mean loss of each replica's rows at x.
func (e *evaluator) RowLosses(dst *core.Scalars, b *core.RowBatch, x *core.Block) {
	e.reset()
	e.addBatches(b, point{x: x, value: dst})
	e.evaluate(b.Interrupted)
}

// addBatches adds a point like p for each replica that has rows.
func (e *evaluator) addBatches(b *core.RowBatch, p point) {
	for p.replica, p.rows = range b.Rows[:p.x.Width] {
		if len(p.rows) > 0 {
			e.points, e.seeds = append(e.points, p), append(e.seeds, uint64(b.Seeds[p.replica]))
		}
	}
}

func (e *evaluator) reset() { e.points, e.seeds, e.err = e.points[:0], e.seeds[:0], nil }

type evaluateRequest struct {
	Do       string   `json:"do"`
	Sizes    []int    `json:"sizes"`
	Seeds    []uint64 `json:"seeds"`
	Gradient bool     `json:"gradient"`
}

// evaluations lends the buffers, since a run has far more evaluators than calls under way.
var evaluations = sync.Pool{New: func() any { return newCall(nil, nil, nil) }}

// evaluate fills in the points' values and gradients.
func (e *evaluator) evaluate(interrupted func() bool) {
	if len(e.points) == 0 {
		return
	}
	c := evaluations.Get().(*call)
	request := evaluateRequest{Do: "evaluate", Seeds: slices.Clone(e.seeds), Gradient: e.points[0].gradient != nil}
	xs, rows := c.parts[0][:0], c.parts[1][:0]
	for _, p := range e.points {
		xs, rows = e.model.appendColumn(xs, p.x, p.replica), append(rows, bytesOf(p.rows)...)
		request.Sizes = append(request.Sizes, len(p.rows))
	}
	c.header, c.parts[0], c.parts[1] = request, xs, rows
	if e.err = e.model.do(c, interrupted); e.err != nil {
		return
	}
	for i, p := range e.points {
		if p.value != nil {
			p.value[p.replica] = numbersOf[float64](c.reply[0])[i]
		}
		if p.gradient != nil {
			e.model.setColumn(p.gradient, p.replica, c.reply[1], i)
		}
	}
	evaluations.Put(c)
}
