package core

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// Stage holds the settings in force from one change to the next, with their schedules evaluated.
type Stage struct {
	At    int
	Noise Noise
	Model NoiseModel
	Lanes []*Course // a lane that the change did not touch keeps the previous stage's pointer
	// DrawnStarts says that the trials' starts are left to chance.
	DrawnStarts bool

	loudest   float64   // the largest finite G so far
	constants Constants // the problem's, kept because they cost an evaluation of it
}

// Course is a lane with its defaults filled in and its schedule evaluated.
type Course struct {
	Lane
	Conditions Conditions
	// Rates include the lane's scales. Their At is nil when the method has a Tuner.
	Rates Rates
	// FirstBatch is the size of the batch for v_0: the larger of the lane's and the schedule's, as it is billed.
	FirstBatch float64

	// BoundAt is the lane's own Bound at k, or nil if it has none.
	BoundAt func(k int) float64

	batchOf   func(k int) float64 // nil unless the batch changes with k
	methodOf  func(k int) Method  // likewise
	firstSize float64             // as it is asked for
	end       int                 // the iteration at which the lane stops at the latest
	from      int                 // the iteration of the change that set it
	spent     float64             // the calls to expect up to there
	steady    bool                // its method, step and mix are the same at every k
	onePoint  bool                // nothing reads x_k once it has moved
	changed   bool                // a change has set it
}

// Stages checks the plan and returns the settings at the start, then those after each change.
// A lane or a noise that does not fit gives a [*SettingError].
func (p *Plan) Stages() ([]*Stage, error) { return p.StagesAfter(nil) }

// StagesAfter is Stages where the first of them are known, from a plan that begins as this one does.
func (p *Plan) StagesAfter(known []*Stage) ([]*Stage, error) {
	if err := p.check(); err != nil {
		return nil, err
	}
	start := Change{Noise: p.Noise, Lanes: map[int]Lane{}}
	for i, lane := range p.Lanes {
		start.Lanes[i] = lane
	}
	last, err := p.lastOf(known)
	if err != nil {
		return nil, err
	}
	stages := slices.Clip(known)
	for i := len(known); i <= len(p.Changes); i++ {
		change := start
		if i > 0 {
			change = p.Changes[i-1]
		}
		if change.At > p.Iterations {
			break
		}
		next, fault := p.after(last, change)
		if fault != nil {
			fault.Change = i - 1
			return nil, fault
		}
		stages, last = append(stages, next), next
	}
	return stages, nil
}

// lastOf is the last known stage or, with none, the blank one that the start is applied to.
func (p *Plan) lastOf(known []*Stage) (*Stage, error) {
	if len(known) > 0 {
		return known[len(known)-1], nil
	}
	constants, err := p.Problem.allConstants()
	return &Stage{Lanes: make([]*Course, len(p.Lanes)), constants: constants}, err
}

// after applies one change to a stage.
func (p *Plan) after(last *Stage, change Change) (*Stage, *SettingError) {
	constants := last.constants
	next := &Stage{At: change.At, Noise: last.Noise, Model: last.Model, Lanes: slices.Clone(last.Lanes), loudest: last.loudest, constants: constants}
	next.DrawnStarts = p.Problem.Starts != nil
	if change.Noise != nil {
		model, err := change.Noise.Model(p.Problem)
		if err != nil {
			return nil, &SettingError{Lane: -1, Err: err}
		}
		if !model.MeanSquare.Known && constants.L.Known && finite(model.B) && !model.Declared {
			model.MeanSquare = constants.L
			model.MeanSquare.Value = math.Hypot(constants.L.Value, model.B)
		}
		model.MaxBatch = cmp.Or(model.MaxBatch, MaxSummedBatch)
		model.Rows = float64(p.Problem.Rows())
		next.Noise, next.Model = change.Noise, model
		if finite(model.G) {
			next.loudest = max(next.loudest, model.G)
		}
	}
	for i, old := range last.Lanes {
		lane, changed := change.Lanes[i]
		if !changed && change.Noise == nil {
			continue
		}
		if !changed {
			lane = old.Lane
		}
		conditions := Conditions{N: p.Iterations, Constants: constants, Noise: next.Model, Constraint: p.Problem.Constraint}
		conditions.OwnStarts = p.Problem.Starts != nil && p.Trials > 1
		if old != nil {
			conditions.N, conditions.End = old.Conditions.N, old.Conditions.End
		}
		course, err := newCourse(lane, conditions)
		switch {
		case err != nil:
		case old != nil:
			course, err = course.following(old, change.At, p)
		case p.Budget > 0:
			course, err = course.within(p.Budget)
		}
		if err != nil {
			return nil, &SettingError{Lane: i, Err: err}
		}
		next.Lanes[i] = course
	}
	return next, nil
}

