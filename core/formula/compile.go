package formula

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"driftscope/core/spelling"
)

// compiler turns a syntax tree into nodes. After its first error it only makes placeholders, so
// that the methods need not pass errors up.
type compiler struct {
	*graph
	source string
	piece  string // of a rule, for errors
	err    error

	// Each use of the language supplies its names, and may add functions.
	lookup   func(n *ast.IdentifierNode) *node
	reserved func(name string) bool // let may not bind it
	forms    map[string]form
	// Only objectives and losses have coordinates.
	coordinates *coordinates

	bindings   map[string]binding
	conditions []*node // of the branches that enclose the present term
	operations int     // on vectors, as written
}

// form is a function that is compiled into others.
type form struct {
	arity    int
	compile  func(call ast.Node, args []ast.Node) *node
	optional bool // it takes one argument more as well
}

type binding struct {
	value *node
	scope *scope // the sum in which it was made, if any
}

func newCompiler(g *graph, source string) *compiler {
	c := &compiler{graph: g, source: source, bindings: map[string]binding{}}
	c.forms = map[string]form{}
	c.define("where", 3, func(_ ast.Node, args []ast.Node) *node { return c.conditional(args[0], args[1], args[2]) })
	c.define("square", 1, func(_ ast.Node, args []ast.Node) *node {
		return c.operation(power, c.expression(args[0]), c.constant(2))
	})
	c.define("relu", 1, func(_ ast.Node, args []ast.Node) *node {
		return c.operation(larger, c.constant(0), c.expression(args[0]))
	})
	c.define("clamp", 3, func(_ ast.Node, args []ast.Node) *node {
		a := c.expressions(args)
		return c.operation(smaller, c.operation(larger, a[0], a[1]), a[2])
	})
	c.define("logaddexp", 2, func(_ ast.Node, args []ast.Node) *node {
		return c.logAddExp(c.expression(args[0]), c.expression(args[1]))
	})
	return c
}

func (c *compiler) define(name string, arity int, compile func(call ast.Node, args []ast.Node) *node) {
	c.forms[name] = form{arity: arity, compile: compile}
}

// withNames gives the compiler a fixed set of names.
func (c *compiler) withNames(names map[string]*node) *compiler {
	c.reserved = func(name string) bool { return names[name] != nil }
	c.lookup = func(n *ast.IdentifierNode) *node {
		if value := names[n.Value]; value != nil {
			return value
		}
		return c.unknownName(n, slices.Sorted(maps.Keys(names)))
	}
	return c
}

func (c *compiler) fail(at ast.Node, format string, args ...any) *node {
	if c.err == nil {
		fault := errorAt(c.source, at.Location().From, format, args...)
		fault.Piece, c.err = c.piece, fault
	}
	return c.constant(1)
}

func (c *compiler) operation(fn *function, args ...*node) *node {
	result := c.apply(fn, args...)
	if result.vector {
		c.operations++
	}
	return result
}

func (c *compiler) expression(tree ast.Node) *node {
	switch n := tree.(type) {
	case *ast.IntegerNode:
		return c.constant(float64(n.Value))
	case *ast.FloatNode:
		return c.constant(n.Value)
	case *ast.IdentifierNode:
		return c.name(n)
	case *ast.MemberNode:
		return c.subscript(n)
	case *ast.SliceNode:
		return c.slice(n)
	case *ast.UnaryNode:
		return c.unary(n)
	case *ast.BinaryNode:
		return c.binary(n)
	case *ast.ConditionalNode:
		if n.Exp1 == n.Cond {
			return c.fail(n, "a value is missing between ? and :")
		}
		return c.conditional(n.Cond, n.Exp1, n.Exp2)
	case *ast.VariableDeclaratorNode:
		return c.let(n)
	case *ast.ArrayNode:
		return c.fail(n, "square brackets only index x; group with ( )")
	}
	if name, args, ok := asCall(tree); ok {
		return c.call(tree, name, args)
	}
	if call, ok := tree.(*ast.CallNode); ok {
		if method, ok := call.Callee.(*ast.MemberNode); ok {
			c.subscript(method) // says that there are no methods
		}
		return c.fail(tree, "this is not a function; %s", multiplyAdvice)
	}
	return c.fail(tree, "this is not arithmetic")
}

func asCall(tree ast.Node) (name string, args []ast.Node, ok bool) {
	switch n := tree.(type) {
	case *ast.BuiltinNode:
		return n.Name, n.Arguments, true
	case *ast.CallNode:
		if callee, ok := n.Callee.(*ast.IdentifierNode); ok {
			return cmp.Or(synonyms[callee.Value], callee.Value), n.Arguments, true
		}
	}
	return "", nil, false
}

func (c *compiler) name(n *ast.IdentifierNode) *node {
	bound, ok := c.bindings[n.Value]
	switch {
	case !ok:
		return c.lookup(n)
	case !bound.value.vector || bound.scope == c.scope():
		return bound.value
	case bound.scope == nil:
		return c.fail(n, "%s differs from row to row, and a sum runs over the weights alone", n.Value)
	}
	return c.fail(n, "%s depends on the i of an outer sum, and an inner sum has an i of its own", n.Value)
}

