package core

import (
	"math"
	"slices"

	"driftscope/core/vec"
)

// savedVectors is how many vectors of a group a snapshot keeps, beside the method's own.
const savedVectors = 6

// group is up to eight consecutive trials of one lane, stepped as one block.
type group struct {
	State
	ledger
	readout
	lane, firstTrial int
	column           int  // of its first replica in the pack
	all              Mask // its replicas
	roots            Streams
	plan             *Plan
	pack             *pack
	strides          strides
	rounding         float64 // the problem's
	start            *Block
	gradient         *Block
	sums             [meanCount]*Block // Σ weight·x
	companion        *companion        // nil unless it is followed

	// Nothing below outlives an update, or else it follows from the ledger.
	lastX, lastGradient *Block
	oracle              Oracle
	source              *source
	method              *Method // with the parameters of update K
	moving              bool
	measuring           Scalars
	readings            map[*gauged]*reading
	site                Site
	elsewhere, alone    *spareEvaluator // for the block, and for one replica
	undo                *undo
	trace               []sample
}

// ledger is the part of a group's state that is saved by assignment.
type ledger struct {
	stage         *Stage
	course        *Course
	running, lost Mask // a replica in neither has finished
	spent         Mask // those that could not pay for a draw
	formedBy      presentBatch
	taken         Scalars // rows, under an ordered noise
	started       bool    // the method has set its state

	path
	value         Scalars // f at the latest gradient, if it came with it
	weights       [meanCount]Scalars
	hasGradient   bool // x_k came with its true gradient
	startGradNorm Scalars
	startGap      Scalars // only if the trials have starts of their own

	stoppedAt [vec.Width]int
	reasons   [vec.Width]Reason
	position  [2]float64 // of the lane's first trial on Options.Plane
	first     FirstUpdate
	final     [vec.Width]*iterate
}

// A readout holds a group's metrics, by their slots.
type readout struct {
	measured []Scalars // at the last recorded point, or where the replica finished
	tails    [][vec.Width]tailMean
}

func (r *readout) copy(from *readout) {
	r.measured = append(r.measured[:0], from.measured...)
	r.tails = append(r.tails[:0], from.tails...)
}

// iterate is where a replica finished.
type iterate struct{ x, v []float64 }

func newGroup(plan *Plan, lane, firstTrial, width int) *group {
	block := func() *Block { return NewBlock(plan.Problem.Dim(), width) }
	g := &group{
		lane: lane, firstTrial: firstTrial, plan: plan, rounding: plan.Problem.Rounding(),
		start:    plan.startBlock(width),
		gradient: block(), lastX: block(), lastGradient: block(),
		sums:     [meanCount]*Block{block(), block(), block()},
		readings: map[*gauged]*reading{},
	}
	g.State = State{X: blockOf(plan.Problem.Start, width), V: block(), Scratch: block(), group: g}
	g.oracle = Oracle{g: g, queries: [2]Query{{X: g.X, Mean: block()}, {X: g.lastX, Mean: block()}}}
	g.oracle.mean = g.oracle.queries[0].Mean
	g.all = Mask(1<<width - 1)
	g.running, g.minGradNorm = g.all, Splat(math.Inf(1))
	for r := range width {
		g.roots[r] = vec.NewStream(plan.Seed, uint64(firstTrial+r))
	}
	g.measured = slices.Repeat([]Scalars{Splat(math.NaN())}, len(plan.Metrics))
	g.tails = make([][vec.Width]tailMean, len(plan.Metrics.tails()))
	g.leastGap = math.Inf(1)
	g.position = [2]float64{math.NaN(), math.NaN()}
	g.first = FirstUpdate{math.NaN(), math.NaN(), math.NaN()}
	return g
}

// setRates sets the step and the mix of update K.
func (g *group) setRates() {
	g.method = g.course.MethodAt(g.K)
	g.ratesOf(g.course, &g.State)
	for r := range (g.all &^ g.running).All() {
		g.Step[r] = 0
	}
}

