package formula

import "math"

// safeExponent is a size of a up to which exp(a), and a sum of many such, is far from overflow.
const safeExponent = 600

// stableForm rewrites the textbook spellings of the logistic loss and its kin, which overflow or
// cancel long before their values do. It gives nil for any other term.
func (g *graph) stableForm(fn *function, a, b *node) *node {
	switch fn {
	case minus:
		if a.is(1) && b.fn == logistic { // 1 − σ(u) = σ(−u)
			return g.apply(logistic, g.opposite(b.args[0]))
		}
	case divide:
		switch u := exponentBesideOne(b); {
		case u != nil && a.is(1): // 1/(1 + eᵘ) = σ(−u)
			return g.apply(logistic, g.opposite(u))
		case u != nil && a.fn == exponential && a.args[0] == u: // eᵘ/(1 + eᵘ) = σ(u)
			return g.apply(logistic, u)
		}
	case logOfOnePlus:
		if a.fn == exponential {
			return g.apply(softPlus, a.args[0])
		}
	case logarithm:
		return g.stableLogarithm(a)
	}
	return nil
}

func (g *graph) stableLogarithm(a *node) *node {
	switch first, second := a.args[0], a.args[1]; {
	case exponentBesideOne(a) != nil:
		return g.apply(softPlus, exponentBesideOne(a))
	case a.fn == logistic:
		return g.negative(g.apply(softPlus, g.opposite(first)))
	case a.fn == plus && first.fn == exponential && second.fn == exponential:
		return g.logAddExp(first.args[0], second.args[0])
	case a.kind == kindSum && first.fn == exponential:
		return g.logSumExp(a.span, first.args[0])
	case a.fn == hyperbolicCosine:
		size := g.apply(absolute, first)
		return g.apply(choice, g.isSafe(size), g.plainLogarithm(a), g.apply(minus, size, g.constant(math.Ln2)))
	}
	return nil
}

// exponentBesideOne gives the u of 1 + exp(u), or nil.
func exponentBesideOne(n *node) *node {
	for i := range 2 {
		if n.fn == plus && n.args[i].is(1) && n.args[1-i].fn == exponential {
			return n.args[1-i].args[0]
		}
	}
	return nil
}

// opposite is −a, with no double negation.
func (g *graph) opposite(a *node) *node {
	if a.fn == minus && a.args[0].is(0) {
		return a.args[1]
	}
	return g.negative(a)
}

func (g *graph) isSafe(size *node) *node { return g.apply(less, size, g.constant(safeExponent)) }

func (g *graph) plainLogarithm(a *node) *node {
	return g.node(term{kind: kindApply, fn: logarithm, args: [3]*node{a}})
}

// logAddExp is log(eᵃ + eᵇ).
func (g *graph) logAddExp(a, b *node) *node {
	distance := g.apply(absolute, g.apply(minus, a, b))
	return g.apply(plus, g.apply(larger, a, b), g.apply(softPlus, g.negative(distance)))
}

// logSumExp is log Σ eᵃ, as m + log Σ eᵃ⁻ᵐ. The shift m is the largest term where that is needed.
func (g *graph) logSumExp(s *span, a *node) *node {
	largest := g.apply(frozen, g.maximum(s, a))
	shift := g.apply(choice, g.isSafe(g.apply(absolute, largest)), g.constant(0), largest)
	return g.apply(plus, shift, g.plainLogarithm(g.sum(s, g.apply(exponential, g.apply(minus, a, shift)))))
}
