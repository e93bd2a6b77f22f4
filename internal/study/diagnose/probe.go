package diagnose

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime/debug"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/vec"
)

// groups is the number of independent parts of a probe's samples. Their spread gives the intervals.
const groups = 16

// The purposes of random draws, apart from those of a run.
const (
	purposeVariance = 1<<32 + iota
	purposeTail
	purposeMeanSquare
)

// A prober measures a plan's problem and first noise.
type prober struct {
	Options
	plan    core.Plan
	model   core.NoiseModel
	samples int // at each probe; a multiple of groups
}

func newProber(plan core.Plan, options Options) (*prober, error) {
	model, err := plan.Noise.Model(plan.Problem)
	p := &prober{Options: options, plan: plan, model: model, samples: 2048}
	_, slow := plan.Problem.Objective.Evaluator(plan.Problem.Dim(), 1).(core.Interruptible)
	switch dim := plan.Problem.Dim(); {
	case dim > 1e4:
		p.samples = 128
	case slow && model.Standalone:
		p.samples = 256
	case dim > 100 || model.Standalone:
		p.samples = 512
	}
	return p, err
}

// each does n jobs in turns of the pool.
func (p *prober) each(ctx context.Context, doing string, n int, job func(i int, interrupted func() bool) error) error {
	var done atomic.Int32
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(p.Pool.Size())
	for i := range n {
		jobs.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil { // it would end a server, and leave a terminal raw
					err = fmt.Errorf("a probe panicked: %v\n%s", cause, debug.Stack())
				}
			}()
			ended := p.Pool.Do(ctx, func(interrupted func() bool) { err = job(i, interrupted) })
			p.Progress(doing, float64(done.Add(1))/float64(n))
			return cmp.Or(ended, err)
		})
	}
	return jobs.Wait()
}

// An oracle evaluates blocks of points for one job. After a failure or an interruption it does
// nothing, and err says why.
type oracle struct {
	*prober
	evaluator core.Evaluator
	sampler   core.Sampler
	batch     core.Batch
	err       error
}

func (p *prober) oracle(interrupted func() bool) *oracle {
	problem := p.plan.Problem
	o := &oracle{
		prober: p, evaluator: problem.Objective.Evaluator(problem.Dim(), vec.Width), sampler: p.plan.Noise.Sampler(problem, vec.Width),
		batch: core.Batch{Size: core.Splat(1), Interrupted: interrupted},
	}
	if slow, ok := o.evaluator.(core.Interruptible); ok {
		slow.SetInterrupt(interrupted)
	}
	return o
}

func (o *oracle) block() *core.Block { return core.NewBlock(o.plan.Problem.Dim(), vec.Width) }

// points puts the sites in a block, round and round until it is full.
func (o *oracle) points(sites ...site) *core.Block {
	block, x := o.block(), make([]float64, o.plan.Problem.Dim())
	for r := range vec.Width {
		block.SetColumn(r, o.locate(x, sites[r%len(sites)]))
	}
	return block
}

func (o *oracle) usable() bool {
	if o.err == nil && o.batch.Interrupted() {
		o.err = context.Canceled
	}
	return o.err == nil
}

func (o *oracle) gradients(dst, x *core.Block) {
	if !o.usable() {
		return
	}
	o.evaluator.Gradients(dst, x)
	if fallible, ok := o.evaluator.(core.Fallible); ok {
		o.err = fallible.Err()
	}
}

func (o *oracle) query(x *core.Block) []core.Query {
	q := core.Query{X: x, Gradient: o.block(), Mean: o.block()}
	o.gradients(q.Gradient, x)
	return []core.Query{q}
}

// sample draws the sample with this number, and leaves its noise g − ∇f in the query's Mean. If
// shared, every point gets the same sample.
func (o *oracle) sample(query []core.Query, purpose uint64, number int, shared bool) *core.Block {
	for r := range o.batch.Streams {
		if shared && r > 0 {
			o.batch.Streams[r] = o.batch.Streams[0]
		} else {
			o.batch.Streams[r] = vec.NewStream(o.plan.Seed, uint64(r)).At(uint64(number), purpose)
		}
	}
	q := query[0]
	if o.usable() {
		o.sampler.Sample(&o.batch, query)
		if fallible, ok := o.sampler.(core.Fallible); ok {
			o.err = fallible.Err()
		}
		q.Mean.Sub(q.Mean, q.Gradient)
	}
	return q.Mean
}

// measure probes the sites. All get the same samples, so that a difference between two variances
// is far more exact than either.
func (p *prober) measure(ctx context.Context, doing string, sites []site) ([]Probe, error) {
	probes := make([]Probe, len(sites))
	return probes, p.each(ctx, doing, (len(sites)+vec.Width-1)/vec.Width, func(job int, interrupted func() bool) error {
		from := job * vec.Width
		sites, probes := sites[from:min(from+vec.Width, len(sites))], probes[from:]
		o := p.oracle(interrupted)
		query := o.query(o.points(sites...))
		curvatures, sharpest := o.curvatures(query[0], sites)
		var squares core.Scalars
		query[0].Gradient.SquaredNorms(&squares)
		for r, s := range sites {
			distance := s.length * floats.Norm(s.direction, 2)
			probes[r] = Probe{OnPath: s.onPath, Drift: distance * distance, GradNorm: math.Sqrt(squares[r]), Curvature: curvatures[r], cluster: s.cluster}
			if s.keepSharpest {
				probes[r].sharpest = make([]float64, len(s.direction))
				sharpest.Column(probes[r].sharpest, r)
			}
		}
		for i := 0; i < p.samples && o.err == nil; i++ {
			o.sample(query, purposeVariance, i, true).SquaredNorms(&squares)
			for r := range sites {
				probes[r].Variance += squares[r] / float64(p.samples)
				probes[r].variances[i%groups] += squares[r] * groups / float64(p.samples)
			}
		}
		return o.err
	})
}

// curvatures finds the Hessian's norm at each point, and its direction, by power iteration on
// differences of gradients.
func (o *oracle) curvatures(q core.Query, sites []site) (norms core.Scalars, direction *core.Block) {
	const rounds, settled = 24, 2e-4
	var step core.Scalars
	direction = o.block()
	x, moved := make([]float64, o.plan.Problem.Dim()), o.block()
	for r := range step {
		s := sites[r%len(sites)]
		// Shorter steps would meet rounding, and single kinks of a network.
		step[r] = max(1e-4, math.Cbrt(o.plan.Problem.Epsilon())) * max(1, floats.Norm(o.locate(x, s), math.Inf(1)))
		direction.SetColumn(r, randomDirection(rand.New(rand.NewPCG(o.plan.Seed, uint64(s.cluster)<<1|1)), len(x)))
	}
	for round, moving := 0, true; round < rounds && moving; round++ {
		moved.AddScaled(q.X, &step, direction)
		o.gradients(direction, moved)
		direction.Sub(direction, q.Gradient)
		var inverse core.Scalars
		direction.SquaredNorms(&inverse)
		moving = false
		for r, square := range inverse {
			length := math.Sqrt(square)
			moving = moving || length/step[r] > norms[r]*(1+settled)
			norms[r] = max(norms[r], length/step[r])
			if length > 0 {
				inverse[r] = 1 / length
			}
		}
		direction.Scale(&inverse, direction)
	}
	return norms, direction
}
