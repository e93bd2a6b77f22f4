package core

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
)

// VariableCost is an [Estimator] whose updates differ in cost, and which knows their mean. Under a
// budget, its schedule then gets the N that the budget buys on average.
type VariableCost interface {
	// MeanCalls is the mean number of oracle calls in an update, for a lane whose batch costs
	// batch. billed gives the cost of a batch of any other size.
	MeanCalls(batch float64, billed func(size float64) float64) float64
}

// fixedCost reports whether every update of the lane costs the same.
func (c *Course) fixedCost() bool {
	return c.Method.Estimator.Traits().Calls > 0 && c.TargetVariance == 0 && c.batchOf == nil
}

// updateCost is the mean calls of an update: exact for a fixed cost, and otherwise those to expect
// at the minimizer, or at the start while its distance is unknown.
func (c *Course) updateCost() float64 {
	const mostSamples = 512
	samples := 1
	if c.batchOf != nil || c.methodOf != nil {
		samples = min(c.Conditions.N, mostSamples)
	}
	noise, distance, total := &c.Conditions.Noise, c.Conditions.R.Value, 0.0
	for i := range samples {
		k := int((float64(i) + 0.5) * float64(c.Conditions.N) / float64(samples))
		batch, estimator := noise.Billed(c.sizeAt(k+1, distance*distance, 0)), c.MethodAt(k).Estimator
		if variable, ok := estimator.(VariableCost); ok {
			total += variable.MeanCalls(batch, noise.Billed)
		} else {
			total += float64(max(1, estimator.Traits().Calls)) * batch
		}
	}
	return total / float64(samples)
}

// within gives the schedule, as its N, the updates that the budget pays for. The first batch may
// grow with N, hence the search. A lane of fixed cost ends there; any other goes on while it can pay.
func (c *Course) within(budget float64) (*Course, error) {
	shortened := func(n int) (*Course, error) {
		conditions := c.Conditions
		conditions.N = n
		return newCourse(c.Lane, conditions)
	}
	fit := sort.Search(c.Conditions.N, func(i int) bool {
		trial, err := shortened(i + 1)
		return err != nil || trial.FirstBatch+float64(i+1)*trial.updateCost() > budget
	})
	course, err := shortened(max(fit, 1))
	switch {
	case err != nil:
		return nil, err
	case course.fixedCost() && fit == 0:
		return nil, fmt.Errorf("a budget of %g calls does not pay for the first batch and one update, which cost %g", budget, course.FirstBatch+course.updateCost())
	case course.FirstBatch >= budget:
		return nil, fmt.Errorf("a budget of %g calls does not pay for the first batch of %g and an update", budget, course.FirstBatch)
	case !course.fixedCost():
		course.end = c.end
	}
	return course, nil
}

// following makes the course the one that a change at this iteration puts in the place of another. If that
// alters the cost of an update, the lane goes on for as long as the rest of its budget pays.
func (c *Course) following(old *Course, at int, p *Plan) (_ *Course, err error) {
	if p.Budget == 0 {
		c.end, c.changed = old.end, true
		return c, nil
	}
	end, cost, oldCost := old.end, c.updateCost(), old.updateCost()
	spent := old.spent + float64(at-old.from)*oldCost
	if c.redrawsAfter(old) {
		spent += c.FirstBatch // at least
	}
	if at < old.end && (cost != oldCost || c.fixedCost() != old.fixedCost()) {
		conditions := c.Conditions
		conditions.End = int(min(float64(p.Iterations), float64(at)+max(1, (p.Budget-spent)/cost)))
		conditions.N = max(conditions.N, conditions.End)
		if c, err = newCourse(c.Lane, conditions); err != nil {
			return nil, err
		}
		end = max(end, conditions.End)
		if !c.fixedCost() {
			end = p.Iterations
		}
	}
	c.end, c.from, c.spent, c.changed = end, at, spent, true
	return c, nil
}

