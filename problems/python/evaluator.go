package python

import (
	"context"
	"errors"
	"math"
	"slices"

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
	x, gradient *core.Block // gradient may be nil
	replica     int
	rows        []int32 // nil for the whole objective
}

// An evaluator sends all the points of a block in one request.
type evaluator struct {
	model       *Model
	interrupted func() bool
	points      []point
	err         error
}

func (e *evaluator) Err() error                           { return e.err }
func (e *evaluator) SetInterrupt(interrupted func() bool) { e.interrupted = interrupted }

func (e *evaluator) Values(dst *core.Scalars, x *core.Block) { e.ValuesAndGradients(dst, nil, x) }
func (e *evaluator) Gradients(dst, x *core.Block)            { e.ValuesAndGradients(nil, dst, x) }

func (e *evaluator) ValuesAndGradients(values *core.Scalars, gradients, x *core.Block) {
	// Reports and every change of a run ask for the start, and must not wait behind a slow call.
	if e.points, e.err = e.points[:0], nil; slices.Equal(x.Data, e.model.Start) {
		if values != nil {
			values[0] = e.model.atStart[0]
		}
		if gradients != nil {
			copy(gradients.Data, e.model.atStart[1:])
		}
		return
	}
	for r := range x.Width {
		e.points = append(e.points, point{x: x, gradient: gradients, replica: r})
	}
	e.evaluate(values, e.interrupted)
}

func (e *evaluator) RowGradients(b *core.RowBatch, queries []core.Query) {
	e.points, e.err = e.points[:0], nil
	for _, q := range queries {
		for r, rows := range b.Rows[:q.X.Width] {
			if len(rows) > 0 {
				e.points = append(e.points, point{q.X, q.Mean, r, rows})
			}
		}
	}
	if len(e.points) > 0 {
		e.evaluate(nil, b.Interrupted)
	}
}

// evaluate fills in the points' gradients, and values unless that is nil.
func (e *evaluator) evaluate(values *core.Scalars, interrupted func() bool) {
	c, n, dim := calls.Get().(*call), len(e.points), len(e.model.Start)
	e.encode(c)
	if e.err = e.model.pool.do(c, interrupted); e.err != nil {
		if !errors.Is(e.err, context.Canceled) {
			e.model.failed.Store(true)
		}
		e.err = e.model.named(e.err)
		return
	}
	for i, p := range e.points {
		if values != nil {
			values[p.replica] = c.reply[i]
		}
		if p.gradient != nil {
			p.gradient.SetColumn(p.replica, c.reply[n+i*dim:])
		}
	}
	calls.Put(c)
}

func (e *evaluator) encode(c *call) {
	var wantsGradients int64
	if e.points[0].gradient != nil {
		wantsGradients = 1
	}
	c.request = append(c.request[:0], wantsGradients, int64(len(e.points)))
	for _, p := range e.points {
		c.request = append(c.request, int64(len(p.rows)))
	}
	for _, p := range e.points {
		for j := p.replica; j < len(p.x.Data); j += p.x.Width {
			c.request = append(c.request, int64(math.Float64bits(p.x.Data[j])))
		}
	}
	for _, p := range e.points {
		for _, row := range p.rows {
			c.request = append(c.request, int64(row))
		}
	}
}
