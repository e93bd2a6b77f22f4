package main

import (
	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/reg"
)

func reductionKernels() {
	kernel("sumsRows", "func(x []float64, dst *[8]float64)", "sums each lane of x.", func(s isa, i reg.Register) {
		x := element("x", i)
		sumRows(s, i, func(sum value, at int) { sum.update(VADDPD, sum.load(x.Offset(at))) })
	})
	kernel("squaredNormsRows", "func(x []float64, dst *[8]float64)", "sums each lane of x².", func(s isa, i reg.Register) {
		x := element("x", i)
		sumRows(s, i, func(sum value, at int) {
			v := sum.load(x.Offset(at))
			sum.plusProduct(v, v)
		})
	})
	kernel("squaredDistancesRows", "func(x, y []float64, dst *[8]float64)", "sums each lane of (x − y)².", func(s isa, i reg.Register) {
		x, y := element("x", i), element("y", i)
		sumRows(s, i, func(sum value, at int) {
			v := sum.load(x.Offset(at)).sub(sum.load(y.Offset(at)))
			sum.plusProduct(v, v)
		})
	})
}

// sumRows sums in the order that ../reduce.go states. add adds to sum the term of the row at a byte offset from i.
func sumRows(s isa, i reg.Register, add func(sum value, at int)) {
	row, n := group{s, 1}, length("x")
	sums := []value{row.zero(), row.zero(), row.zero(), row.zero()}
	while(i, n, 8*len(sums), func() {
		for k, sum := range sums {
			add(sum, k*rowBytes)
		}
	})
	while(i, n, 8, func() { add(sums[0], 0) })
	sums[0].add(sums[1]).add(sums[2].add(sums[3])).store(pointer("dst"))
}