func (g *group) ratesOf(c *Course, s *State) {
	if c.Method.Tuner == nil {
		step, mix := c.RatesAt(g.K)
		s.Step.Fill(step)
		s.Mix.Fill(mix)
		return
	}
	c.MethodAt(g.K).Tuner.Tune(s)
	for r := range s.Step {
		s.Step[r], s.Mix[r] = s.Step[r]*c.StepScale, min(1, s.Mix[r]*c.MixScale)
	}
}

// move turns x_k into x_{k+1}.
func (g *group) move() {
	if !g.course.onePoint || g.plan.Budget > 0 { // under which an update may be taken back
		g.lastX.Copy(g.X)
	}
	if !g.stage.Model.Standalone {
		g.gradient, g.lastGradient = g.lastGradient, g.gradient
	}
	g.moving = true
	g.method.Move.Apply(&g.State)
	g.moving, g.formedBy.purpose, g.formedBy.size = false, purposeBatch, Scalars{}
	for r := range (g.spent & g.running).All() { // it moved on a batch that was not drawn
		g.X.CopyColumns(r, g.lastX, r, 1)
	}
	g.K++
}

// inspect measures a new point, and gives up the replicas that have run away. The gradient counts
// only where the plan asks for it, not where a neighbour in the pack happened to need it.
func (g *group) inspect(withGradient bool) {
	g.hasGradient = withGradient
	g.ofRunning(&g.drift, func(dst *Scalars) { g.X.SquaredDistances(dst, g.start) })
	if withGradient {
		g.ofRunning(&g.gradNormSq, func(dst *Scalars) { g.gradient.SquaredNorms(dst) })
	}
	limit, withValue := g.plan.limit(), withGradient && g.pack.evaluator.Joint
	if !withValue && g.drift.AtMost(limit) && (!withGradient || g.gradNormSq.AtMost(limit*limit)) {
		return
	}
	for r := range g.running.All() {
		switch drift, gradNormSq := g.drift[r], g.gradNormSq[r]; {
		case drift > limit:
			g.lose(r, DriftTooLarge)
		case gradNormSq > limit*limit:
			g.lose(r, GradientTooLarge)
		case math.IsNaN(drift), math.IsNaN(gradNormSq):
			g.lose(r, NotANumber)
		case !withValue:
		case !finite(g.value[r]):
			g.lose(r, OutsideDomain)
		default:
			g.observeGap(g.value[r])
		}
	}
}

// ofRunning measures something of all replicas. Those that have stopped keep their last value.
func (g *group) ofRunning(values *Scalars, measure func(dst *Scalars)) {
	if g.running == g.all {
		measure(values)
		return
	}
	measure(&g.measuring)
	for r := range g.running.All() {
		values[r] = g.measuring[r]
	}
}

// estimate turns v_k into v_{k+1}.
func (g *group) estimate() {
	method := g.method
	method.Estimator.Update(&g.State, g.oracle.Among(^Mask(0)))
	if method.Tuner != nil {
		method.Tuner.Observe(&g.State, g.oracle.queries[0].Mean)
	}
	g.oracle.queries[0].Mean = g.oracle.mean
}

func (g *group) lose(r int, reason Reason) {
	g.lost |= 1 << r
	g.reasons[r] = reason
	g.stop(r)
}

// stop parks a replica at the start with a step of 0, so that its column stays cheap to compute.
func (g *group) stop(r int) {
	g.running &^= 1 << r
	g.stoppedAt[r], g.Step[r] = g.K, 0
	g.X.CopyColumns(r, g.start, r, 1)
	g.lastX.CopyColumns(r, g.start, r, 1)
	for _, b := range append([]*Block{g.V, g.gradient, g.lastGradient}, g.Vectors...) {
		for i := r; i < len(b.Data); i += b.Width {
			b.Data[i] = 0
		}
	}
}
