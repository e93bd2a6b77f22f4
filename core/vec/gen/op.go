package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// This file repeats ../op.go operation by operation.

func opKernels() {
	op1("Copy", func(a value) value { return a })
	op2("Add", value.add)
	op2("Sub", value.sub)
	op2("Mul", value.mul)
	op2("Div", value.div)
	op3("MulAdd", func(a, b, c value) value { return a.mul(b).add(c) })
	op3("MulSub", func(a, b, c value) value { return a.mul(b).sub(c) })
	op3("SubMul", func(a, b, c value) value { return c.sub(a.mul(b)) })
	op2("MulOrZero", func(a, b value) value { return a.mul(b).and(nonzero(a).and(nonzero(b))) })
	op3("Select", func(a, b, c value) value { return nonzero(a).choose(b, c) })
	op2("Less", indicator(less))
	op2("LessOrEqual", indicator(lessOrEqual))
	op2("Equal", indicator(equal))
	op2("NotEqual", indicator(notEqual))
	op2("Min", func(a, b value) value { return a.with(VMINPD, b).or(a.is(unordered, a)) })
	op2("Max", func(a, b value) value { return a.with(VMAXPD, b).or(a.is(unordered, a)) })
	op1("Abs", value.abs)
	op1("Sign", func(a value) value { return indicator(greater)(a, a.number(0)).sub(indicator(less)(a, a.number(0))) })
	op1("Sqrt", value.sqrt)

	short("Exp", exp)
	elementary("Log", anyLog)
	elementary("Log1p", log1p)
	short("Sigmoid", func(a value, stop LabelRef) value {
		e := exp(a.xor(a.bits(1<<63)), stop)
		return a.number(1).div(a.number(1).add(e))
	})
	elementary("Softplus", func(a value, stop LabelRef) value {
		return log1p(exp(a.or(a.bits(1<<63)), stop), stop).add(a.with(VMAXPD, a.number(0)))
	})
	elementary("Sin", func(a value, stop LabelRef) value { return quarterTurns(a, 0, stop) })
	elementary("Cos", func(a value, stop LabelRef) value { return quarterTurns(a, 1, stop) })
	elementary("Tanh", func(a value, _ LabelRef) value { return tanh(a) })
}

func nonzero(a value) value { return a.is(notEqual, a.number(0)) }

func indicator(p predicate) func(a, b value) value {
	return func(a, b value) value { return a.is(p, b).and(a.number(1)) }
}

func op1(name string, f func(a value) value) {
	op(name, 1, oneRow, func(v []value, _ LabelRef) value { return f(v[0]) })
}

func op2(name string, f func(a, b value) value) {
	op(name, 2, oneRow, func(v []value, _ LabelRef) value { return f(v[0], v[1]) })
}

func op3(name string, f func(a, b, c value) value) {
	op(name, 3, oneRow, func(v []value, _ LabelRef) value { return f(v[0], v[1], v[2]) })
}

// elementary takes two rows at once where it can, so that its long chains overlap.
func elementary(name string, f func(a value, stop LabelRef) value) {
	op(name, 1, func(s isa) int { return min(s.rowsAtOnce, 2) }, func(v []value, stop LabelRef) value { return f(v[0], stop) })
}

// short is elementary for a function that needs so few registers that AVX2 too can take two rows.
func short(name string, f func(a value, stop LabelRef) value) {
	op(name, 1, twoRowsOnX86, func(v []value, stop LabelRef) value { return f(v[0], stop) })
}

func twoRowsOnX86(s isa) int {
	if s.isNEON() {
		return 1
	}
	return 2
}

func oneRow(isa) int { return 1 }

func op(name string, arity int, rowsAtOnce func(isa) int, f func(arguments []value, stop LabelRef) value) {
	kernel("op"+name, "func(out, a, b, c []float64) int", "applies ["+name+"].", func(s isa, i reg.Register) {
		s.rowsAtOnce = rowsAtOnce(s)
		out, stop := element("out", i), newLabel("stop")
		var arguments []argument
		for _, name := range []string{"a", "b", "c"}[:arity] {
			arguments = append(arguments, newArgument(name))
		}
		eachRow(s, i, func(g group) {
			var values []value
			for _, a := range arguments {
				values = append(values, a.next(g))
			}
			f(values, stop).store(out)
		})
		Label(string(stop))
	})
}

// argument walks through a slice row by row, or stays on it if it is one row.
type argument struct {
	at   Mem
	step reg.Register
}

func newArgument(name string) argument {
	a, zero := argument{base(name), GP64()}, GP64()
	XORQ(zero, zero)
	MOVQ(U32(rowBytes), a.step)
	CMPQ(length(name), U8(8))
	CMOVQEQ(zero, a.step)
	return a
}

func (a argument) next(g group) value {
	v, row := value{group: g}, g
	row.rows = 1
	for range g.rows {
		v.regs = append(v.regs, row.load(a.at).regs...)
		ADDQ(a.step, a.at.Base)
	}
	return v
}
