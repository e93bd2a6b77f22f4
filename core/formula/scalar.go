package formula

import "slices"

// Function is a formula in single numbers. It is evaluated node by node, as constants are folded:
// a block would have nothing to share.
type Function struct {
	steps []step
	names []string
}

type step struct {
	*node
	from [3]int // the steps of its arguments
}

// Scalar compiles a function of the named variables, whose values are later passed in the same order.
func Scalar(source string, variables ...string) (*Function, error) {
	tree, err := parse(source)
	if err != nil {
		return nil, err
	}
	c, names := newCompiler(newGraph(), source), map[string]*node{}
	for i, name := range variables {
		names[name] = c.number(0, i)
	}
	f := newFunction(c.withNames(names).expression(tree))
	if c.err != nil {
		return nil, c.err
	}
	f.names = slices.Clone(variables)
	return f, nil
}

func newFunction(root *node) *Function {
	f, at := &Function{}, map[*node]int{}
	for i, n := range reachable(root) {
		at[n] = i
		f.steps = append(f.steps, step{n, [3]int{at[n.args[0]], at[n.args[1]], at[n.args[2]]}})
	}
	return f
}

// Reads reports whether the value depends on a variable.
func (f *Function) Reads(variable string) bool {
	return slices.ContainsFunc(f.steps, func(s step) bool { return s.kind == kindNumber && f.names[s.row] == variable })
}

// Evaluator holds the working memory of one goroutine for a [Function].
type Evaluator struct {
	steps  []step
	values []float64
}

// NewEvaluator returns an evaluator for f.
func (f *Function) NewEvaluator() *Evaluator {
	return &Evaluator{f.steps, make([]float64, len(f.steps))}
}

// Value returns the function's value.
func (e *Evaluator) Value(variables []float64) float64 {
	v := e.values
	for i, s := range e.steps {
		switch s.kind {
		case kindConstant:
			v[i] = s.value()
		case kindApply:
			v[i] = s.fn.of(v[s.from[0]], v[s.from[1]], v[s.from[2]])
		default: // a variable, or else i, which is the only one
			v[i] = variables[s.row]
		}
	}
	return v[len(v)-1]
}