func newCourse(lane Lane, conditions Conditions) (*Course, error) {
	if err := lane.check(); err != nil {
		return nil, err
	}
	lane.StepScale, lane.MixScale, lane.Batch = cmp.Or(lane.StepScale, 1), cmp.Or(lane.MixScale, 1), cmp.Or(lane.Batch, 1)
	lane.Periodic = lane.Periodic || conditions.Noise.Ordered
	c := &Course{Lane: lane, Conditions: conditions, end: conditions.N}
	if err := c.vary(); err != nil {
		return nil, err
	}
	lane = c.Lane
	if !lane.Method.Serves(conditions.Constraint) {
		return nil, fmt.Errorf("the move of %s has no prox for the problem's constraint", lane.Method.Name)
	}
	refresh := lane.Method.Estimator.Traits().FirstBatch
	for _, size := range []float64{lane.Batch, refresh, lane.FirstBatch} {
		switch {
		case conditions.Noise.drawable(size):
		case size == FullBatch:
			return nil, errors.New("a full batch needs a problem that has rows")
		default:
			return nil, fmt.Errorf("a batch of %g is past this noise's limit of %g", size, conditions.Noise.MaxBatch)
		}
	}
	if why := conditions.Noise.unbounded(); why != "" && lane.TargetVariance > 0 {
		return nil, fmt.Errorf("a dynamic batch is sized by the noise's B and G, but %s; give the lane a fixed batch", why)
	}
	if lane.Method.Tuner == nil {
		rates, err := lane.Schedule.Rates(conditions)
		if err != nil {
			return nil, err
		}
		c.Rates = rates.scaled(lane.StepScale, lane.MixScale)
	}
	c.Rates.FirstBatch, c.Rates.Shift = cmp.Or(c.Rates.FirstBatch, 1), cmp.Or(c.Rates.Shift, 1)
	c.onePoint = lane.Method.Estimator.Traits().OnePoint
	c.steady = c.Rates.Steady && c.methodOf == nil
	c.firstSize = max(c.sizeAt(0, 0, refresh), cmp.Or(lane.FirstBatch, c.Rates.FirstBatch))
	c.FirstBatch = conditions.Noise.Billed(c.firstSize)
	c.spent = c.FirstBatch
	if lane.Bound == nil {
		return c, nil
	}
	bound, err := lane.Bound.Along(c)
	c.BoundAt = bound
	return c, err
}

// RatesAt gives the step and the mix of update k, which may lie past N. The method must have no Tuner.
func (c *Course) RatesAt(k int) (step, mix float64) { return c.Rates.At(min(k, c.Conditions.N)) }

func (r Rates) scaled(stepScale, mixScale float64) Rates {
	at := r.At
	r.At = func(k int) (float64, float64) {
		step, mix := at(k)
		return step * stepScale, min(1, mix*mixScale)
	}
	return r
}

// sizeAt is the size of a batch drawn at iteration k and this drift. A positive refresh replaces a fixed size,
// and is the floor of a dynamic one.
func (c *Course) sizeAt(k int, drift, refresh float64) float64 {
	if c.TargetVariance > 0 {
		return max(1, refresh, Ceil(c.Conditions.Noise.Variance(drift)/c.TargetVariance))
	}
	if refresh > 0 {
		return refresh
	}
	return c.BatchAt(k)
}
