package core

import (
	"errors"
	"fmt"
	"math"
)

// The limits of a plan.
const (
	MaxIterations = 1_000_000_000
	MaxTrials     = 4096
	MaxLanes      = 8  // of a scenario
	MaxCells      = 64 // the lanes of a plan, which a study fills with its cells
	MaxDivergeAt  = 1e100
)

// Plan is everything that decides the result of a run.
type Plan struct {
	Problem    *Problem
	Noise      Noise
	Lanes      []Lane
	Iterations int
	Trials     int // 0 means 1
	Seed       uint64
	Changes    []Change // in order of At; those past the end are ignored

	// Budget, when positive, limits each replica's oracle calls. A lane's N is the updates that
	// fit. Where their cost varies that is an estimate, and a replica ends before the first update
	// that it cannot pay for.
	Budget float64
	// Stride, when above 1, measures the true gradient only at every Stride-th iteration and at
	// the last. It spares a standalone noise the full gradient; means of gradient norms then
	// interpolate between those points.
	Stride int
	// AdaptiveStride makes Stride the widest spacing: early on points are at most k/16 apart, and
	// every lane has a hundred of them, or all that it visits.
	AdaptiveStride bool
	// DivergeAt is the gradient norm or drift past which a trial is lost. With 0 it is MaxDivergeAt,
	// and a trial is also lost if it ends with a gradient norm over a million times the largest of
	// its start's, G and 1.
	DivergeAt float64
	// Metrics are those to measure; nil means [BuiltIn].
	Metrics Metrics

	workload                        // which a run sets
	oneWay   bool                   // the run is never restored
	starts   [len(Scalars{})]*Block // by width
}

func (p *Plan) limit() float64 {
	if p.DivergeAt == 0 {
		return MaxDivergeAt
	}
	return p.DivergeAt
}

// Lane is one optimizer in the race.
type Lane struct {
	Method   Method
	Schedule Schedule // ignored when the method has a Tuner

	StepScale, MixScale float64 // multiply the step and the mix; 0 means 1; the mix is capped at 1
	Batch               float64 // samples in a batch, or [FullBatch]; 0 means 1
	// FirstBatch, when positive, replaces the schedule's least size of the batch for v_0.
	FirstBatch float64
	// Batches and FirstBatches, unless nil, give the two by a formula. Batch k forms v_k.
	Batches, FirstBatches Varying[float64]
	// TargetVariance, when positive, makes the batch dynamic: ⌈variance(x)/TargetVariance⌉.
	TargetVariance float64
	// Carry keeps v when the lane changes to another estimator with memory. Otherwise v is drawn
	// afresh, as accurate as a first batch at the start, and billed.
	Carry bool
	// Bound, unless nil, is the user's own.
	Bound Bound
	// Periodic says that the lane does something in cycles, as SVRG does. Under a stride its means
	// then take scattered points, since even ones could all fall at one phase.
	Periodic bool
}

// Change replaces settings after v_At is formed and before update At. The point, the start, the
// iteration and the calls spent carry over.
type Change struct {
	At    int
	Noise Noise        // nil keeps the noise
	Lanes map[int]Lane // by index from 0; the other lanes stay as they are
}

// SettingError is a lane or a noise that does not suit the rest of the plan.
type SettingError struct {
	Change int // index into Plan.Changes, or -1 for the settings at the start
	Lane   int // index into Plan.Lanes, or -1 for the noise
	Err    error
}

func (e *SettingError) Error() string {
	where := "noise"
	if e.Lane >= 0 {
		where = fmt.Sprintf("lane %d", e.Lane+1)
	}
	if e.Change >= 0 {
		where += fmt.Sprintf(" after change %d", e.Change+1)
	}
	return where + ": " + e.Err.Error()
}

func (e *SettingError) Unwrap() error { return e.Err }

func (p *Plan) check() error {
	switch {
	case p.Problem == nil || p.Problem.Objective == nil || p.Problem.Dim() == 0:
		return errors.New("a plan needs a problem with an objective and a start")
	case p.Problem.Minimizer != nil && len(p.Problem.Minimizer) != p.Problem.Dim():
		return errors.New("the minimizer and the start differ in dimension")
	case p.Noise == nil:
		return errors.New("a plan needs a noise; noise.None gives exact gradients")
	case len(p.Lanes) < 1 || len(p.Lanes) > MaxCells:
		return fmt.Errorf("a plan needs 1 to %d lanes, not %d", MaxCells, len(p.Lanes))
	case p.Iterations < 1 || p.Iterations > MaxIterations:
		return fmt.Errorf("a plan needs 1 to %d iterations, not %d", MaxIterations, p.Iterations)
	case p.Trials < 0 || p.Trials > MaxTrials:
		return fmt.Errorf("a plan needs 1 to %d trials, not %d", MaxTrials, p.Trials)
	case !nonNegative(p.Budget):
		return fmt.Errorf("the budget must be a positive number, not %g", p.Budget)
	case !(p.DivergeAt >= 0 && p.DivergeAt <= MaxDivergeAt):
		return fmt.Errorf("the limit of divergence must be a positive number up to %g, not %g", MaxDivergeAt, p.DivergeAt)
	}
	at := 0
	for i, c := range p.Changes {
		if c.At < at {
			return fmt.Errorf("change %d is at %d, but changes must be in order, from 0", i+1, c.At)
		}
		at = c.At
		for lane := range c.Lanes {
			if lane < 0 || lane >= len(p.Lanes) {
				return fmt.Errorf("change %d names lane index %d of %d lanes", i+1, lane, len(p.Lanes))
			}
		}
	}
	return nil
}

func (l *Lane) check() error {
	switch {
	case l.Method.Estimator == nil || l.Method.Move == nil:
		return errors.New("a method needs an estimator and a move")
	case l.Schedule == nil && l.Method.Tuner == nil:
		return errors.New("the method needs a schedule")
	case !nonNegative(l.StepScale) || !nonNegative(l.MixScale) || !nonNegative(l.TargetVariance):
		return errors.New("the scales and the target variance must be finite and not negative")
	case !nonNegative(l.Batch) || l.Batch != math.Floor(l.Batch):
		return fmt.Errorf("the batch must be a whole number, not %g", l.Batch)
	case !nonNegative(l.FirstBatch) || l.FirstBatch != math.Floor(l.FirstBatch):
		return fmt.Errorf("the first batch must be a whole number, not %g", l.FirstBatch)
	}
	return nil
}

func nonNegative(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }
