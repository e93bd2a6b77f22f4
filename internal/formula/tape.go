package formula

import "slices"

type opcode uint8

const (
	opAdd opcode = iota
	opSub
	opMul
	opDiv
	opCall
	opLoad // the input whose number, from 1, is in slot a
	opSum
	opProd
)

// instruction computes slot out from slots a and b.
type instruction struct {
	op        opcode
	varies    bool // depends on the inputs, so the reverse pass visits it
	out, a, b int32
	fn        *function
	loop      *loop
}

// loop is the part of a sum or product that depends on its i. Every term
// reuses the same slots, so memory does not grow with the dimension; the
// reverse pass computes each term again.
type loop struct {
	counter int32 // the slot of i
	terms   []int32
	body    []instruction
	term    int32 // the slot of the term's value
}

// Evaluator holds the working memory of one goroutine. Its methods do not
// allocate.
type Evaluator struct {
	program          *Program
	values, adjoints []float64
}

// NewEvaluator returns an evaluator for p.
func (p *Program) NewEvaluator() *Evaluator {
	return &Evaluator{program: p, values: slices.Clone(p.slots), adjoints: make([]float64, len(p.slots))}
}

// Value returns the formula's value at x.
func (e *Evaluator) Value(x []float64) float64 {
	e.forward(e.program.tape, x)
	return e.values[e.program.result]
}

// Gradient writes the gradient at x to grad and returns the value.
func (e *Evaluator) Gradient(grad, x []float64) float64 {
	value := e.Value(x)
	clear(grad)
	clear(e.adjoints)
	e.adjoints[e.program.result] = 1
	e.reverse(e.program.tape, grad, x)
	return value
}

func (e *Evaluator) forward(tape []instruction, x []float64) {
	v := e.values
	for k := range tape {
		in := &tape[k]
		a, b := v[in.a], v[in.b]
		switch in.op {
		case opAdd:
			v[in.out] = a + b
		case opSub:
			v[in.out] = a - b
		case opMul:
			v[in.out] = a * b
		case opDiv:
			v[in.out] = a / b
		case opCall:
			v[in.out] = in.fn.value(a, b)
		case opLoad:
			v[in.out] = x[int(a)-1]
		case opSum:
			v[in.out] = e.sum(in.loop, x)
		case opProd:
			v[in.out] = e.product(in.loop, x)
		}
	}
}

func (e *Evaluator) term(l *loop, i int32, x []float64) float64 {
	e.values[l.counter] = float64(i)
	e.forward(l.body, x)
	return e.values[l.term]
}

func (e *Evaluator) sum(l *loop, x []float64) float64 {
	total := 0.0
	for _, i := range l.terms {
		total += e.term(l, i, x)
	}
	return total
}

func (e *Evaluator) product(l *loop, x []float64) float64 {
	total := 1.0
	for _, i := range l.terms {
		total *= e.term(l, i, x)
	}
	return total
}

// reverse passes each adjoint on to the operands and clears it, ready for the
// next term.
func (e *Evaluator) reverse(tape []instruction, grad, x []float64) {
	v, adjoint := e.values, e.adjoints
	for k := len(tape) - 1; k >= 0; k-- {
		in := &tape[k]
		w := adjoint[in.out]
		if w == 0 || !in.varies {
			continue
		}
		adjoint[in.out] = 0
		var da, db float64
		switch in.op {
		case opAdd:
			da, db = 1, 1
		case opSub:
			da, db = 1, -1
		case opMul:
			da, db = v[in.b], v[in.a]
		case opDiv:
			da, db = 1/v[in.b], -v[in.out]/v[in.b]
		case opCall:
			if in.fn.slopes != nil {
				da, db = in.fn.slopes(v[in.a], v[in.b], v[in.out])
			}
		case opLoad:
			grad[int(v[in.a])-1] += w
		case opSum:
			e.reverseSum(in.loop, w, grad, x)
		case opProd:
			e.reverseProduct(in.loop, w, grad, x)
		}
		// A zero slope wins over an infinite adjoint, which gives
		// sqrt(x^2 + y^2) the subgradient 0 at the origin.
		if da != 0 {
			adjoint[in.a] += w * da
		}
		if db != 0 {
			adjoint[in.b] += w * db
		}
	}
}

func (e *Evaluator) reverseSum(l *loop, w float64, grad, x []float64) {
	for _, i := range l.terms {
		e.term(l, i, x)
		e.adjoints[l.term] += w
		e.reverse(l.body, grad, x)
	}
}

// reverseProduct gives each term the product of the others, which division
// alone cannot supply when one of them is 0.
func (e *Evaluator) reverseProduct(l *loop, w float64, grad, x []float64) {
	nonzero, zeros := 1.0, 0
	for _, i := range l.terms {
		if t := e.term(l, i, x); t != 0 {
			nonzero *= t
		} else {
			zeros++
		}
	}
	for _, i := range l.terms {
		switch t := e.term(l, i, x); {
		case zeros == 0:
			e.adjoints[l.term] += w * (nonzero / t)
		case zeros == 1 && t == 0:
			e.adjoints[l.term] += w * nonzero
		}
		e.reverse(l.body, grad, x)
	}
}
