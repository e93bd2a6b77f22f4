package main

import . "github.com/mmcloughlin/avo/build"

func reductionKernels() {
	const tail = " []float64, dst *[8]float64, width int)"
	kernel("sumsRows", "func(x"+tail, "sums each replica of x.", byCoordinate(func(c coordinates) {
		x := element("x", c.i)
		sumRows(c, func(sum value) { sum.update(VADDPD, c.row.load(x)) })
	}))
	kernel("squaredNormsRows", "func(x"+tail, "sums each replica of x².", byCoordinate(func(c coordinates) {
		x := element("x", c.i)
		sumRows(c, func(sum value) {
			v := c.row.load(x)
			sum.plusProduct(v, v)
		})
	}))
	kernel("squaredDistancesRows", "func(x, y"+tail, "sums each replica of (x − y)².", byCoordinate(func(c coordinates) {
		x, y := element("x", c.i), element("y", c.i)
		sumRows(c, func(sum value) {
			v := c.row.load(x).withRows(VSUBPD, c.row.operands(y))
			sum.plusProduct(v, v)
		})
	}))
}

// sumRows sums in the order that ../reduce.go states. add adds the present row's term to sum.
func sumRows(c coordinates, add func(sum value)) {
	n, sums := length("x"), []value{c.row.zero(), c.row.zero(), c.row.zero(), c.row.zero()}
	for _, count := range []int{len(sums), 1} {
		until(c.ahead(count), n, func() {
			for _, sum := range sums[:count] {
				add(sum)
				c.advance()
			}
		})
	}
	sums[0].add(sums[1]).add(sums[2].add(sums[3])).store(pointer("dst"))
}
