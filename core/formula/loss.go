package formula

import (
	"fmt"
	"slices"

	"github.com/expr-lang/expr/ast"

	"driftscope/core/vec"
)

// rowLevel is above any level that a formula reaches by itself. With a row's numbers at this
// level, all the work on rows falls in one loop, between what comes before and what comes after.
const rowLevel = 1 << 20

// Loss is a compiled function of a data row's score z = aᵀx and target y, and of x itself.
type Loss struct {
	differentiable
	extra int
}

// CompileLoss compiles a loss whose x has this many weights, followed by the extra unknowns.
// In the formula, x and d cover the weights alone.
func CompileLoss(source string, weights int, extra []string) (*Loss, error) {
	return compileLoss(source, weights, extra, func(c *compiler, tree ast.Node, _ map[string]*node) *node { return c.expression(tree) })
}

// compileLoss sums over the rows what measure makes of the formula and of its own names.
func compileLoss(source string, weights int, extra []string, measure func(*compiler, ast.Node, map[string]*node) *node) (*Loss, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	c := newCompiler(newGraph(), source).withCoordinates(weights)
	ofRow := func(slot int) *node {
		n := c.vector(slot)
		n.level = rowLevel
		return n
	}
	names, isCoordinate := map[string]*node{"z": ofRow(slotScores), "y": ofRow(slotTargets)}, c.reserved
	c.reserved = func(name string) bool { return isCoordinate(name) || names[name] != nil }
	for i, name := range extra {
		if err := checkName(name, c.reserved); err != nil {
			return nil, fmt.Errorf("extra: %w", err)
		}
		names[name] = c.number(slotX, weights+i)
	}
	c.lookup = func(n *ast.IdentifierNode) *node { return c.lossName(n, names[n.Value]) }
	loss := measure(c, tree, names)
	if c.err != nil {
		return nil, c.err
	}
	total := c.sum(anyLength, c.apply(timesOrZero, ofRow(slotWeights), loss))
	return &Loss{newDifferentiable(c, total, map[int]int{slotX: slotGradient, slotScores: slotSlopes}), len(extra)}, nil
}

func (c *compiler) lossName(n *ast.IdentifierNode, own *node) *node {
	switch {
	case own != nil && own.vector && c.scope() != nil:
		return c.fail(n, "%s differs from row to row, and a sum runs over the weights alone; the mean over the rows is taken for you", n.Value)
	case own != nil:
		return own
	case n.Value == "x" && c.scope() == nil:
		return c.fail(n, "x is the vector of weights; write z for the row's score, or sum(…), norm(x) or x[1]")
	}
	if known := c.coordinateName(n); known != nil {
		return known
	}
	return c.fail(n, "unknown name %q; a loss has the score z, the target y, the weights x[i] inside sum(…), and the names in extra", n.Value)
}

// Pulls reports whether the loss of a row with target y ever falls as its score goes up, and as it
// goes down. A class with neither has no gradient.
func (l *Loss) Pulls(y float64) (up, down bool) {
	scores := []float64{-1000, -30, -3, -0.3, 0.3, 3, 30, 1000}
	filled := func(dim int, value float64) *vec.Block {
		return &vec.Block{Dim: dim, Width: 1, Data: slices.Repeat([]float64{value}, dim)}
	}
	e, slopes := l.Evaluator(1, Gradient), filled(len(scores), 0)
	for _, unknown := range []float64{-0.7, 0.7} {
		e.Begin(filled(l.dim+l.extra, unknown))
		e.Add(slopes, &vec.Block{Dim: len(scores), Width: 1, Data: scores}, filled(len(scores), y), filled(len(scores), 1))
		for _, slope := range slopes.Data {
			up, down = up || slope < 0, down || slope > 0
		}
	}
	return up, down
}

// LossEvaluator computes Σ weight·loss over rows that come in chunks, for blocks of one width:
// [LossEvaluator.Begin], any number of [LossEvaluator.Add], then [LossEvaluator.Finish]. What does
// not depend on the row is computed in the first and the last.
type LossEvaluator struct {
	m                   *machine
	before, rows, after []loop
	value               vec.Scalars
}

// Evaluator returns an evaluator for one goroutine.
func (l *Loss) Evaluator(width int, results Results) *LossEvaluator {
	m := newMachine(l.programs[results](), lossSlots, l.dim, width, longestTile)
	e := &LossEvaluator{m: m, before: m.loops}
	if at := slices.IndexFunc(m.loops, func(l loop) bool { return l.span == anyLength }); at >= 0 {
		e.before, e.rows, e.after = m.loops[:at], m.loops[at:at+1], m.loops[at+1:]
	}
	m.slots[slotValue] = e.value[:]
	return e
}

// SetInterrupt gives long evaluations a function to poll. They end early once it returns true.
func (e *LossEvaluator) SetInterrupt(interrupted func() bool) { e.m.interrupted = interrupted }

// Begin starts a sum at x, which must stay as it is until the sum is finished.
func (e *LossEvaluator) Begin(x *vec.Block) {
	e.m.slots[slotX] = x.Data
	e.m.reset()
	e.m.runLoops(e.before, 0)
}

// Add takes in a chunk of rows, each a coordinate of the blocks, and sets slopes to weight·∂loss/∂z.
// slopes may be nil if the gradient is not wanted. A row of weight 0 counts for nothing, whatever its
// loss; such padding leaves a replica's bits as they are if chunks are multiples of 4 long.
func (e *LossEvaluator) Add(slopes, z, y, weight *vec.Block) {
	s := e.m.slots
	s[slotScores], s[slotTargets], s[slotWeights] = z.Data, y.Data, weight.Data
	if slopes != nil {
		slopes.Zero()
		s[slotSlopes] = slopes.Data
	}
	e.m.runLoops(e.rows, z.Dim)
}

// Finish gives the sum, and adds to gradient its derivative in x and the extra unknowns at fixed
// z. The caller adds Σ slope·a. Either may be nil if it is not wanted.
func (e *LossEvaluator) Finish(value *vec.Scalars, gradient *vec.Block) {
	if gradient != nil {
		e.m.slots[slotGradient] = gradient.Data
	}
	e.m.runLoops(e.after, 0)
	if value != nil {
		*value = e.value
	}
}
