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
	purposeScouting
)

// samplesFor is the number of samples at each probe, a multiple of groups.
func samplesFor(problem *core.Problem, rows bool) int {
	switch {
	case problem.Dim() > 1e4:
		return 128
	case rows && problem.Evaluator(1, nil).Slow:
		return 256
	case problem.Dim() > 500:
		return 512
	}
	return 2048
}

// moved is x + step·direction, in a new slice.
func moved(x []float64, step float64, direction []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, step, direction)
}

func (s *survey) siteAt(x []float64) site {
	return site{direction: moved(x, -1, s.plan.Problem.Start), length: 1}
}

func (s *survey) locate(at site) []float64 {
	return moved(s.plan.Problem.Start, at.length, at.direction)
}

// each does n jobs in turns of the pool.
func (s *survey) each(ctx context.Context, doing string, n int, job func(i int, interrupted func() bool) error) error {
	var done atomic.Int32
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(s.Pool.Size())
	for i := range n {
		jobs.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil { // it would end a server, and leave a terminal raw
					err = fmt.Errorf("a probe panicked: %v\n%s", cause, debug.Stack())
				}
			}()
			ended := s.Pool.Do(ctx, func(interrupted func() bool) { err = job(i, interrupted) })
			s.Progress(doing, float64(done.Add(1))/float64(n))
			return cmp.Or(ended, err)
		})
	}
	return jobs.Wait()
}

// An oracle evaluates blocks of points for one job. After a failure or an interruption it does
// nothing, and err says why.
type oracle struct {
	*survey
	evaluator *core.CheckedEvaluator
	sampler   core.Sampler
	batch     core.Batch
	err       error
}

func (s *survey) oracle(interrupted func() bool) *oracle {
	problem := s.plan.Problem
	return &oracle{
		survey: s, evaluator: problem.Evaluator(vec.Width, interrupted), sampler: s.plan.Noise.Sampler(problem, vec.Width),
		batch: core.Batch{Size: core.Splat(1), Interrupted: interrupted},
	}
}

func (o *oracle) block() *core.Block { return core.NewBlock(o.plan.Problem.Dim(), vec.Width) }

// points puts the sites in a block, round and round until it is full.
func (o *oracle) points(sites ...site) *core.Block {
	block := o.block()
	for r := range vec.Width {
		block.SetColumn(r, o.locate(sites[r%len(sites)]))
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
	if o.usable() {
		o.err = o.evaluator.Gradients(dst, x)
	}
}

func (o *oracle) query(x *core.Block) []core.Query {
	q := core.Query{X: x, Gradient: o.block(), Mean: o.block()}
	o.gradients(q.Gradient, x)
	return []core.Query{q}
}

// sample draws the sample with this number, and leaves its noise g − ∇f in the query's Mean. For
// the variance, every point gets the same sample.
func (o *oracle) sample(query []core.Query, purpose uint64, number int) *core.Block {
	for r := range o.batch.Streams {
		o.batch.Streams[r] = o.batch.Streams[0]
		if r == 0 || purpose != purposeVariance {
			o.batch.Streams[r] = vec.NewStream(o.plan.Seed, uint64(r)).At(uint64(number), purpose)
		}
	}
	q := query[0]
	if o.usable() {
		o.sampler.Sample(&o.batch, query)
		o.err = core.FailureOf(o.sampler)()
		q.Mean.Sub(q.Mean, q.Gradient)
	}
	return q.Mean
}

// measure probes the sites. All get the same samples, so that a difference between two variances
// is far more exact than either.
func (s *survey) measure(ctx context.Context, doing string, sites []site) ([]Probe, error) {
	probes := make([]Probe, len(sites))
	return probes, s.each(ctx, doing, (len(sites)+vec.Width-1)/vec.Width, func(job int, interrupted func() bool) error {
		from := job * vec.Width
		sites, probes := sites[from:min(from+vec.Width, len(sites))], probes[from:]
		o := s.oracle(interrupted)
		query := o.query(o.points(sites...))
		curvatures, _ := o.curvatures(query[0], sites)
		var squares core.Scalars
		query[0].Gradient.SquaredNorms(&squares)
		for r, at := range sites {
			distance := at.distance()
			probes[r] = Probe{site: at, Drift: distance * distance, GradNorm: math.Sqrt(squares[r]), Curvature: curvatures[r]}
		}
		for i := 0; i < s.samples && o.err == nil; i++ {
			o.sample(query, purposeVariance, i).SquaredNorms(&squares)
			for r := range sites {
				probes[r].Variance += squares[r] / float64(s.samples)
				probes[r].variances[i%groups] += squares[r] * groups / float64(s.samples)
			}
		}
		return o.err
	})
}

// differenceLengths are the steps for a difference of gradients. Shorter ones would meet rounding.
func (o *oracle) differenceLengths(sites []site) (lengths core.Scalars) {
	for r := range lengths {
		lengths[r] = max(1e-4, math.Cbrt(o.plan.Problem.Epsilon())) * size(o.locate(sites[r%len(sites)]))
	}
	return lengths
}

// curvatures finds the Hessian's norm at each point, and its direction, by power iteration on
// differences of gradients.
func (o *oracle) curvatures(q core.Query, sites []site) (norms core.Scalars, direction *core.Block) {
	const rounds, settled = 24, 2e-4
	step, direction, beside := o.differenceLengths(sites), o.block(), o.block()
	direction.Broadcast(randomDirection(rand.New(rand.NewPCG(o.plan.Seed, 1)), o.plan.Problem.Dim()))
	for round, moving := 0, true; round < rounds && moving; round++ {
		beside.AddScaled(q.X, &step, direction)
		o.gradients(direction, beside)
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
