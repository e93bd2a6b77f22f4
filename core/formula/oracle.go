package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// asking is what a piece of a rule knows of its calls to the oracle.
type asking struct {
	draws    []draw // one for each node of kindCall, whose row is its index
	answers  map[questionAt]asked
	coins    int
	separate int // the calls of fresh so far
	randoms  int // and of normal and uniform
}

// A question is what a call asks for. The first two are of a batch, and are billed.
type question uint8

const (
	askGradient question = iota
	askLoss
	askProjection
	askLargest
	askNormal
	askUniform
)

type questionAt struct {
	question
	point *node
}

// draw says what a call asks, and of which batch or random stream.
type draw struct {
	question
	batch      int  // 0 for the present one
	paid       bool // it is billed elsewhere
	conditions []*node
}

// asked is the present batch's gradient or loss at one point. It is at hand where done is true.
type asked struct {
	value, done *node
	guards      []*node
}

// stream numbers the n-th coin or separate batch of a piece apart from those of the others.
func (which Piece) stream(n int) int { return n*int(pieceCount) + int(which) }

func (p *piece) addOracle() {
	p.answers = map[questionAt]asked{}
	p.define("grad", 1, func(call ast.Node, args []ast.Node) *node {
		return p.gradient(call, p.asVector(p.expression(args[0])))
	})
	p.define("loss", 1, func(call ast.Node, args []ast.Node) *node {
		return p.present(call, questionAt{askLoss, p.asVector(p.expression(args[0]))})
	})
	p.define("fresh", 2, func(call ast.Node, args []ast.Node) *node {
		point, size := p.asVector(p.expression(args[0])), p.scalar(args[1], "the size of a batch")
		if n := size.value(); p.binding == nil && size.kind == kindConstant && !(n >= 1 && n == math.Floor(n)) {
			return p.fail(args[1], "the size of a batch must be a whole number from 1, not %g", n)
		}
		p.separate++
		return p.ask(call, draw{batch: 1 + p.which.stream(p.separate-1)}, point, p.guard(), size)
	})
	p.define("coin", 1, func(call ast.Node, args []ast.Node) *node {
		chance := p.scalar(args[0], "the probability of a coin")
		if n := chance.value(); p.binding == nil && chance.kind == kindConstant && !(n >= 0 && n <= 1) {
			return p.fail(args[0], "a probability must be from 0 to 1, not %g", n)
		}
		if p.coins++; p.coins > MaxDraws {
			return p.fail(call, "one piece of a rule may toss %d coins", MaxDraws)
		}
		return p.apply(less, p.number(slotInputs, rowCoins+p.coins-1), chance)
	})
}

// guard is 1 for the replicas that take the branch being compiled. A test of vectors chooses
// coordinates, and so spares no replica a gradient.
func (p *piece) guard() *node {
	guard := p.constant(1)
	for _, condition := range p.conditions {
		if !condition.vector {
			guard = p.apply(choice, condition, guard, p.constant(0))
		}
	}
	return guard
}

func (p *piece) gradient(at ast.Node, point *node) *node {
	return p.present(at, questionAt{askGradient, point})
}

// present puts a question to the present batch, for those replicas that do not have the answer yet.
func (p *piece) present(at ast.Node, q questionAt) *node {
	guard, known := p.guard(), p.answers[q]
	switch {
	case known.value == nil:
		known.value, known.done = p.ask(at, draw{question: q.question}, q.point, guard, nil), guard
	case known.covers(guard):
		return known.value
	default:
		missing := p.apply(choice, known.done, p.constant(0), guard)
		known.value = p.apply(choice, known.done, known.value, p.ask(at, draw{question: q.question}, q.point, missing, nil))
		known.done = p.apply(choice, known.done, p.constant(1), guard)
		if guard.is(1) {
			known.done = guard
		}
	}
	known.guards = append(known.guards, guard)
	p.answers[q] = known
	return known.value
}

func (a asked) covers(guard *node) bool { return a.done.is(1) || slices.Contains(a.guards, guard) }

// ask makes a call. A loss is the first coordinate of its result.
func (p *piece) ask(at ast.Node, d draw, point, guard, size *node) *node {
	switch {
	case guard.is(0) && d.question == askLoss:
		return p.constant(0)
	case guard.is(0):
		return p.asVector(p.constant(0))
	case len(p.draws) >= MaxDraws && p.binding == nil:
		return p.fail(at, "one piece of a rule may take %d gradients, with its losses, random vectors, prox and topk", MaxDraws)
	}
	d.conditions = slices.Clone(p.conditions)
	p.draws = append(p.draws, d)
	call := p.node(term{kind: kindCall, slot: p.newSlot(), row: len(p.draws) - 1, args: [3]*node{point, guard, size}})
	if d.question == askLoss {
		return p.node(term{kind: kindNumber, slot: call.slot, args: [3]*node{call}})
	}
	return call
}

// calls lists the gradients and losses on which the results depend.
func (p *piece) calls() []*node {
	return slices.DeleteFunc(p.used(), func(n *node) bool { return n.kind != kindCall || p.draws[n.row].question > askLoss })
}