// affords reports whether replica r can pay for a draw. If not, the replica is marked as spent.
func (g *group) affords(r int, calls float64) bool {
	if budget := g.plan.Budget; budget > 0 && g.calls[r]+calls > budget {
		g.spent |= 1 << r
	}
	return !g.spent.Has(r)
}

// finishing is the set of replicas for which this point is the last.
func (g *group) finishing() Mask {
	if g.running == 0 || g.K >= g.course.end {
		return g.running
	}
	spent := g.spent & g.running
	if g.plan.Budget > 0 {
		for r := range g.running.All() {
			if g.calls[r] >= g.plan.Budget {
				spent |= 1 << r
			}
		}
	}
	return spent
}

// undo is what a replica needs to end at x_k, should it prove unable to pay for update k. The
// price of an update is known only in its course.
type undo struct {
	path      path
	step, mix Scalars
	v         *Block
}

func (g *group) prepareUndo() {
	if g.undo == nil {
		g.undo = &undo{v: NewBlock(g.X.Dim, g.X.Width)}
	}
	g.undo.path, g.undo.step, g.undo.mix = g.path, g.Step, g.Mix
	g.undo.v.Copy(g.V)
}

// finishSpent takes update k back from the replicas that could not pay for it, and ends them at x_k.
func (p *pack) finishSpent(l *leg, k int) {
	for _, g := range p.groups {
		spent := g.spent & g.running
		if spent == 0 {
			continue
		}
		for r := range spent.All() {
			g.X.CopyColumns(r, g.lastX, r, 1)
			g.V.CopyColumns(r, g.undo.v, r, 1)
			g.Step[r], g.Mix[r] = g.undo.step[r], g.undo.mix[r]
		}
		p.gradientAt = -1
		p.evaluateGradients(k + 1)
		after := g.path
		g.path, g.K = g.undo.path, k
		p.visit++
		g.finish(l, spent)
		for r := range spent.All() { // the history's extremes go on reading these
			after.gradNormSq[r], after.drift[r] = g.gradNormSq[r], g.drift[r]
			after.estimatorError[r], after.batch[r] = g.estimatorError[r], g.batch[r]
		}
		after.leastGap = min(after.leastGap, g.leastGap)
		g.path, g.K = after, k+1
	}
}

// Spent is the iteration at which a budget ended the last of a lane's trials. It is MaxInt while any runs,
// if all are lost, or if there is no budget.
func (r *Run) Spent(lane int) int {
	if r.plan.Budget == 0 || !slices.ContainsFunc(r.lanes[lane], func(g *group) bool { return g.lost != g.all }) {
		return math.MaxInt
	}
	return lastIteration(r.lanes[lane])
}

// lastSpent is the latest of the lanes' [Run.Spent], once no replica runs and some lane has any.
func (r *Run) lastSpent() (last int, ended bool) {
	for lane, groups := range r.lanes {
		last, ended = max(last, lastIteration(groups)), ended || r.Spent(lane) < math.MaxInt
	}
	return last, ended && last < math.MaxInt
}

// Expected is the iteration at which the run is likely to end. Under a budget that is the longest lane's N,
// and past it the one that its trials reach if they go on spending as they have.
func (r *Run) Expected() int {
	if r.plan.Budget == 0 || r.Done() {
		return r.Last()
	}
	k := r.K()
	last := float64(k + 1)
	for lane, course := range r.stages[len(r.stages)-1].Lanes {
		n, first := cmp.Or(course.Conditions.End, course.Conditions.N), r.stages[0].Lanes[lane].FirstBatch
		last = max(last, float64(n))
		if k < n {
			continue
		}
		for _, g := range r.lanes[lane] {
			for i := range g.running.All() {
				last = max(last, math.Ceil(float64(k)*(r.plan.Budget-first)/max(1, g.calls[i]-first)))
			}
		}
	}
	return min(r.last, int(last))
}
