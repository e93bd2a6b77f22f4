package formula

import (
	"math"
	"slices"
	"sync"

	"github.com/expr-lang/expr/ast"
)

// adjoint is part of a derivative: factor·value. Keeping the constant apart lets the signs and
// coefficients along a chain cost one multiplication in all.
type adjoint struct {
	factor float64
	value  *node
	span   *span // over which it runs; nil outside any sum
}

// differentiate gives the derivatives of f in whatever it reads of the given slots, by reverse
// mode, as terms to add to the slots that those map to.
func (g *graph) differentiate(f *node, slots map[int]int) []output {
	nodes, active := reachable(f), map[*node]bool{}
	for _, n := range nodes {
		_, wanted := slots[n.slot]
		active[n] = wanted && (n.kind == kindNumber || n.kind == kindVector) ||
			slices.ContainsFunc(n.arguments(), func(a *node) bool { return active[a] })
	}
	hasKinks := slices.ContainsFunc(nodes, func(n *node) bool {
		return active[n] && (n.fn == absolute || n.fn == smaller || n.fn == larger)
	})
	var outputs []output
	adjoints := map[*node][]adjoint{f: {{1, g.constant(1), nil}}}
	for _, n := range slices.Backward(nodes) {
		if !active[n] {
			continue
		}
		for _, w := range g.total(n, adjoints[n]) {
			if n.kind == kindNumber || n.kind == kindVector {
				outputs = append(outputs, output{slot: slots[n.slot], row: n.row, index: n.index, span: w.span, value: w.value, add: true, factor: w.factor})
			}
			for i, a := range n.arguments() {
				if !active[a] {
					continue
				}
				var tie *node
				if hasKinks {
					tie = g.tieOf(n, i, active)
				}
				if part := g.chain(w, n, i, tie); part.factor != 0 {
					adjoints[a] = append(adjoints[a], part)
				}
			}
		}
	}
	return outputs
}

// total adds up the parts of n's adjoint: into one for each span, or one in all if n is a scalar.
func (g *graph) total(n *node, parts []adjoint) []adjoint {
	if n.kind == kindVector {
		return parts // each is added to the gradient in one pass, which is what adding it here would take
	}
	sums := g.bySpan(parts)
	if n.vector {
		return sums
	}
	for i, w := range sums {
		sums[i] = adjoint{w.factor, g.sum(w.span, w.value), nil}
	}
	return g.bySpan(sums)
}

func (g *graph) bySpan(parts []adjoint) []adjoint {
	var sums []adjoint
	for _, w := range parts {
		i := slices.IndexFunc(sums, func(sum adjoint) bool { return sum.span == w.span })
		if i < 0 {
			sums = append(sums, w)
			continue
		}
		switch sum := &sums[i]; {
		case sum.value == w.value && sum.factor != -w.factor:
			sum.factor += w.factor
		case sum.factor == w.factor:
			sum.value = g.apply(plus, sum.value, w.value)
		case sum.factor == -w.factor:
			sum.value = g.apply(minus, sum.value, w.value)
		default:
			sum.factor, sum.value = 1, g.apply(plus, g.apply(times, g.constant(sum.factor), sum.value), g.apply(times, g.constant(w.factor), w.value))
		}
	}
	return sums
}

// tieOf is true where n is a kink written as a test, z > 0 ? z : 0 or (z > 0)*z, and its i-th
// argument is one of two sides that meet. Such a kink must take ½ of each to cancel one of abs or
// max. It gives nil for any other node, and where a side may be infinitely steep.
func (g *graph) tieOf(n *node, i int, active map[*node]bool) *node {
	var test, side, otherSide *node
	switch {
	case n.fn == choice && i > 0:
		test, side, otherSide = n.args[0], n.args[1], n.args[2]
	case n.fn == times:
		test, side, otherSide = n.args[1-i], n.args[i], g.constant(0)
	default:
		return nil
	}
	if test.fn != less && test.fn != lessOrEqual || !active[test] {
		return nil
	}
	if slices.ContainsFunc(reachable(side, otherSide), func(n *node) bool { return active[n] && n.fn != nil && (n.fn == squareRoot || n.fn.slow) }) {
		return nil
	}
	return g.apply(times, g.apply(equal, test.args[0], test.args[1]), g.apply(equal, side, otherSide))
}

// chain passes n's adjoint w on to its i-th argument. The slope is ½ where tie, if not nil, is true.
func (g *graph) chain(w adjoint, n *node, i int, tie *node) adjoint {
	var slope *node
	switch a := n.args[0]; {
	case n.fn == times && a == n.args[1]: // the first factor of a square takes both shares
		slope, w.factor = a, []float64{2 * w.factor, 0}[i]
	case n.kind == kindSum:
		slope, w.span = g.constant(1), n.span
	case n.kind == kindSumOfSquares:
		slope, w.span, w.factor = a, n.span, 2*w.factor
	case n.kind == kindProduct:
		slope, w.span = g.productOfOthers(n.span, a), n.span
	case n.kind == kindMaximum: // the largest terms share it
		isLargest := g.apply(equal, a, n)
		slope, w.span = g.apply(divide, isLargest, g.sum(n.span, isLargest)), n.span
	default:
		names := map[string]*node{"a": a, "b": n.args[1], "c": n.args[2], "y": n}
		slope = newCompiler(g, "").withNames(names).expression(slopeTree(n.fn.slopes[i]))
	}
	if tie != nil {
		slope = g.apply(choice, tie, g.constant(0.5), slope)
	}
	if slope.fn == broadcast {
		slope = slope.args[0]
	}
	if factor := w.factor * slope.value(); slope.kind == kindConstant && math.Abs(factor) <= math.MaxFloat64 {
		w.factor = factor
	} else {
		w.value = g.apply(timesOrZero, w.value, slope)
	}
	return w
}

// productOfOthers is the slope of a product in each term, which division alone cannot supply
// when one of them is 0.
func (g *graph) productOfOthers(s *span, a *node) *node {
	isZero, nonzero := g.apply(equal, a, g.constant(0)), g.apply(choice, a, a, g.constant(1))
	otherZeros := g.apply(minus, g.sum(s, isZero), isZero)
	return g.apply(choice, otherZeros, g.constant(0), g.apply(divide, g.product(s, nonzero), nonzero))
}

var slopeTrees sync.Map

func slopeTree(source string) ast.Node {
	tree, ok := slopeTrees.Load(source)
	if !ok {
		parsed, err := parse(source)
		if err != nil {
			panic(err)
		}
		tree, _ = slopeTrees.LoadOrStore(source, parsed)
	}
	return tree.(ast.Node)
}
