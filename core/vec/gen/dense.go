package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const denseRows = 4

// denseKernels take one group of rows or more, of one column or more.
func denseKernels() {
	const signature = "func(perRow, perColumn, entries []float64, width int)"
	kernel("denseDots", signature, "sets perRow = A·perColumn.", eachDenseGroup(func(c coordinates, perRow, entries Mem) {
		sums := make([]value, denseRows)
		for k := range sums {
			sums[k] = c.row.zero()
		}
		eachDenseColumn(c, entries, func(perColumn Mem, entry func(k int) []Op) {
			x := c.row.load(perColumn)
			for k, sum := range sums {
				sum.update(VADDPD, x.withRows(VMULPD, entry(k)))
			}
		})
		for _, sum := range sums {
			sum.store(perRow)
			c.advance()
		}
	}))
	kernel("denseAdds", signature, "adds Aᵀ·perRow to perColumn.", eachDenseGroup(func(c coordinates, perRow, entries Mem) {
		weights := make([]value, denseRows)
		for k := range weights {
			weights[k] = c.row.load(perRow)
			c.advance()
		}
		eachDenseColumn(c, entries, func(perColumn Mem, entry func(k int) []Op) {
			sum := c.row.load(perColumn)
			for k, weight := range weights {
				sum.update(VADDPD, weight.withRows(VMULPD, entry(k)))
			}
			sum.store(perColumn)
		})
	}))
	kernel("denseBlend", "func(out, perRow, entries, x []float64, a, b *[8]float64)", "sets out = a·Aᵀ·perRow + b·x, for a full block.", denseBlend)
	kernel("interleaveRows", "func(entries, table []float64, rows *[8]int32, cols int)", "copies a row of the table for each replica. It has two columns or more.", interleave)
}

// interleave transposes squares of two rows and two columns. The last pair of an odd number overlaps the one before.
func interleave(_ isa, j reg.Register) {
	const pairBytes, columnBytes = 16, denseRows * rowBytes
	table, list, cols := base("table"), pointer("rows"), Load(Param("cols"), GP64())
	rows := make([]Mem, 8)
	for r := range rows {
		start := GP64()
		MOVLQSX(list.Offset(4*r), start)
		IMULQ(cols, start)
		LEAQ(table.Idx(start, 8), start)
		rows[r] = Mem{Base: start}.Idx(j, 8)
	}
	entries, end := base("entries"), newLabel("end")
	twoColumns := func() {
		for r := 0; r < len(rows); r += 2 {
			upper, lower, left, right := XMM(), XMM(), XMM(), XMM()
			VMOVUPD(rows[r], upper)
			VMOVUPD(rows[r+1], lower)
			VUNPCKLPD(lower, upper, left)
			VUNPCKHPD(lower, upper, right)
			VMOVUPD(left, entries.Offset(r/2*pairBytes))
			VMOVUPD(right, entries.Offset(columnBytes+r/2*pairBytes))
		}
		ADDQ(U32(2*columnBytes), entries.Base)
	}
	while(j, cols, 2, twoColumns)
	CMPQ(j, cols)
	JEQ(end)
	DECQ(j)
	SUBQ(U32(columnBytes), entries.Base)
	twoColumns()
	Label(string(end))
}

// denseBlend takes a few columns at a time through all the rows, so that their sums stay in registers.
func denseBlend(s isa, i reg.Register) {
	row, out, x, a, b := s.row(), element("out", i), element("x", i), pointer("a"), pointer("b")
	groupBytes := length("out")
	IMUL3Q(U8(8*denseRows), groupBytes, groupBytes)
	for _, columns := range []int{2 * twoRowsOnX86(s), 1} {
		while(i, length("out"), 8*columns, func() {
			sums := make([]value, columns)
			for j := range sums {
				sums[j] = row.zero()
			}
			perRow, entries, end, skipped, loop := base("perRow"), base("entries"), GP64(), GP64(), newLabel("group")
			LEAQ(perRow.Idx(length("perRow"), 8), end)
			IMUL3Q(U8(8*denseRows), i, skipped)
			ADDQ(skipped, entries.Base)
			Label(string(loop))
			for k := range denseRows {
				weight := row.load(perRow.Offset(k * rowBytes))
				for j, sum := range sums {
					sum.update(VADDPD, weight.withRows(VMULPD, row.operands(entries.Offset((j*denseRows+k)*rowBytes))))
				}
			}
			ADDQ(groupBytes, entries.Base)
			ADDQ(U32(denseRows*rowBytes), perRow.Base)
			CMPQ(perRow.Base, end)
			JCS(loop)
			for j, sum := range sums {
				scaled := sum.withRows(VMULPD, row.operands(a))
				scaled.plusProductOfRows(row.load(b), row.operands(x.Offset(j*rowBytes))).store(out.Offset(j * rowBytes))
			}
		})
	}
}

// eachDenseGroup emits body for each group of rows. It must advance through them.
func eachDenseGroup(body func(c coordinates, perRow, entries Mem)) func(isa, reg.Register) {
	return byCoordinate(func(c coordinates) {
		perRow, entries, loop := element("perRow", c.i), base("entries"), newLabel("group")
		Label(string(loop))
		body(c, perRow, entries)
		CMPQ(c.i, length("perRow"))
		JLT(loop)
	})
}

// eachDenseColumn emits body for each column, with the entries of the group's row k.
func eachDenseColumn(c coordinates, entries Mem, body func(perColumn Mem, entry func(k int) []Op)) {
	perColumn, end, loop := base("perColumn"), GP64(), newLabel("column")
	whole := c.row
	whole.mask = nil // the entries are padded to whole rows
	LEAQ(perColumn.Idx(length("perColumn"), 8), end)
	Label(string(loop))
	body(perColumn, func(k int) []Op { return whole.operands(entries.Offset(k * rowBytes)) })
	ADDQ(U32(denseRows*rowBytes), entries.Base)
	c.step(perColumn)
	CMPQ(perColumn.Base, end)
	JCS(loop)
}
