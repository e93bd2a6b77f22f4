package formula

import (
	"math"
	"slices"

	"github.com/expr-lang/expr/ast"
)

// addReductions adds the functions that turn vectors into numbers. over compiles their arguments,
// and finds the span that these share and its length.
func (c *compiler) addReductions(over func(call ast.Node, name string, args []ast.Node) ([]*node, *span, *node)) {
	add := func(name string, arity int, reduce func(a []*node, s *span, length *node) *node) {
		c.define(name, arity, func(call ast.Node, args []ast.Node) *node { return reduce(over(call, name, args)) })
	}
	add("sum", 1, func(a []*node, s *span, _ *node) *node { return c.sum(s, a[0]) })
	add("prod", 1, func(a []*node, s *span, _ *node) *node { return c.product(s, a[0]) })
	add("mean", 1, func(a []*node, s *span, length *node) *node { return c.apply(divide, c.sum(s, a[0]), length) })
	add("max", 1, func(a []*node, s *span, _ *node) *node { return c.maximum(s, a[0]) })
	add("min", 1, func(a []*node, s *span, _ *node) *node { return c.negative(c.maximum(s, c.negative(a[0]))) })
	add("logsumexp", 1, func(a []*node, s *span, _ *node) *node { return c.logSumExp(s, a[0]) })
	c.forms["norm"] = form{arity: 1, optional: true, compile: func(call ast.Node, args []ast.Node) *node {
		a, s, _ := over(call, "norm", args)
		switch {
		case len(a) == 1:
			return c.norm(s, a[0])
		case a[1].vector || a[1].kind == kindConstant && !(a[1].value() >= 0):
			return c.fail(args[1], "the p of norm(a, p) is one number from 0 to inf")
		}
		return c.pNorm(s, a[0], a[1])
	}}
	add("dot", 2, func(a []*node, s *span, _ *node) *node { return c.sum(s, c.apply(times, a[0], a[1])) })
	add("len", 1, func(_ []*node, _ *span, length *node) *node { return length })
}

func (g *graph) maximum(s *span, a *node) *node {
	if s == nil || !a.vector {
		return a
	}
	return g.node(term{kind: kindMaximum, span: s, args: [3]*node{a}})
}

// pNorm is NumPy's: p = 0 counts the coordinates that are not 0.
func (g *graph) pNorm(s *span, a, p *node) *node {
	size := g.apply(absolute, a)
	switch {
	case p.is(0):
		return g.sum(s, g.apply(notEqual, a, g.constant(0)))
	case p.is(1):
		return g.sum(s, size)
	case p.is(2):
		return g.norm(s, a)
	case p.is(math.Inf(1)):
		return g.maximum(s, size)
	}
	// Dividing by the largest keeps a high power within range.
	largest := g.apply(frozen, g.maximum(s, size))
	scale := g.apply(choice, largest, largest, g.constant(1))
	powers := g.sum(s, g.apply(power, g.apply(divide, size, scale), p))
	return g.apply(times, scale, g.apply(power, powers, g.apply(divide, g.constant(1), p)))
}

// addVectorFunctions adds the functions of rules and noises, in which a name is a whole vector of length d.
func (c *compiler) addVectorFunctions(d *node) {
	c.regroup = true
	c.addReductions(func(_ ast.Node, _ string, args []ast.Node) ([]*node, *span, *node) {
		values := c.expressions(args)
		if s := spanOf(values...); s != nil {
			return values, s, d
		}
		return values, nil, c.constant(1)
	})
	c.define("unit", 1, func(_ ast.Node, args []ast.Node) *node {
		a := c.expression(args[0])
		norm := c.norm(spanOf(a), a)
		return c.apply(times, a, c.apply(choice, norm, c.apply(divide, c.constant(1), norm), c.constant(0)))
	})
	c.define("clip", 2, func(_ ast.Node, args []ast.Node) *node {
		a, limit := c.expression(args[0]), c.scalar(args[1], "the length that clip cuts to")
		norm := c.norm(spanOf(a), a)
		return c.apply(times, a, c.apply(choice, c.apply(lessOrEqual, norm, limit), c.constant(1), c.apply(divide, limit, norm)))
	})
}

func spanOf(values ...*node) *span {
	if slices.ContainsFunc(values, func(n *node) bool { return n.vector }) {
		return anyLength
	}
	return nil
}

func (c *compiler) expressions(trees []ast.Node) []*node {
	values := make([]*node, len(trees))
	for i, tree := range trees {
		values[i] = c.expression(tree)
	}
	return values
}

func (c *compiler) scalar(tree ast.Node, what string) *node {
	value := c.expression(tree)
	if value.vector {
		return c.fail(tree, "%s must be a scalar, and this is a vector; norm(…), sum(…) and mean(…) give scalars", what)
	}
	return value
}
