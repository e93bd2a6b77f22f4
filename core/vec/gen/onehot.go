package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// oneHotKernels multiply by rows that have the same number of ones, and no other entries. They take
// the eight rows of a full block in step.
func oneHotKernels() {
	const signature = "func(perRow, perColumn []float64, rows []int32, places []uint16, rowBytes int)"
	kernel("oneHotDots", signature, "sets perRow = A·perColumn.", func(_ isa, i reg.Register) {
		while(i, length("rows"), 8, func() {
			prefetchOneHot(i)
			sums := eightScalars(func(_ int, sum reg.VecVirtual) { VXORPD(sum, sum, sum) })
			eachOne(i, func(r int, perColumn Mem) { VADDSD(perColumn, sums[r], sums[r]) })
			perRow := element("perRow", i)
			for r, sum := range sums {
				VMOVSD(sum, perRow.Offset(8*r))
			}
		})
	})
	kernel("oneHotAdds", signature, "adds Aᵀ·perRow to perColumn.", func(_ isa, i reg.Register) {
		while(i, length("rows"), 8, func() {
			perRow := element("perRow", i)
			weights := eightScalars(func(r int, weight reg.VecVirtual) { VMOVSD(perRow.Offset(8*r), weight) })
			eachOne(i, func(r int, perColumn Mem) {
				sum := XMM()
				VADDSD(perColumn, weights[r], sum)
				VMOVSD(sum, perColumn)
			})
		})
	})
}

func eightScalars(set func(r int, scalar reg.VecVirtual)) (scalars [8]reg.VecVirtual) {
	for r := range scalars {
		scalars[r] = XMM()
		set(r, scalars[r])
	}
	return scalars
}

// placesOf is the address of the places of the row whose number is at m.
func placesOf(m Mem, places, rowBytes reg.Register) Mem {
	at := GP64()
	MOVLQSX(m, at)
	IMULQ(rowBytes, at)
	ADDQ(places, at)
	return Mem{Base: at}
}

// prefetchOneHot asks for the next eight rows: drawn at random, they are in no near cache.
func prefetchOneHot(i reg.Register) {
	next, none := GP64(), newLabel("none")
	LEAQ(Mem{Base: i, Disp: 8}, next)
	CMPQ(next, length("rows"))
	JGE(none)
	rows, places, size := base("rows").Idx(next, 4), base("places").Base, Load(Param("rowBytes"), GP64())
	for r := range 8 {
		first := placesOf(rows.Offset(4*r), places, size)
		PREFETCHT0(first)
		PREFETCHT0(first.Idx(size, 1))
	}
	Label(string(none))
}

// eachOne emits body for each one of the eight rows from number i on, with the address of its column's number.
func eachOne(i reg.Register, body func(r int, perColumn Mem)) {
	var starts [8]Mem
	rows, places, size := base("rows").Idx(i, 4), base("places").Base, Load(Param("rowBytes"), GP64())
	for r := range starts {
		starts[r] = placesOf(rows.Offset(4*r), places, size)
	}
	k, perColumn, loop := GP64(), base("perColumn"), newLabel("loop")
	XORQ(k, k)
	Label(string(loop))
	for r, start := range starts {
		place := GP64()
		MOVWQZX(start.Idx(k, 1), place)
		body(r, perColumn.Idx(place, 8).Offset(8*r))
	}
	ADDQ(U8(2), k)
	CMPQ(k, size)
	JLT(loop)
}
