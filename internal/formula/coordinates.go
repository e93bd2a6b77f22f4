package formula

import (
	"fmt"
	"math"

	"github.com/expr-lang/expr/ast"
)

// scope is a sum or product being compiled.
type scope struct {
	loop
	indices []index
}

// index is a subscript that depends on i.
type index struct {
	slot int32
	node ast.Node
}

func (c *compiler) counter() operand { return operand{slot: c.scope.counter, scope: c.scope} }

// coordinateName compiles the names that only an objective has.
func (c *compiler) coordinateName(n *ast.IdentifierNode) operand {
	if j, ok := coordinateNumber(n.Value); ok {
		return c.load(n, c.constant(float64(j)))
	}
	inSum := c.scope != nil
	switch name := n.Value; {
	case name == "d":
		return c.constant(float64(c.dim))
	case name == "i" && inSum:
		return c.counter()
	case name == "i":
		return c.fail(n, "i has a meaning only inside sum(…) or prod(…)")
	case name == "x" && inSum:
		return c.load(n, c.counter())
	case name == "x":
		return c.load(n, c.constant(1))
	case name == "y" && inSum:
		return c.fail(n, "inside a sum x is short for x[i], so y is unclear; write x1 and x2")
	case name == "y":
		return c.load(n, c.constant(2))
	}
	return c.fail(n, "unknown name %q; coordinates are x1, x2, … (x and y for short), or x[i] inside sum(…)", n.Value)
}

func (c *compiler) subscript(n *ast.MemberNode) operand {
	if array, ok := n.Node.(*ast.IdentifierNode); !ok || array.Value != "x" || c.variables != nil {
		return c.fail(n, "only the x of an objective can be indexed")
	}
	return c.load(n, c.expression(n.Property))
}

// load reads the input with the given number.
func (c *compiler) load(at ast.Node, number operand) operand {
	switch j := c.slots[number.slot]; {
	case number.varies:
		return c.fail(at, "an index may use only i, d and numbers")
	case number.scope != nil:
		c.scope.indices = append(c.scope.indices, index{number.slot, at})
	case j != math.Trunc(j):
		return c.fail(at, "the index %g is not a whole number", j)
	case j < 1:
		return c.fail(at, "there is no coordinate %g: they count from 1", j)
	case j > float64(c.dim):
		return c.fail(at, "there is no coordinate %g when dim is %d", j, c.dim)
	}
	return c.emit(opLoad, nil, number, number)
}

func (c *compiler) reduction(n ast.Node, name string, args []ast.Node) operand {
	if len(args) != 1 {
		return c.fail(n, "%s takes one argument and chooses the range of i itself, as in %[1]s(x[i]^2)", name)
	}
	outer, inner := c.scope, &scope{loop: loop{counter: c.constant(0).slot}}
	c.scope = inner
	inner.term = c.expression(args[0]).slot
	c.scope = outer

	if c.work += (len(inner.body) + 1) * c.dim; c.work > MaxWork {
		return c.fail(n, "with dim %d the formula needs over %d operations; shorten it or lower dim", c.dim, MaxWork)
	}
	if c.err == nil {
		c.chooseTerms(n, name, inner)
	}
	out, op := c.constant(0), opSum
	if name == "prod" {
		op = opProd
	}
	out.varies = true
	c.tape = append(c.tape, instruction{op: op, varies: true, out: out.slot, loop: &inner.loop})
	return out
}

// chooseTerms keeps the i for which every index exists.
func (c *compiler) chooseTerms(n ast.Node, name string, s *scope) {
	var arithmetic []instruction
	for _, in := range s.body {
		if !in.varies {
			arithmetic = append(arithmetic, in)
		}
	}
	e := Evaluator{values: c.slots}
	for i := int32(1); int(i) <= c.dim; i++ {
		e.values[s.counter] = float64(i)
		e.forward(arithmetic, nil)
		exists := true
		for _, index := range s.indices {
			j := e.values[index.slot]
			if j != math.Trunc(j) {
				c.fail(index.node, "at i = %d the index is %g, not a whole number", i, j)
				return
			}
			exists = exists && j >= 1 && j <= float64(c.dim)
		}
		if exists {
			s.terms = append(s.terms, i)
		}
	}
	if len(s.terms) == 0 {
		c.fail(n, "this %s has no terms: with dim %d there is no i for which all its indices exist", name, c.dim)
	} else if len(s.terms) < c.dim {
		c.notes = append(c.notes, fmt.Sprintf("The %s at column %d runs over %s, where all its indices exist.",
			name, errorAt(c.source, n.Location().From, "").Column, describeTerms(s.terms)))
	}
}

func describeTerms(terms []int32) string {
	first, last := terms[0], terms[len(terms)-1]
	if int(last-first)+1 == len(terms) {
		return fmt.Sprintf("i = %d … %d", first, last)
	}
	return fmt.Sprintf("%d values of i from %d to %d", len(terms), first, last)
}
