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
		eachDenseColumn(c, func(perColumn Mem, entry func() value) {
			x := c.row.load(perColumn)
			for _, sum := range sums {
				sum.update(VADDPD, entry().mul(x))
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
		eachDenseColumn(c, func(perColumn Mem, entry func() value) {
			sum := c.row.load(perColumn)
			for _, weight := range weights {
				sum.update(VADDPD, entry().mul(weight))
			}
			sum.store(perColumn)
		})
	}))
}

// eachDenseColumn emits body for each column. It must take the column's entries in turn.
func eachDenseColumn(c coordinates, body func(perColumn Mem, entry func() value)) {
	entries, perColumn := base("entries"), element("perColumn", c.i)
	until(c.ahead(1), length("perColumn"), func() {
		next := entries
		body(perColumn, func() value {
			whole := c.row
			whole.mask = nil // the entries are padded to whole rows
			entry := whole.load(next)
			next = next.Offset(rowBytes)
			return entry
		})
		ADDQ(U32(denseRows*rowBytes), entries.Base)
		c.advance()
	})
}
