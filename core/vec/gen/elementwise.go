package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func elementwiseKernels() {
	binary("addRows", "+", VADDPD)
	binary("subRows", "−", VSUBPD)
	binary("mulRows", "⊙", VMULPD)

	kernel("scaleRows", "func(out, x []float64, a *[8]float64, width int) int", "sets out = a·x.", func(s isa, i reg.Register) {
		out, x := element("out", i), element("x", i)
		eachScaledRow(s, i, func(g group, a value) { a.withRows(VMULPD, g.operands(x)).store(out) })
	})
	kernel("addScaledRows", "func(out, x, y []float64, a *[8]float64, width int) int", "sets out = x + a·y.", func(s isa, i reg.Register) {
		out, x, y := element("out", i), element("x", i), element("y", i)
		eachScaledRow(s, i, func(g group, a value) { g.load(x).plusProductOfRows(a, g.operands(y)).store(out) })
	})
	kernel("subScaledRows", "func(out, x, y []float64, a *[8]float64)", "sets out = x − a·y, for a full block.", func(s isa, i reg.Register) {
		out, x, y, row := element("out", i), element("x", i), element("y", i), s.row()
		a := row.load(pointer("a")).xor(row.bits(1 << 63))
		eachWholeRow(i, func(at int) {
			row.load(x.Offset(at)).plusProductOfRows(a, row.operands(y.Offset(at))).store(out.Offset(at))
		})
	})
	kernel("blendRows", "func(out, x, y []float64, a, b *[8]float64)", "sets out = a·x + b·y, for a full block.", func(s isa, i reg.Register) {
		out, x, y, row := element("out", i), element("x", i), element("y", i), s.row()
		a, b := row.load(pointer("a")), row.load(pointer("b"))
		eachWholeRow(i, func(at int) {
			a.withRows(VMULPD, row.operands(x.Offset(at))).plusProductOfRows(b, row.operands(y.Offset(at))).store(out.Offset(at))
		})
	})
	kernel("shortenRow", "func(out, steps, normsSq *[8]float64, least, length float64)", "is [Scalars.Shorten].", func(s isa, _ reg.Register) {
		row := s.row()
		normsSq, steps := row.load(pointer("normsSq")), row.load(pointer("steps"))
		ratio := normsSq.sqrt().div(row.broadcast(parameter("length")))
		divisor := row.broadcast(parameter("least")).with(VMAXPD, ratio) // in this order a NaN survives
		nonzero(normsSq).choose(steps.div(divisor), steps).store(pointer("out"))
	})
	kernel("tanhRows", "func(out, x []float64) int", "sets out = tanh x.", func(s isa, i reg.Register) {
		out, x := element("out", i), element("x", i)
		eachRow(s, i, func(g group) { tanh(g.load(x)).store(out) })
	})
	kernel("logisticRows", "func(out, y, z []float64) int", "is [LogisticSlopes], until it meets a score beyond expRange.", func(s isa, i reg.Register) {
		out, y, z, stop := element("out", i), element("y", i), element("z", i), newLabel("stop")
		s.rowsAtOnce = twoRowsOnX86(s)
		eachRow(s, i, func(g group) {
			divisor := exp(g.load(y).withRows(VMULPD, g.operands(z)), stop).add(g.number(1))
			g.load(y).xor(g.bits(1 << 63)).div(divisor).store(out)
		})
		Label(string(stop))
	})
	kernel("sinRows", "func(out, x []float64) int", "sets out = sin x, until it meets an argument beyond sinRange.", func(s isa, i reg.Register) {
		out, x, stop := element("out", i), element("x", i), newLabel("stop")
		eachRow(s, i, func(g group) { sinOrJump(g.load(x), stop).store(out) })
		Label(string(stop))
	})
	kernel("addSinesRows", "func(out, frequency, x, phase []float64, a *[8]float64, width int) int",
		"adds a·sin(frequency ⊙ x + phase) to out, until it meets an argument beyond sinRange.", func(s isa, i reg.Register) {
			out, frequency, x, phase := element("out", i), element("frequency", i), element("x", i), element("phase", i)
			a, stop := newCycle(s), newLabel("stop")
			eachRow(s, i, func(g group) {
				angle := g.load(phase).plusProduct(g.load(frequency), g.load(x))
				sinOrJump(angle, stop).timesPlus(a.next(g), g.load(out)).store(out)
			})
			Label(string(stop))
		})
}

func binary(name, symbol string, op func(...Op)) {
	kernel(name, "func(out, x, y []float64) int", "sets out = x "+symbol+" y.", func(s isa, i reg.Register) {
		out, x, y := element("out", i), element("x", i), element("y", i)
		eachRow(s, i, func(g group) { g.load(x).withRows(op, g.operands(y)).store(out) })
	})
}

func sinOrJump(x value, stop LabelRef) value {
	x.abs().jumpIf(greater, sinRange, stop)
	return sin(x)
}

// eachScaledRow is eachRow with the factors a of each row. Those of a full block stay in registers.
func eachScaledRow(s isa, i reg.Register, body func(g group, a value)) {
	narrow, end := newLabel("narrow"), newLabel("end")
	CMPQ(Load(Param("width"), GP64()), U8(8))
	JNE(narrow)
	factors := s.row().load(pointer("a"))
	while(i, length("out"), 8, func() { body(s.row(), factors) })
	JMP(end)
	Label(string(narrow))
	a := newCycle(s)
	eachRow(s, i, func(g group) { body(g, a.next(g)) })
	Label(string(end))
}

// cycle lines the parameter a up with a block's data: its element i takes a[i mod width].
type cycle struct {
	table                  Mem // a, repeated for a narrow block
	offset, advance, width reg.Register
}

func newCycle(s isa) cycle {
	c := cycle{table: pointer("a"), offset: GP64(), advance: GP64(), width: Load(Param("width"), GP64())}
	ready, repeat, remainder := newLabel("ready"), newLabel("repeat"), newLabel("remainder")
	XORQ(c.advance, c.advance)
	CMPQ(c.width, U8(8))
	JEQ(ready)

	// Each copy of a overwrites the unused end of the one before.
	a := s.row().load(c.table)
	LEAQ(AllocLocal(3*rowBytes), c.table.Base)
	XORQ(c.offset, c.offset)
	Label(string(repeat))
	a.store(c.table.Idx(c.offset, 8))
	ADDQ(c.width, c.offset)
	CMPQ(c.offset, U8(16))
	JLT(repeat)

	MOVQ(U32(8), c.advance) // 8 mod width
	Label(string(remainder))
	SUBQ(c.width, c.advance)
	CMPQ(c.advance, c.width)
	JGE(remainder)

	Label(string(ready))
	XORQ(c.offset, c.offset)
	return c
}

// next returns the factors of the next rows.
func (c cycle) next(g group) value {
	v := value{group: g}
	for range g.rows {
		v.regs = append(v.regs, g.row().load(c.table.Idx(c.offset, 8)).regs...)
		wrapped := GP64()
		ADDQ(c.advance, c.offset)
		MOVQ(c.offset, wrapped)
		SUBQ(c.width, wrapped)
		CMOVQGE(wrapped, c.offset)
	}
	return v
}
