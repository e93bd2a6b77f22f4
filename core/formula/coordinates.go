package formula

import (
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"
)

// coordinates is what a compiler keeps for a formula that names the coordinates of x.
type coordinates struct {
	dim   int
	scope *scope // the innermost open sum
	notes []string
	// The first of each, since x[1] counts from 1 and x[1:] from 0.
	subscript, slice ast.Node
	// bareX is the first x that stands for x1, and othersNamed says that a later coordinate is named too.
	bareX       ast.Node
	othersNamed bool
}

// scope is a sum, or another reduction, being compiled.
type scope struct {
	indices []index
	sliced  int // the length of its slices, if it has any
	counted bool
}

// index is a subscript that depends on i.
type index struct {
	value *node
	at    ast.Node
}

func (c *compiler) withCoordinates(dim int) *compiler {
	c.coordinates, c.stabilize = &coordinates{dim: dim}, true
	c.reserved = func(name string) bool {
		_, isCoordinate := coordinateNumber(name)
		return isCoordinate || name == "x" || name == "y" || name == "i" || name == "d"
	}
	c.addReductions(c.overCoordinates)
	return c
}

func (c *compiler) scope() *scope {
	if c.coordinates == nil {
		return nil
	}
	return c.coordinates.scope
}

// coordinateName compiles the names that objectives and losses share, and gives nil for others.
func (c *compiler) coordinateName(n *ast.IdentifierNode) *node {
	if j, ok := coordinateNumber(n.Value); ok {
		return c.load(n, c.constant(float64(j)))
	}
	switch name, s := n.Value, c.scope(); {
	case name == "d":
		return c.constant(float64(c.coordinates.dim))
	case name == "i" && s == nil:
		return c.fail(n, "i has a meaning only inside sum(…) or prod(…)")
	case name == "i":
		s.counted = true
		return c.counter()
	case name == "x" && s != nil:
		s.counted = true
		return c.load(n, c.counter())
	}
	return c.commonName(n)
}

func (c *compiler) isX(array ast.Node) bool {
	name, ok := array.(*ast.IdentifierNode)
	return ok && name.Value == "x" && c.coordinates != nil
}

func (c *compiler) subscript(n *ast.MemberNode) *node {
	if _, dotted := n.Property.(*ast.StringNode); dotted {
		return c.fail(n, "a formula has no fields or methods; write sum(x) for x.sum(), and d for x.size")
	}
	if !c.isX(n.Node) {
		return c.fail(n, "only the x of an objective or a loss can be indexed")
	}
	if c.coordinates.slice != nil {
		return c.fail(n, mixedCounting)
	}
	c.coordinates.subscript = n
	_, isLiteral := n.Property.(*ast.IntegerNode)
	if prefix := module.FindString(c.source); prefix != "" && isLiteral {
		return c.fail(n, "a formula with %s counts from 0, and ours count from 1; write x1 for its x[0], x2 for its x[1], and so on", prefix)
	}
	return c.load(n, c.expression(n.Property))
}

const (
	indexForm     = "as in sum((x[i+1] - x[i])^2)"
	mixedCounting = "a slice counts from 0, as in NumPy, and x[1] counts from 1, so a formula may not have both; write indices alone, " + indexForm
)

// slice means what it means in NumPy. Only bounds that no language counting from 1 allows are
// taken, so that none is shifted silently.
func (c *compiler) slice(n *ast.SliceNode) *node {
	if !c.isX(n.Node) {
		return c.fail(n, "only the x of an objective or a loss can be sliced")
	}
	dim, s := c.coordinates.dim, c.scope()
	from, fromOK := sliceBound(n.From, 0)
	to, toOK := sliceBound(n.To, dim)
	switch {
	case !fromOK || !toOK || n.From != nil && n.To != nil && from > 0 && to > 0:
		return c.fail(n, "this slice could count from 0 or from 1; write indices, which count from 1, "+indexForm)
	case c.coordinates.subscript != nil:
		return c.fail(n, mixedCounting)
	case s == nil:
		return c.fail(n, "a slice is a vector; put it inside sum(…)")
	}
	within := func(bound int) int {
		if bound < 0 {
			return max(0, dim+bound)
		}
		return min(bound, dim)
	}
	from, to = within(from), within(to)
	switch {
	case to <= from:
		return c.fail(n, "with dim %d this slice is empty", dim)
	case s.sliced != 0 && s.sliced != to-from:
		return c.fail(n, "this slice has %d coordinates, and the one before it has %d", to-from, s.sliced)
	}
	c.coordinates.slice, s.sliced = n, to-from
	return c.load(n, c.apply(plus, c.counter(), c.constant(float64(from))))
}

