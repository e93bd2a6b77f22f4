package formula

import (
	"cmp"
	"math"
	"slices"
)

type kind uint8

const (
	kindConstant kind = iota
	kindCounter       // the i of a sum
	kindNumber        // one coordinate of a slot
	kindVector        // the coordinates of a slot that index names, or all of them
	kindApply         // a function, coordinate by coordinate
	kindSum           // over a span, as are the next three
	kindSumOfSquares
	kindProduct
	kindMaximum
	kindCall // what a runner leaves in a slot, given a point, a guard and a size
)

// node is a term of a formula: for each replica, one number or a vector. A vector has no length of
// its own; it takes that of the span over which it is summed or stored.
type node struct {
	term
	id     int // above those of its arguments
	vector bool
	varies bool // it depends on a slot, and not on i and constants alone
	level  int  // how many rounds of reductions and oracle calls must come before it
}

// term is what makes two nodes the same.
type term struct {
	kind  kind
	fn    *function
	args  [3]*node
	bits  uint64 // of a constant
	slot  int    // one of the arrays that a machine reads and writes
	row   int    // of kindNumber, from 0
	index *node  // of kindVector: a function of i that counts from 1
	span  *span
}

func (n *node) value() float64 { return math.Float64frombits(n.bits) }

func (n *node) is(value float64) bool { return n.kind == kindConstant && n.value() == value }

// arguments leaves out the unused places.
func (n *node) arguments() []*node {
	if end := slices.Index(n.args[:], nil); end >= 0 {
		return n.args[:end]
	}
	return n.args[:]
}

// span is the values of i that a vector runs over.
type span struct {
	first, count int
	terms        []int32 // all of them, if they are not consecutive
}

// anyLength is the span whose length a machine is told as it runs.
var anyLength = &span{first: 1, count: -1}

func (s *span) at(j int) int {
	if s.terms != nil {
		return int(s.terms[j])
	}
	return s.first + j
}

// graph makes nodes, each distinct one once, and simplifies them as it goes.
type graph struct {
	nodes  map[term]*node
	spans  map[[2]int]*span
	tables tables
	// regroup allows scalar factors and divisors of a vector to be gathered into one, which saves
	// passes over the vector and changes the rounding.
	regroup bool
	// stabilize allows a logarithm of exponentials to be put in a form that cannot overflow.
	stabilize bool
}

func newGraph() *graph {
	return &graph{
		nodes: map[term]*node{}, spans: map[[2]int]*span{},
		tables: tables{values: map[tableKey][]float64{}, positions: map[tableKey]positions{}},
	}
}

func (g *graph) node(t term) *node {
	if n, ok := g.nodes[t]; ok {
		return n
	}
	n := &node{term: t, id: len(g.nodes)}
	for _, a := range n.arguments() {
		n.vector, n.varies, n.level = n.vector || a.vector, n.varies || a.varies, max(n.level, a.level)
	}
	switch t.kind {
	case kindConstant:
	case kindCounter:
		n.vector = true
	case kindNumber, kindVector:
		n.vector, n.varies = t.kind == kindVector, true
	case kindApply:
		n.vector = n.vector || t.fn == broadcast
	case kindSum, kindSumOfSquares, kindProduct, kindMaximum, kindCall:
		n.vector, n.varies, n.level = t.kind == kindCall, true, n.level+1
	}
	g.nodes[t] = n
	return n
}

func (g *graph) constant(value float64) *node { return g.node(term{bits: math.Float64bits(value)}) }

func (g *graph) counter() *node { return g.node(term{kind: kindCounter}) }

func (g *graph) number(slot, row int) *node {
	return g.node(term{kind: kindNumber, slot: slot, row: row})
}

func (g *graph) vector(slot int) *node { return g.node(term{kind: kindVector, slot: slot}) }

func (g *graph) span(first, count int) *span {
	key := [2]int{first, count}
	if g.spans[key] == nil {
		g.spans[key] = &span{first: first, count: count}
	}
	return g.spans[key]
}

func (g *graph) negative(a *node) *node { return g.apply(minus, g.constant(0), a) }

// asVector repeats a scalar in every coordinate.
func (g *graph) asVector(a *node) *node {
	if a.vector {
		return a
	}
	return g.node(term{kind: kindApply, fn: broadcast, args: [3]*node{a}})
}

