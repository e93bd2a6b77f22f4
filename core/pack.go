package core

import "math"

// pack is up to eight replicas, of one lane or of several, whose objective is evaluated in one
// call.
type pack struct {
	groups             []*group
	crew               *crew
	evaluator          *CheckedEvaluator
	x, result          *Block // the groups side by side; unused when there is one group
	companionGradients *Block
	inside             *Block // x projected on the problem's set; made when first needed
	values             Scalars
	turn               *turn
	fail               func(error) // ends the advance under way
	// gradientAt is the iteration to which the groups' gradients belong, or -1.
	gradientAt int
	// visit counts the points at which the pack has stopped to measure, so that nothing is evaluated twice at one.
	visit   int
	atPoint evaluation
	atMeans [meanCount]evaluation
	probes  int // as in the leg under way
	// Before iteration calmUntil nothing is to be settled or measured, unless a change comes.
	calmUntil int
}

// newPacks deals some trials of every lane, lane by lane, into packs of this width.
func newPacks(plan *Plan, t trials, width int) (packs []*pack) {
	total := len(plan.Lanes) * t.count
	for first := 0; first < total; first += width {
		end := min(total, first+width)
		p := &pack{gradientAt: -1}
		p.evaluator = plan.Problem.Evaluator(end-first, p.interrupted)
		for i := first; i < end; {
			lane, trial := i/t.count, i%t.count
			g := newGroup(plan, lane, t.first+trial, min(end-i, t.count-trial))
			g.pack, g.column, g.oracle.batch.Interrupted = p, i-first, p.interrupted
			p.groups = append(p.groups, g)
			i += g.X.Width
		}
		if len(p.groups) > 1 {
			p.x, p.result = NewBlock(plan.Problem.Dim(), end-first), NewBlock(plan.Problem.Dim(), end-first)
		}
		packs = append(packs, p)
	}
	return packs
}

// leg is a stretch of iterations that all packs cover before they meet again.
type leg struct {
	from, to  int // the points x_from … x_{to−1} are settled, and each is followed by its update
	recordAt  int
	probes    int // single samples for the oracle's variance at recordAt
	stages    []*Stage
	options   *Options
	companion bool // it is followed
}

func (p *pack) begin(stage *Stage) {
	p.evaluateGradients(0)
	for _, g := range p.groups {
		g.begin(stage)
	}
}

// advance applies some changes, and makes the updates from one iteration up to another. It reports
// false if it was interrupted.
func (p *pack) advance(l *leg, from, to int, changes []*Stage) bool {
	for k := from; k < to; k++ {
		calm := k < p.calmUntil && len(changes) == 0
		switch {
		case !p.running():
			p.idle(l, k)
		case (k == from || !calm) && p.interrupted():
			return false
		case calm:
			p.coast(k)
		default:
			p.step(l, k, changes)
		}
		changes = nil
	}
	return true
}

// step applies the changes at k, settles x_k and makes update k.
func (p *pack) step(l *leg, k int, changes []*Stage) {
	p.probes = l.probes
	for _, stage := range changes {
		p.enter(stage, k)
	}
	p.settle(l, k)
	if l.companion {
		p.moveCompanions(k)
	}
	p.update(l, k)
	p.calmUntil = math.MaxInt
	for _, g := range p.groups {
		p.calmUntil = min(p.calmUntil, g.calmUntil())
	}
}

// coast is step while the pack is calm.
func (p *pack) coast(k int) {
	added := false
	for _, g := range p.groups {
		if g.running == 0 {
			continue
		}
		if !g.course.steady {
			g.setRates()
		}
		g.move()
		added = !g.stage.Model.Standalone
	}
	if added {
		p.evaluateGradients(k + 1)
	}
	for _, g := range p.groups {
		if g.running != 0 {
			g.inspect(false)
			g.estimate()
		}
	}
}

func (p *pack) running() bool {
	for _, g := range p.groups {
		if g.running != 0 {
			return true
		}
	}
	return false
}

// idle fills in the trace at k for a pack whose replicas have all stopped.
func (p *pack) idle(l *leg, k int) {
	if !l.options.History {
		return
	}
	for _, g := range p.groups {
		g.trace[k-l.from] = g.sample()
	}
}

func (p *pack) enter(stage *Stage, k int) {
	if !stage.Model.Standalone {
		p.evaluateGradients(k)
	}
	for _, g := range p.groups {
		if g.running != 0 {
			g.enter(stage)
		}
	}
}

// settle accounts for x_k and v_k once no change can alter them any more.
func (p *pack) settle(l *leg, k int) {
	p.visit++
	for _, g := range p.groups {
		if g.running != 0 {
			g.setRates()
			if !g.started {
				g.startMethod()
			}
			g.accumulate()
		}
	}
	for _, g := range p.groups {
		if finishing := g.finishing(); finishing != 0 {
			p.evaluateGradients(k)
			g.finish(l, finishing)
		}
		if g.running != 0 {
			g.settle(l)
		}
		if l.options.History {
			g.trace[k-l.from] = g.sample()
		}
	}
}

func (g *group) settle(l *leg) {
	counted := g.measuresGradient() && g.counted()
	if counted && !g.plan.target.IsZero() {
		g.take(g.plan.target, g.running)
	}
	if g.K == l.recordAt {
		g.record(l)
	}
	if g.plan.Budget > 0 {
		g.prepareUndo()
	}
	if !counted {
		return
	}
	if g.plan.path {
		g.accumulateGradient()
	}
	if l.options.History {
		g.measureError(g.running)
	}
	if tail := g.inTail(); tail != 0 {
		g.accumulateTails(tail)
	}
}

func (p *pack) update(l *leg, k int) {
	needGradient := false
	var measured, spent Mask // of the groups, and of the replicas of any
	for i, g := range p.groups {
		if g.running != 0 {
			g.move()
			added := !g.stage.Model.Standalone
			if g.measuresGradient() && (added || g.strides.include(k+1) || g.course.Periodic && g.strides.scattered(k+1)) {
				measured |= 1 << i
			}
			needGradient = needGradient || added || measured.Has(i)
		}
	}
	if needGradient {
		p.evaluateGradients(k + 1)
	}
	for i, g := range p.groups {
		if g.running != 0 {
			g.inspect(measured.Has(i))
			g.estimate()
			spent |= g.spent & g.running
		}
	}
	if spent != 0 {
		p.finishSpent(l, k)
	}
}