func sliceBound(tree ast.Node, absent int) (bound int, ok bool) {
	switch n := tree.(type) {
	case nil:
		return absent, true
	case *ast.IntegerNode:
		return n.Value, true
	case *ast.UnaryNode:
		bound, ok = sliceBound(n.Node, 0)
		return -bound, ok && n.Operator == "-"
	}
	return 0, false
}

// load reads the coordinate with the given number.
func (c *compiler) load(at ast.Node, number *node) *node {
	switch j := number.value(); {
	case number.varies:
		return c.fail(at, "an index may use only i, d and numbers")
	case number.vector:
		c.operations++
		c.scope().indices = append(c.scope().indices, index{number, at})
		return c.node(term{kind: kindVector, slot: slotX, index: number})
	case j != math.Trunc(j):
		return c.fail(at, "the index %g is not a whole number", j)
	case j < 1:
		return c.fail(at, "there is no coordinate %g: they count from 1 to d, where NumPy counts from 0; write x1 for its x[0], x2 for its x[1], and so on", j)
	case j > float64(c.coordinates.dim):
		return c.fail(at, "there is no coordinate %g when dim is %d", j, c.coordinates.dim)
	default:
		c.coordinates.othersNamed = c.coordinates.othersNamed || j > 1
		return c.number(slotX, int(j)-1)
	}
}

func (c *compiler) overCoordinates(call ast.Node, name string, args []ast.Node) ([]*node, *span, *node) {
	dim, outer, inner := c.coordinates.dim, c.scope(), &scope{}
	c.coordinates.scope = inner
	values := c.expressions(args)
	c.coordinates.scope = outer

	s := c.span(1, dim)
	switch c.operations++; {
	case c.operations > MaxWork/dim:
		c.fail(call, "with dim %d the formula needs over %d operations; shorten it or lower dim", dim, MaxWork)
	case inner.sliced != 0 && inner.counted:
		c.fail(call, "this %s has a slice beside i or the whole of x; write indices alone, "+indexForm, name)
	case inner.sliced != 0:
		s = c.span(1, inner.sliced)
	case c.err == nil:
		s = c.chooseTerms(call, name, inner.indices)
	}
	return values, s, c.constant(float64(s.count))
}

// chooseTerms keeps the i for which every index exists.
func (c *compiler) chooseTerms(call ast.Node, name string, indices []index) *span {
	dim := c.coordinates.dim
	missing, seen := make([]bool, dim+1), map[*node]bool{c.counter(): true}
	for _, index := range indices {
		if seen[index.value] {
			continue
		}
		seen[index.value] = true
		for at, j := range tabulate(index.value, c.span(1, dim)) {
			if j != math.Trunc(j) {
				c.fail(index.at, "at i = %d the index is %g, not a whole number", at+1, j)
				return c.span(1, dim)
			}
			missing[at+1] = missing[at+1] || j < 1 || j > float64(dim)
		}
	}
	var terms []int32
	for i := 1; i <= dim; i++ {
		if !missing[i] {
			terms = append(terms, int32(i))
		}
	}
	if len(terms) == 0 {
		c.fail(call, "this %s has no terms: with dim %d there is no i for which all its indices exist", name, dim)
		return c.span(1, dim)
	}
	first, last := int(terms[0]), int(terms[len(terms)-1])
	s, covers := c.span(first, len(terms)), fmt.Sprintf("i = %d … %d", first, last)
	if last-first+1 != len(terms) {
		s, covers = &span{first, len(terms), terms}, fmt.Sprintf("%d values of i from %d to %d", len(terms), first, last)
	}
	if len(terms) < dim {
		c.coordinates.notes = append(c.coordinates.notes, fmt.Sprintf("The %s at column %d runs over %s, where all its indices exist.",
			name, errorAt(c.source, call.Location().From, "").Column, covers))
	}
	return s
}
