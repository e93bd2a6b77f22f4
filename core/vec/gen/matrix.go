package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows = 8
	// prefetchBytes is how far ahead a product asks for a matrix that outgrows the second-level cache.
	prefetchBytes = 1024
)

func matrixKernels() {
	kernel("productRows", "func(out, tiles, x []float64, cols, width int)",
		"multiplies a block by a matrix of one column or more.", byCoordinate(product))
	kernel("stripProduct", "func(out, tiles, x []float64, cols, stride int)",
		"multiplies the vector x[0], x[stride], … by len(out)/8 tiles of one column or more.", stripProduct)
	kernel("backProductRows", "func(out, tiles, x []float64)",
		"multiplies a full block by the transpose of one whole tile or more.", backProduct)
	residualKernel("residualsRows", "s² − y[i]", func(residual, _ value) value { return residual })
	residualKernel("slopesRows", "(s² − y[i])s", value.mul)
}

func residualKernel(name, formula string, f func(residual, s value) value) {
	kernel(name, "func(out, y []float64)", "replaces each s in row i by "+formula+".", func(s isa, i reg.Register) {
		row, out, y := s.row(), element("out", i), base("y").Idx(i, 1) // a row of out to 8 bytes of y
		while(i, length("out"), 8, func() {
			v := row.load(out)
			f(row.broadcast(y).xor(row.bits(1<<63)).plusProduct(v, v), v).store(out)
		})
	})
}

// product keeps a replica in each lane, and rows of the result in registers:
// a whole tile with AVX-512, half a tile with the others or at the end.
func product(c coordinates) {
	s, i, n, tile, tileBytes := c.row.isa, c.i, length("out"), base("tiles"), tileSize()
	loop, last, end := newLabel("tile"), newLabel("last"), newLabel("end")
	rows := func(first, count int) {
		out := element("out", i)
		for k, sum := range tileSums(c, tile.Offset(8*first), tileBytes, count) {
			sum.store(out)
			c.advance()
			if k >= count-4 { // the rows before are known to exist
				CMPQ(i, n)
				JGE(end)
			}
		}
	}
	CMPQ(i, n)
	JGE(end)
	Label(string(loop))
	if s.is512() {
		half := GP64()
		LEAQ(c.ahead(tileRows/2), half)
		CMPQ(half, n)
		JGE(last)
		rows(0, tileRows)
	} else {
		rows(0, tileRows/2)
		rows(tileRows/2, tileRows/2)
	}
	ADDQ(tileBytes, tile.Base)
	JMP(loop)
	if s.is512() {
		Label(string(last))
		rows(0, tileRows/2)
	}
	Label(string(end))
}

// tileSums returns count rows of a tile times the block x.
func tileSums(c coordinates, tile Mem, tileBytes reg.Register, count int) []value {
	row, sums := c.row, make([]value, count)
	for k := range sums {
		sums[k] = row.zero()
	}
	column, x, end, loop := Mem{Base: GP64()}, base("x"), GP64(), newLabel("column")
	LEAQ(tile, column.Base)
	LEAQ(column.Idx(tileBytes, 1), end)
	Label(string(loop))
	v := row.load(x)
	if !row.isNEON() {
		PREFETCHT0(column.Offset(prefetchBytes))
	}
	addMultiples(sums, v, column, 8)
	ADDQ(U8(rowBytes), column.Base)
	c.step(x)
	CMPQ(column.Base, end)
	JCS(loop)
	return sums
}

// backProduct keeps a replica in each lane, and a strip of the result's rows in registers. A row of
// the result takes as many bytes as a column of a tile, so one offset serves both.
func backProduct(s isa, i reg.Register) {
	row, n, tileBytes, xEnd := s.row(), length("out"), GP64(), GP64()
	IMUL3Q(U8(8), n, tileBytes)
	LEAQ(element("x", length("x")), xEnd)
	counts := []int{5, 1}
	if s.is512() {
		counts = []int{20, 5, 1}
	}
	for _, count := range counts {
		while(i, n, 8*count, func() {
			sums, tile, x, loop := make([]value, count), base("tiles"), base("x"), newLabel("tile")
			for k := range sums {
				sums[k] = row.zero()
			}
			LEAQ(tile.Idx(i, 8), tile.Base)
			Label(string(loop))
			for r := range tileRows {
				addMultiples(sums, row.load(x.Offset(r*rowBytes)), tile.Offset(8*r), rowBytes)
			}
			ADDQ(tileBytes, tile.Base)
			ADDQ(U32(tileRows*rowBytes), x.Base)
			CMPQ(x.Base, xEnd)
			JCS(loop)
			out := element("out", i)
			for k, sum := range sums {
				sum.store(out.Offset(k * rowBytes))
			}
		})
	}
}

// tileSize is the bytes of a tile.
func tileSize() reg.Register {
	size := Load(Param("cols"), GP64())
	IMUL3Q(U8(8*tileRows), size, size)
	return size
}

// stripProduct keeps a row of the matrix in each lane.
func stripProduct(s isa, i reg.Register) {
	row, n, tile := s.row(), length("out"), base("tiles")
	tileBytes, stride := tileSize(), Load(Param("stride"), GP64())
	for _, count := range []int{4, 2, 1} {
		while(i, n, count*tileRows, func() {
			sums, columns := make([]value, count), make([]Mem, count)
			x, offset, loop := base("x"), GP64(), newLabel("column")
			for k := range sums {
				sums[k], columns[k] = row.zero(), Mem{Base: GP64()}.Idx(offset, 1)
				MOVQ(tile.Base, columns[k].Base)
				ADDQ(tileBytes, tile.Base)
			}
			XORQ(offset, offset)
			Label(string(loop))
			v := row.broadcast(x)
			for k, sum := range sums {
				sum.plusProduct(v, row.load(columns[k]))
			}
			LEAQ(x.Idx(stride, 8), x.Base)
			ADDQ(U8(rowBytes), offset)
			CMPQ(offset, tileBytes)
			JLT(loop)
			out := element("out", i)
			for k, sum := range sums {
				sum.store(out.Offset(k * rowBytes))
			}
		})
	}
}
