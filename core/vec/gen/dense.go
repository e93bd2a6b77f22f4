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
