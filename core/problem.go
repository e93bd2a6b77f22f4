package core

import (
	"cmp"
	"context"
	"math"
)

// Objective is a differentiable function. It is shared by goroutines, so whatever changes during
// an evaluation belongs to an Evaluator. One that holds a process or a file also has the method
// Close() error, which [Problem.Close] calls. It may be a [FiniteSum].
type Objective interface {
	// Evaluator returns an evaluator for blocks of this width, for use by one goroutine.
	Evaluator(dim, width int) Evaluator
}

// Evaluator computes an objective for all replicas of a block, without allocating. A replica's
// result must not depend on its neighbours, which may hold NaN. It may also be a [JointEvaluator],
// [Fallible] or [Interruptible].
type Evaluator interface {
	Values(dst *Scalars, x *Block)
	Gradients(dst, x *Block)
}

// JointEvaluator is an Evaluator to which f comes cheaply with the gradient. A run then loses a
// trial at the first iterate outside f's domain; otherwise it can tell only at the last.
type JointEvaluator interface {
	ValuesAndGradients(values *Scalars, gradients, x *Block)
}

// Fallible is an [Evaluator], a [RowEvaluator] or a [Sampler] that can fail. A failure ends
// [Run.Advance] with that error. A point outside f's domain is no failure: f is NaN there.
type Fallible interface {
	// Err is the failure of the latest call, whose result is then discarded, or nil.
	Err() error
}

// Interruptible is an [Evaluator] whose calls can take more than a few milliseconds.
type Interruptible interface {
	// SetInterrupt hands it a function to poll as a sampler polls [Batch.Interrupted]: on the
	// goroutine of the call, every millisecond or so. Not every caller sets one.
	SetInterrupt(interrupted func() bool)
}

// Problem is an objective with a starting point and what is known about it. Runs only read it.
type Problem struct {
	Objective Objective
	Start     []float64 // x_0
	Starts    Starts    // unless nil, it gives each trial after the first an x_0 of its own
	Minimizer []float64 // x*, or nil when unknown
	Rotation  *Matrix   // the Q of an objective written in z = Qx, or nil
	Constants Constants
	// Constraint, unless nil, adds a penalty to f and keeps x in a set. Start must lie in that set.
	Constraint *Constraint
	// Serial says that a call depends on those before it, so that a run must keep to one worker.
	Serial bool
}

// Dim is the number of coordinates.
func (p *Problem) Dim() int { return len(p.Start) }

// Evaluate returns f(x) and ∇f(x), or the objective's failure, or the error of ctx. It allocates;
// use [Problem.Evaluator] for many points.
func (p *Problem) Evaluate(ctx context.Context, x []float64) (value float64, gradient []float64, err error) {
	var values Scalars
	result := NewBlock(len(x), 1)
	err = p.Evaluator(1, func() bool { return ctx.Err() != nil }).ValuesAndGradients(&values, result, blockOf(x, 1))
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return math.NaN(), nil, err
	}
	return values[0], result.Data, nil
}

// Close releases what the objective holds, if anything. Runs never call it: whoever made the
// problem does, once no run needs it.
func (p *Problem) Close() error {
	if closer, ok := p.Objective.(interface{ Close() error }); ok {
		return closer.Close()
	}
	return nil
}

func blockOf(x []float64, width int) *Block {
	b := NewBlock(len(x), width)
	b.Broadcast(x)
	return b
}
