package core

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// Options say how a plan is run and what is kept. None of them changes a result.
type Options struct {
	Pool    *Pool // nil means a pool of one worker for each core
	Workers int   // the most of the pool's workers that this run uses at once; 0 means all

	// History keeps at most about 1,300 points for each lane, however long the run.
	History bool
	Follow  Metrics // those that the history has only on request
	Plane   *Plane  // the history has positions
	// EachPoint, if given, is told each trial's metrics wherever its lane's history gets a point: at k, or
	// at the earlier iteration at which the trial ended. The values are in the order of the plan's Metrics.
	EachPoint func(lane, trial, k int, values []float64)
	// Reads, unless nil, names the only metrics that will be read of a run with no history, beside
	// GradNorm, Gap and Calls. The others are then NaN, and what they alone need is not computed.
	Reads []string

	// Replaces is a run that is no longer wanted. Once the plan has passed its checks that run is
	// emptied, and of no further use, so that the two are never in memory together.
	Replaces *Run

	// Progress is told the iteration reached and the last one, some ten times a second, by Simulate.
	// Under a budget the last one is an estimate.
	Progress func(k, n int)
}

// Run is a plan under way. At rest at iteration K it has formed v_K, and has yet to apply the
// changes at K. Its methods are not safe for concurrent use.
type Run struct {
	plan    Plan
	options Options
	stages  []*Stage
	last    int
	crews   []*crew
	packs   []*pack
	lanes   [][]*group
	grid    []int
	maxLeg  int

	progress
	journals []journal

	companion bool // it is followed
	hasStarts bool // the trials' own have been drawn
	burst     int  // how many updates AdvanceFor last found to fit
	torn      bool // an interrupted Advance left the packs at different iterations
}

// progress is how far a run has come.
type progress struct {
	begun bool
	next  int // the first point that is not settled; last + 1 when the run is done
}

// Simulate runs a plan to its end.
func Simulate(ctx context.Context, plan Plan, options Options) (*Run, error) {
	run, err := NewRun(plan, options)
	if err != nil {
		return nil, err
	}
	run.plan.oneWay = true
	for !run.Done() {
		if err := run.AdvanceFor(ctx, run.last, 100*time.Millisecond); err != nil {
			return nil, err
		}
		if options.Progress != nil {
			options.Progress(run.K(), run.Expected())
		}
	}
	return run, nil
}

// NewRun checks a plan and sets its replicas at the start.
func NewRun(plan Plan, options Options) (*Run, error) {
	stages, err := plan.Stages()
	if err != nil {
		return nil, err
	}
	if options.Replaces != nil {
		*options.Replaces, options.Replaces = Run{}, nil
	}
	plan.Trials, plan.Stride = max(1, plan.Trials), max(1, plan.Stride)
	if plan.Metrics == nil {
		plan.Metrics = BuiltIn()
	}
	if options.History {
		options.Reads = nil
	}
	plan.workload = newWorkload(&plan, options.Reads)
	if options.Pool == nil {
		options.Pool = NewPool(0)
	}
	if plan.Problem.Serial {
		options.Workers = 1
	}
	options.Workers = min(options.Pool.Size(), cmp.Or(max(0, options.Workers), options.Pool.Size()))
	r := &Run{plan: plan, options: options, stages: stages, burst: 1, lanes: make([][]*group, len(plan.Lanes))}
	r.companion = slices.Contains(options.Follow, Companion)
	r.last = plan.lastUnder(stages)
	r.crews = newCrews(&r.plan, options.Workers)
	for _, c := range r.crews {
		r.packs = append(r.packs, c.packs...)
	}
	for _, p := range r.packs {
		if r.companion {
			p.equipCompanions()
		}
		for _, g := range p.groups {
			r.lanes[g.lane] = append(r.lanes[g.lane], g)
		}
	}
	for lane, groups := range r.lanes {
		slices.SortFunc(groups, func(a, b *group) int { return cmp.Compare(a.firstTrial, b.firstTrial) })
		strides := plan.stridesOf(stages[0].Lanes[lane].Conditions.N)
		for _, g := range groups {
			g.strides = strides
		}
	}
	if options.History {
		r.prepareHistory()
	}
	return r, nil
}

// lastUnder is the iteration by which every lane has ended. No change brings an end forward.
func (p *Plan) lastUnder(stages []*Stage) (last int) {
	for _, course := range stages[len(stages)-1].Lanes {
		last = max(last, course.end)
	}
	if p.Budget > 0 { // no update costs less than one call
		last = int(min(float64(last), max(1, Ceil(p.Budget)-1)))
	}
	return last
}

func (r *Run) prepareHistory() {
	const traceSamples = 4096 // about a megabyte
	r.grid = recordedIterations(r.last, r.lanes[0][0].strides)
	groups := slices.Concat(r.lanes...)
	r.maxLeg = max(1, min(traceSamples/len(groups), max(r.last/400, r.plan.Stride)))
	for _, g := range groups {
		g.trace = make([]sample, r.maxLeg)
	}
	r.journals = make([]journal, len(r.lanes))
	for i := range r.journals {
		r.journals[i].openBucket()
	}
}