// isG reports whether n is the present batch's gradient at x, for every replica.
func (p *piece) isG(n *node) bool {
	return p.isPresentGradient(n) && n.args[0] == p.vector(slotX) && n.args[1].is(1)
}

func (p *piece) isPresentGradient(n *node) bool {
	return n.kind == kindCall && p.draws[n.row].question == askGradient && n.args[2] == nil
}

// shareLosses frees each loss that comes with a gradient at the same point.
func (p *piece) shareLosses() {
	calls := p.calls()
	for _, n := range calls {
		comesWith := func(other *node) bool {
			return p.isPresentGradient(other) && other.args[0] == n.args[0] && (other.args[1].is(1) || other.args[1] == n.args[1])
		}
		if d := &p.draws[n.row]; d.question == askLoss && slices.ContainsFunc(calls, comesWith) {
			d.paid = true
		}
	}
}

// shareDraws finds what one draw can serve twice.
func (t *translation) shareDraws() {
	estimate, asksPresent := t.pieces[Estimate], false
	calls := estimate.calls()
	// The gradient at x of the batch that formed v is the estimate's g.
	hasG := slices.ContainsFunc(calls, estimate.isG)
	for _, p := range []*piece{t.pieces[FirstValues], t.pieces[Move]} {
		for _, n := range p.calls() {
			if d := &p.draws[n.row]; d.batch == 0 {
				asksPresent, d.paid = true, hasG && n.args[0] == p.vector(slotX)
			}
		}
	}
	for _, p := range t.pieces {
		p.shareLosses()
	}
	// A refresh that stands in for the present batch takes its random stream, as those of SPIDER
	// and PAGE do, so that the typed rules meet the same noise.
	at := slices.IndexFunc(calls, func(n *node) bool { return n.args[2] != nil })
	if at < 0 || asksPresent {
		return
	}
	refresh := &estimate.draws[calls[at].row]
	if !slices.ContainsFunc(calls, func(n *node) bool {
		return n.args[2] == nil && !estimate.exclusive(refresh.conditions, estimate.draws[n.row].conditions)
	}) {
		refresh.batch = 0
	}
}

// exclusive reports whether no replica can take both branches.
func (p *piece) exclusive(a, b []*node) bool {
	denies := func(a, b []*node) bool {
		return slices.ContainsFunc(a, func(c *node) bool { return !c.vector && slices.Contains(b, p.not(c)) })
	}
	return denies(a, b) || denies(b, a)
}

// eachBilled visits the gradients that an update may be billed for.
func (t *translation) eachBilled(visit func(guard, size *node)) {
	for _, p := range []*piece{t.pieces[Move], t.pieces[Estimate]} {
		for _, n := range p.calls() {
			if !p.draws[n.row].paid {
				visit(n.args[1], n.args[2])
			}
		}
	}
}

func (t *translation) fixedCalls() int {
	calls, fixed := 0, true
	t.eachBilled(func(guard, size *node) { calls, fixed = calls+1, fixed && guard.is(1) && size == nil })
	// First values that draw make the first update dearer than the rest.
	if !fixed || slices.ContainsFunc(t.pieces[FirstValues].calls(), func(n *node) bool { return !t.pieces[FirstValues].draws[n.row].paid }) {
		return 0
	}
	return calls
}

// cost is so many of the lane's batches, and the separate ones.
type cost struct {
	batches float64
	fresh   []freshCost
}

// freshCost is a separate batch, and the share of the updates that draw it.
type freshCost struct{ share, size float64 }

func (t *translation) meanCost() (c cost) {
	t.eachBilled(func(guard, size *node) {
		if size == nil {
			c.batches += meanOf(guard)
		} else {
			c.fresh = append(c.fresh, freshCost{meanOf(guard), max(1, meanOf(size))})
		}
	})
	return c
}

// meanOf averages a function of k and coins, and gives 1 for any other.
func meanOf(n *node) float64 {
	f := newFunction(n)
	if slices.ContainsFunc(f.steps, func(s step) bool {
		return s.kind != kindConstant && s.kind != kindApply && (s.kind != kindNumber || s.slot != slotInputs || s.row != rowK && s.row < rowCoins)
	}) {
		return 1
	}
	// Most periods divide this count. The first coin is spread evenly, and the others quasi-randomly.
	count := min(25200, 5_000_000/len(f.steps))
	e, inputs, total := f.NewEvaluator(), make([]float64, rowCoins+MaxDraws), 0.0
	lastRow := rowCoins // that is read
	for _, s := range f.steps {
		if s.kind == kindNumber {
			lastRow = max(lastRow, s.row)
		}
	}
	for k := range count {
		inputs[rowK] = float64(k)
		_, inputs[rowCoins] = math.Modf((float64(k)*9631 + 0.5) / float64(count))
		for i := rowCoins + 1; i <= lastRow; i++ {
			_, inputs[i] = math.Modf(float64(k) * math.Cbrt(float64(i)+0.5))
		}
		total += e.Value(inputs)
	}
	return total / float64(count)
}
