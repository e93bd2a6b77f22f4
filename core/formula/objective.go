package formula

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/expr-lang/expr/ast"

	"driftscope/core/vec"
)

// The slots of objectives and losses.
const (
	slotX = iota
	slotGradient
	slotValue
	slotScores
	slotTargets
	slotWeights
	slotSlopes
	lossSlots
)

// Results says what an evaluator is to compute.
type Results uint8

// The results, which may be joined by |.
const (
	Value Results = 1 << iota
	Gradient
)

// differentiable has a program for each choice of results, made when first asked for.
type differentiable struct {
	dim      int
	notes    []string
	programs [Value | Gradient + 1]func() *program
}

// newDifferentiable takes derivatives in the slots that are keys of slopes.
func newDifferentiable(c *compiler, f *node, slopes map[int]int) differentiable {
	d, g := differentiable{dim: c.coordinates.dim, notes: c.coordinates.notes}, c.graph
	// The gradient is made at once, so that its bits do not depend on what was asked for first.
	value, gradient := []output{{slot: slotValue, value: f}}, g.differentiate(f, slopes)
	var graphLock sync.Mutex
	for results, outputs := range map[Results][]output{Value: value, Gradient: gradient, Value | Gradient: slices.Concat(value, gradient)} {
		d.programs[results] = sync.OnceValue(func() *program {
			graphLock.Lock()
			defer graphLock.Unlock()
			return g.compile(outputs, nil)
		})
	}
	return d
}

// Notes states the range of each sum or product that leaves some i out.
func (d *differentiable) Notes() []string { return slices.Clone(d.notes) }

// Objective is a compiled function of x.
type Objective struct{ differentiable }

// CompileObjective compiles a function of x. With dim = 0 the dimension is the highest coordinate
// that the formula names, and at least 10 if it has a sum or uses d.
func CompileObjective(source string, dim int) (*Objective, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	if dim < 0 || dim > MaxDim {
		return nil, fmt.Errorf("dim is %d, and must be from 1 to %d", dim, MaxDim)
	}
	if dim == 0 {
		dim = impliedDim(tree)
	}
	c := newCompiler(newGraph(), source).withCoordinates(dim)
	c.lookup = c.objectiveName
	f := c.expression(tree)
	if x := c.coordinates.bareX; x != nil && dim > 1 && !c.coordinates.othersNamed {
		c.fail(x, "this x reads only x1 of the %d coordinates; write sum(…) around it to add them all up, or x1 if that is meant", dim)
	}
	if c.err != nil {
		return nil, c.err
	}
	return &Objective{newDifferentiable(c, f, map[int]int{slotX: slotGradient})}, nil
}

func (c *compiler) objectiveName(n *ast.IdentifierNode) *node {
	switch known := c.coordinateName(n); {
	case known != nil:
		return known
	case n.Value == "x":
		c.coordinates.bareX = cmp.Or[ast.Node](c.coordinates.bareX, n)
		return c.load(n, c.constant(1))
	case n.Value == "y" && c.scope() != nil:
		return c.fail(n, "inside a sum x is short for x[i], so y is unclear; write x1 and x2")
	case n.Value == "y":
		return c.load(n, c.constant(2))
	}
	return c.fail(n, "unknown name %q; coordinates are x1, x2, … (x and y for short), or x[i] inside sum(…)", n.Value)
}

// Dim is the number of coordinates.
func (o *Objective) Dim() int { return o.dim }

// ObjectiveEvaluator computes an objective for blocks of one width.
type ObjectiveEvaluator struct {
	objective   *Objective
	width       int
	machines    [Value | Gradient + 1]*machine // made when first needed
	value       vec.Scalars
	interrupted func() bool
}

// Evaluator returns an evaluator for one goroutine.
func (o *Objective) Evaluator(width int) *ObjectiveEvaluator {
	return &ObjectiveEvaluator{objective: o, width: width}
}

// SetInterrupt gives long evaluations a function to poll. They end early once it returns true.
func (e *ObjectiveEvaluator) SetInterrupt(interrupted func() bool) { e.interrupted = interrupted }

// Values sets dst = f(x).
func (e *ObjectiveEvaluator) Values(dst *vec.Scalars, x *vec.Block) { e.run(Value, dst, nil, x) }

// Gradients sets dst = ∇f(x).
func (e *ObjectiveEvaluator) Gradients(dst, x *vec.Block) { e.run(Gradient, nil, dst, x) }

// ValuesAndGradients computes both, and their common terms once.
func (e *ObjectiveEvaluator) ValuesAndGradients(values *vec.Scalars, gradients, x *vec.Block) {
	e.run(Value|Gradient, values, gradients, x)
}

func (e *ObjectiveEvaluator) run(results Results, values *vec.Scalars, gradients, x *vec.Block) {
	if o := e.objective; e.machines[results] == nil {
		e.machines[results] = newMachine(o.programs[results](), slotValue+1, o.dim, e.width, o.dim)
	}
	m := e.machines[results]
	m.slots[slotX], m.slots[slotValue], m.interrupted = x.Data, e.value[:], e.interrupted
	if gradients != nil {
		gradients.Zero()
		m.slots[slotGradient] = gradients.Data
	}
	m.run(0)
	if values != nil {
		*values = e.value
	}
}