// K is the iteration that the run has reached.
func (r *Run) K() int { return min(r.next, r.Last()) }

// Last is the iteration by which the run ends: the plan's Iterations, unless a budget ends every
// lane sooner. Where updates differ in cost, that shows only once the run is done; see [Run.Expected].
func (r *Run) Last() int {
	if !r.Done() {
		return r.last
	}
	if last, spent := r.lastSpent(); spent {
		return last
	}
	return r.last
}

// Done reports whether the run has ended.
func (r *Run) Done() bool { return r.next > r.last }

// Stages are the plan's, as [Plan.Stages] gives them.
func (r *Run) Stages() []*Stage { return r.stages }

// SetStages gives the run those of a plan with other changes. The changes before K must stay as they
// were, unless the run is next restored to a snapshot from before they differ. Under a budget they may move Last.
func (r *Run) SetStages(stages []*Stage) {
	last := r.last
	r.stages, r.last = stages, r.plan.lastUnder(stages)
	if r.last != last && r.options.History {
		r.grid = recordedIterations(r.last, r.lanes[0][0].strides)
	}
}

// Advance brings the run to iteration k, or to its end if k is the last or later. If ctx ends
// first, or the objective or the noise fails (see [Fallible]), it returns that error, and the run is
// of no further use until it is restored from a snapshot.
func (r *Run) Advance(ctx context.Context, k int) error {
	_, err := r.advance(ctx, k)
	return err
}

// AdvanceFor is Advance that stops short of k after about this much computing, and at least one
// update. Time spent waiting for the pool does not count.
func (r *Run) AdvanceFor(ctx context.Context, k int, d time.Duration) error {
	if r.idle() {
		return r.Advance(ctx, k)
	}
	from := r.next
	busy, err := r.advance(ctx, min(k, from+r.burst))
	if updates := r.next - from; err == nil && updates > 0 {
		fit := float64(updates) * d.Seconds() / max(busy.Seconds(), 1e-9)
		r.burst = max(1, int(min(fit, 4*float64(max(updates, r.burst/4)), MaxIterations)))
	}
	return err
}

func (r *Run) advance(caller context.Context, k int) (busy time.Duration, err error) {
	if r.torn {
		return 0, errors.New("the run was interrupted, and must be restored from a snapshot")
	}
	ctx, fail := context.WithCancelCause(caller)
	defer fail(nil)
	for _, p := range r.packs {
		p.fail = fail
	}
	began, t := time.Now(), r.options.Pool.turn(ctx)
	defer t.release()
	if k >= r.last {
		k = r.last + 1
	}
	r.torn = true
	if t.acquire() {
		r.begin(t)
	}
	for r.next < k && ctx.Err() == nil {
		if r.idle() {
			r.next = k
			break
		}
		l := r.nextLeg(k)
		r.eachCrew(t, func(c *crew) { c.advance(l) })
		if ctx.Err() == nil {
			r.record(l)
			r.next = l.to
		}
	}
	if err := cmp.Or(caller.Err(), context.Cause(ctx)); err != nil {
		return 0, err
	}
	if _, spent := r.lastSpent(); spent && r.idle() {
		r.next = r.last + 1
	}
	r.torn = false
	return time.Since(began) - t.waited, nil
}

// idle reports whether nothing is left to compute: every replica has stopped, and is on record.
func (r *Run) idle() bool {
	return !slices.ContainsFunc(r.packs, (*pack).running) && !slices.ContainsFunc(r.journals, func(j journal) bool { return !j.closed })
}

func (r *Run) eachCrew(t *turn, work func(*crew)) {
	t.each(len(r.crews), r.options.Workers, func(t *turn, i int) {
		for _, p := range r.crews[i].packs {
			p.turn = t
		}
		work(r.crews[i])
	})
}

func (r *Run) eachPack(t *turn, work func(*pack)) {
	r.eachCrew(t, func(c *crew) {
		for _, p := range c.packs {
			if !p.interrupted() {
				work(p)
			}
		}
	})
}

// nextLeg ends at k, or just after the next recorded point.
func (r *Run) nextLeg(k int) *leg {
	l := &leg{from: r.next, to: k, recordAt: -1, probes: 32, stages: r.stages, options: &r.options, companion: r.companion}
	if r.options.History {
		i, _ := slices.BinarySearch(r.grid, l.from)
		l.recordAt = r.grid[i]
		l.to = min(k, l.recordAt+1, l.from+r.maxLeg)
		// Probing should not cost much more than the updates between two points do.
		l.probes = min(l.probes, max(4, l.recordAt-r.grid[max(0, i-1)]))
	}
	return l
}

func (r *Run) record(l *leg) {
	for lane := range r.journals {
		j, groups := &r.journals[lane], r.lanes[lane]
		if j.closed {
			continue
		}
		j.absorb(groups, l.to-l.from)
		if l.to > l.recordAt {
			point, _ := pointAt(l.recordAt, groups, func(g *group) []Scalars { return g.measured })
			j.add(point)
			r.tellPoints(lane, l.recordAt)
			j.closed = lastIteration(groups) <= l.recordAt
		}
	}
}