// commonName compiles a constant or refuses a function, and gives nil for any other name.
func (c *compiler) commonName(n *ast.IdentifierNode) *node {
	if value, ok := constants[n.Value]; ok {
		return c.constant(value)
	}
	if name := cmp.Or(synonyms[n.Value], n.Value); functions[name] != nil || c.forms[name].compile != nil {
		return c.fail(n, "%s is a function; write %[1]s(…)", n.Value)
	}
	return nil
}

func (c *compiler) unknownName(n *ast.IdentifierNode, known []string) *node {
	if common := c.commonName(n); common != nil {
		return common
	}
	return c.fail(n, "unknown name %q; use %s, pi or e", n.Value, strings.Join(known, ", "))
}

func (c *compiler) unary(n *ast.UnaryNode) *node {
	a := c.expression(n.Node)
	switch n.Operator {
	case "+":
		return a
	case "-":
		return c.operation(minus, c.constant(0), a)
	}
	return c.not(a)
}

func (c *compiler) not(a *node) *node { return c.apply(equal, a, c.constant(0)) }

func (c *compiler) truth(a *node) *node { return c.apply(notEqual, a, c.constant(0)) }

func (c *compiler) binary(n *ast.BinaryNode) *node {
	a := c.expression(n.Left)
	switch n.Operator {
	case "&&", "and":
		return c.operation(choice, a, c.truth(c.branch(a, n.Right)), c.constant(0))
	case "||", "or":
		return c.operation(choice, a, c.constant(1), c.truth(c.branch(c.not(a), n.Right)))
	case ">":
		return c.operation(less, c.expression(n.Right), a)
	case ">=":
		return c.operation(lessOrEqual, c.expression(n.Right), a)
	}
	if fn, ok := operators[n.Operator]; ok {
		return c.operation(fn, a, c.expression(n.Right))
	}
	return c.fail(n, "unexpected %q", n.Operator)
}

func (c *compiler) conditional(test, then, otherwise ast.Node) *node {
	holds := c.expression(test)
	return c.operation(choice, holds, c.branch(holds, then), c.branch(c.not(holds), otherwise))
}

// branch compiles a term that counts only where the condition holds.
func (c *compiler) branch(condition *node, tree ast.Node) *node {
	c.conditions = append(c.conditions, condition)
	result := c.expression(tree)
	c.conditions = c.conditions[:len(c.conditions)-1]
	return result
}

func (c *compiler) let(n *ast.VariableDeclaratorNode) *node {
	if c.reserved(n.Name) {
		return c.fail(n, "%s already has a meaning; choose another name", n.Name)
	}
	value, outer := c.expression(n.Value), maps.Clone(c.bindings)
	c.bindings[n.Name] = binding{value, c.scope()}
	result := c.expression(n.Expr)
	c.bindings = outer
	return result
}

func isExtreme(name string) bool { return name == "max" || name == "min" }

func (c *compiler) call(n ast.Node, name string, args []ast.Node) *node {
	switch {
	case name == "clip" && (len(args) == 3 || c.moduleOf(n) != ""): // NumPy's and PyTorch's
		name = "clamp"
	case name == "clamp" && len(args) == 2:
		return c.fail(n, "clamp takes both limits; for one, write max(a, low) or min(a, high)")
	case isExtreme(name) && len(args) > 1 && c.takesAxis(n):
		return c.fail(n, "the second argument of %s%s is an axis; write %[2]s(a) for that of a vector, or %[2]simum(a, b)", c.moduleOf(n), name)
	}
	form, isForm := c.forms[name]
	if isForm && (len(args) == form.arity || form.optional && len(args) == form.arity+1) {
		return form.compile(n, args)
	}
	fn, arity := functions[name], form.arity
	switch {
	case fn != nil:
		arity = fn.arity()
	case !isForm:
		return c.unknownFunction(n, name)
	}
	if len(args) < arity || len(args) > arity && !isExtreme(name) {
		return c.fail(n, "%s takes %s, not %d", name, []string{"no argument", "one argument", "two arguments", "three arguments"}[arity], len(args))
	}
	result := c.expression(args[0])
	if arity == 1 {
		return c.operation(fn, result)
	}
	for _, arg := range args[1:] {
		result = c.operation(fn, result, c.expression(arg))
	}
	return result
}

func (c *compiler) unknownFunction(n ast.Node, name string) *node {
	_, isCoordinate := coordinateNumber(name)
	switch {
	case c.coordinates != nil && (isCoordinate || len(name) == 1 || name == "pi"):
		return c.fail(n, "%s is not a function; write %[1]s*(…) to multiply, or x[…] to index", name)
	case c.reserved(name):
		return c.fail(n, "%s is not a function; write %[1]s*(…) to multiply", name)
	case name == "clip":
		return c.fail(n, "clip(a, c) shortens a vector in a rule; write clamp(a, low, high) to keep a number within limits")
	}
	known := slices.AppendSeq(slices.Collect(maps.Keys(functions)), maps.Keys(c.forms))
	slices.Sort(known)
	return c.fail(n, "unknown function %q; %s", name, spelling.Suggest(name, known))
}