// apply gives a vector if any argument is one, however much it can be simplified.
func (g *graph) apply(fn *function, args ...*node) *node {
	t := term{kind: kindApply, fn: fn}
	copy(t.args[:], args)
	if fn.commutes && t.args[0].id > t.args[1].id {
		t.args[0], t.args[1] = t.args[1], t.args[0]
	}
	simple := g.simplify(fn, t.args)
	switch {
	case simple == nil:
		return g.node(t)
	case slices.ContainsFunc(args, func(a *node) bool { return a.vector }):
		return g.asVector(simple)
	}
	return simple
}

// simplify gives nil if it knows no shorter form. It keeps 0·a, which may not be a number.
func (g *graph) simplify(fn *function, args [3]*node) *node {
	var values [3]float64
	constant := true
	for i, a := range args {
		if a != nil {
			values[i], constant = a.value(), constant && a.kind == kindConstant
		}
	}
	switch a, b := args[0], args[1]; {
	case constant:
		return g.constant(fn.of(values[0], values[1], values[2]))
	case fn == choice && a.is(0):
		return args[2]
	case fn == choice && a.kind == kindConstant:
		return b
	case (fn == times || fn == timesOrZero) && a.is(1):
		return b
	case (fn == times || fn == timesOrZero || fn == divide) && b.is(1):
		return a
	case fn == power:
		return g.smallPower(a, b)
	case g.regroup && fn == divide && a.vector && !b.vector:
		return g.apply(times, a, g.apply(divide, g.constant(1), b))
	case g.regroup && fn == times:
		return cmp.Or(g.gatherFactors(a, b), g.gatherFactors(b, a))
	case g.stabilize:
		return g.stableForm(fn, a, b)
	}
	return nil
}

// gatherFactors turns s·(t·v) into (s·t)·v for scalars s and t.
func (g *graph) gatherFactors(s, product *node) *node {
	t, v := product.args[0], product.args[1]
	if s.vector || product.fn != times || t.vector == v.vector {
		return nil
	}
	if t.vector {
		t, v = v, t
	}
	return g.apply(times, g.apply(times, s, t), v)
}

// smallPower multiplies out whole and half powers, which is far faster than math.Pow.
func (g *graph) smallPower(base, exponent *node) *node {
	const highest = 16
	raised := func(base *node, n float64) *node { return g.apply(power, base, g.constant(n)) }
	switch n := exponent.value(); {
	case exponent.kind != kindConstant || !(math.Abs(n) <= highest) || math.Mod(n, 0.5) != 0:
		return nil
	case n == 0:
		return g.constant(1)
	case n < 0:
		return g.apply(divide, g.constant(1), raised(base, -n))
	case n == 1:
		return base
	case n != math.Floor(n):
		return g.apply(times, raised(base, n-0.5), g.apply(squareRoot, base))
	case math.Mod(n, 2) == 1:
		return g.apply(times, base, raised(base, n-1))
	case base.fn == squareRoot && base.args[0].kind == kindSumOfSquares:
		return raised(base.args[0], n/2)
	default:
		half := raised(base, n/2)
		return g.apply(times, half, half)
	}
}

// sum adds a up over a span. A nil span stands for a single number.
func (g *graph) sum(s *span, a *node) *node {
	switch {
	case s == nil:
		return a
	case !a.vector && s != anyLength:
		return g.apply(times, g.constant(float64(s.count)), a)
	case a.fn == times && a.args[0] == a.args[1] && a.vector:
		return g.node(term{kind: kindSumOfSquares, span: s, args: [3]*node{a.args[0]}})
	}
	return g.node(term{kind: kindSum, span: s, args: [3]*node{g.asVector(a)}})
}

func (g *graph) product(s *span, a *node) *node {
	if s == nil {
		return a
	}
	return g.node(term{kind: kindProduct, span: s, args: [3]*node{g.asVector(a)}})
}

func (g *graph) norm(s *span, a *node) *node {
	if s == nil {
		return g.apply(absolute, a)
	}
	return g.apply(squareRoot, g.sum(s, g.apply(times, a, a)))
}

// reachable lists the roots and all that they depend on, arguments first.
func reachable(roots ...*node) []*node {
	seen := map[*node]bool{}
	var found []*node
	for pending := slices.Clone(roots); len(pending) > 0; {
		n := pending[len(pending)-1]
		if pending = pending[:len(pending)-1]; !seen[n] {
			seen[n], found, pending = true, append(found, n), append(pending, n.arguments()...)
		}
	}
	slices.SortFunc(found, func(a, b *node) int { return a.id - b.id })
	return found
}
