package core

// A CheckedEvaluator is an objective's [Evaluator] with its optional parts resolved, so that each
// call returns its failure. It is for use by one goroutine.
type CheckedEvaluator struct {
	// Joint says that f comes cheaply with the gradient.
	Joint bool
	// Slow says that a call can take more than a few milliseconds.
	Slow bool

	evaluator  Evaluator
	joint      JointEvaluator
	failure    func() error
	constraint *Constraint
}

// Evaluator returns an evaluator for blocks of this width. A slow one polls interrupted, which may be nil.
func (p *Problem) Evaluator(width int, interrupted func() bool) *CheckedEvaluator {
	e := &CheckedEvaluator{evaluator: p.Objective.Evaluator(p.Dim(), width), constraint: p.Constraint}
	e.joint, e.Joint = e.evaluator.(JointEvaluator)
	e.failure = FailureOf(e.evaluator)
	slow, isSlow := e.evaluator.(Interruptible)
	if isSlow && interrupted != nil {
		slow.SetInterrupt(interrupted)
	}
	e.Slow = isSlow
	return e
}

// Values writes f(x), with any penalty.
func (e *CheckedEvaluator) Values(dst *Scalars, x *Block) error {
	e.evaluator.Values(dst, x)
	e.constraint.addPenalty(dst, x)
	return e.failure()
}

// Gradients writes ∇f(x), of which a penalty is no part.
func (e *CheckedEvaluator) Gradients(dst, x *Block) error {
	e.evaluator.Gradients(dst, x)
	return e.failure()
}

// ValuesAndGradients writes both.
func (e *CheckedEvaluator) ValuesAndGradients(values *Scalars, gradients, x *Block) error {
	if e.Joint {
		e.joint.ValuesAndGradients(values, gradients, x)
		e.constraint.addPenalty(values, x)
		return e.failure()
	}
	if err := e.Values(values, x); err != nil {
		return err
	}
	return e.Gradients(gradients, x)
}

// FailureOf returns the Err of an evaluator or a sampler that is [Fallible], and for any other a
// function that finds no failure.
func FailureOf[T any](source T) func() error {
	if fallible, ok := any(source).(Fallible); ok {
		return fallible.Err
	}
	return func() error { return nil }
}

func (p *pack) interrupted() bool { return p.turn.interrupted() }

// heed ends the advance under way, for every pack, if there was a failure.
func (p *pack) heed(err error) {
	if err != nil {
		p.fail(err)
	}
}

// evaluateGradients gives each group ∇f(x_k), and f(x_k) if it comes with it.
func (p *pack) evaluateGradients(k int) {
	if p.gradientAt == k {
		return
	}
	p.gradientAt = k
	x, result := p.gather(pointOf), p.result
	if len(p.groups) == 1 {
		result = p.groups[0].gradient
	}
	if p.evaluator.Joint {
		p.heed(p.evaluator.ValuesAndGradients(&p.values, result, x))
		p.valueInside(&p.values, x)
	} else {
		p.heed(p.evaluator.Gradients(result, x))
	}
	for _, g := range p.groups {
		if len(p.groups) > 1 {
			g.gradient.CopyColumns(0, result, g.column, g.X.Width)
		}
		if p.evaluator.Joint {
			copy(g.value[:], p.values[g.column:])
		}
	}
}

// An evaluation is f at one block of each group of a pack.
type evaluation struct {
	values Scalars
	visit  int // the pack's, when they were evaluated
}

// valuesAt is f at one of the group's blocks. The whole pack's are evaluated together, once at each point.
func (g *group) valuesAt(kept *evaluation, block func(*group) *Block) (values Scalars) {
	p := g.pack
	if kept.visit != p.visit {
		kept.visit = p.visit
		x := p.gather(block)
		p.heed(p.evaluator.Values(&kept.values, x))
		p.valueInside(&kept.values, x)
	}
	copy(values[:], kept.values[g.column:])
	return values
}

// valueInside gives a replica that has left the problem's set the f of its projection. Outside, f may lie below f*.
func (p *pack) valueInside(values *Scalars, x *Block) {
	const rounding = 1e-28 // of a squared norm, by a second projection
	c := p.evaluator.constraint
	if c == nil || c.Set == nil {
		return
	}
	if p.inside == nil {
		p.inside = NewBlock(x.Dim, x.Width)
	}
	var outside, size, projected Scalars
	p.inside.Copy(x)
	c.Project(p.inside)
	p.inside.SquaredDistances(&outside, x)
	p.inside.SquaredNorms(&size)
	evaluated := false
	for r := range x.Width {
		if !(outside[r] > rounding*size[r]) {
			continue
		}
		if !evaluated {
			p.heed(p.evaluator.Values(&projected, p.inside))
			evaluated = true
		}
		values[r] = projected[r]
	}
}

// values is f(x_k), at a point whose gradient is in place.
func (g *group) values() Scalars {
	if g.pack.evaluator.Joint {
		return g.value
	}
	return g.valuesAt(&g.pack.atPoint, pointOf)
}

func pointOf(g *group) *Block { return g.X }

// gather puts one block of each group side by side.
func (p *pack) gather(block func(*group) *Block) *Block {
	if len(p.groups) == 1 {
		return block(p.groups[0])
	}
	for _, g := range p.groups {
		p.x.CopyColumns(g.column, block(g), 0, g.X.Width)
	}
	return p.x
}
