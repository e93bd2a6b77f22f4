package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

const denseRows = 4

func denseKernels() {
	const signature = "func(perRow, perColumn, entries []float64, width int)"
	kernel("denseDots", signature, "sets perRow = A·perColumn, for one group of rows.", byCoordinate(func(c coordinates) {
		sums := make([]value, denseRows)
		for k := range sums {
			sums[k] = c.row.zero()
		}
		eachDenseColumn(c, func(perColumn Mem, entry func() []Op) {
			x := c.row.load(perColumn)
			for _, sum := range sums {
				sum.update(VADDPD, x.withRows(VMULPD, entry()))
			}
		})
		perRow := base("perRow")
		for _, sum := range sums {
			sum.store(perRow)
			c.step(perRow)
		}
	}))
	kernel("denseAdds", signature, "adds Aᵀ·perRow to perColumn, for one group of rows.", byCoordinate(func(c coordinates) {
		weights, perRow := make([]value, denseRows), base("perRow")
		for k := range weights {
			weights[k] = c.row.load(perRow)
			c.step(perRow)
		}
		eachDenseColumn(c, func(perColumn Mem, entry func() []Op) {
			sum := c.row.load(perColumn)
			for _, weight := range weights {
				sum.update(VADDPD, weight.withRows(VMULPD, entry()))
			}
			sum.store(perColumn)
		})
	}))
}

// eachDenseColumn emits body for each column. It must take the column's entries in turn.
func eachDenseColumn(c coordinates, body func(perColumn Mem, entry func() []Op)) {
	entries, perColumn := base("entries"), element("perColumn", c.i)
	n, loop := length("perColumn"), newLabel("loop")
	Label(string(loop)) // a matrix has a column
	next := entries
	body(perColumn, func() []Op {
		whole := c.row
		whole.mask = nil // the entries are padded to whole rows
		entry := whole.operands(next)
		next = next.Offset(rowBytes)
		return entry
	})
	ADDQ(U32(denseRows*rowBytes), entries.Base)
	c.advance()
	CMPQ(c.i, n)
	JLT(loop)
}
