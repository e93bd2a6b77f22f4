package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

var labels int

func newLabel(name string) LabelRef {
	labels++
	return LabelRef(fmt.Sprint(name, labels))
}

// until emits a loop that runs as long as the effective address next is at most n.
func until(next Mem, n reg.Register, body func()) {
	loop, test, end := newLabel("loop"), newLabel("test"), GP64()
	JMP(test)
	Label(string(loop))
	body()
	Label(string(test))
	LEAQ(next, end)
	CMPQ(end, n)
	JLE(loop)
}

// while emits a loop that runs as long as i + step ≤ n, and adds step to i after each turn.
func while(i, n reg.Register, step int, body func()) {
	loop, test, last := newLabel("loop"), newLabel("test"), GP64()
	LEAQ(Mem{Base: n, Disp: -step}, last)
	JMP(test)
	Label(string(loop))
	body()
	ADDQ(U32(step), i)
	Label(string(test))
	CMPQ(i, last)
	JLE(loop)
}

// eachRow runs body over the slice out, whatever the block's width. It takes
// several rows at a time while they last, so that long chains of dependent
// instructions overlap, and a partial row at the end. NEON leaves that row to Go.
func eachRow(s isa, i reg.Register, body func(g group)) {
	n, left, end := length("out"), GP64(), newLabel("end")
	for rows := s.rowsAtOnce; rows > 0; rows /= 2 {
		while(i, n, 8*rows, func() { body(s.group(rows)) })
	}
	if s.isNEON() {
		return
	}
	MOVQ(n, left)
	SUBQ(i, left)
	JEQ(end)
	body(s.partialRow(left))
	MOVQ(n, i)
	Label(string(end))
}

// eachWholeRow runs a short body over the full block out, with each row's distance in bytes from i. It is
// unrolled, since the loop would be a third of the instructions.
func eachWholeRow(i reg.Register, body func(at int)) {
	n := length("out")
	for _, rows := range []int{4, 1} {
		while(i, n, 8*rows, func() {
			for row := range rows {
				body(row * rowBytes)
			}
		})
	}
}

// coordinates walks through a block with a replica in each lane: a row is one coordinate.
type coordinates struct {
	row      group
	i, width reg.Register
}

// byCoordinate emits body for a full block and for narrower ones: once with masks, or once for each width.
func byCoordinate(body func(c coordinates)) func(isa, reg.Register) {
	return func(s isa, i reg.Register) {
		width, end := Load(Param("width"), GP64()), newLabel("end")
		narrowest := 8
		if s.isNEON() {
			narrowest = 1
		}
		for row := s.row(); row.lanes >= narrowest; row.lanes-- {
			narrow := newLabel("narrow")
			CMPQ(width, U8(row.lanes))
			JNE(narrow)
			body(coordinates{row, i, width})
			JMP(end)
			Label(string(narrow))
		}
		if !s.isNEON() {
			body(coordinates{s.partialRow(width), i, width})
		}
		Label(string(end))
	}
}

// ahead is the index that lies 1, 2 or 4 rows on.
func (c coordinates) ahead(rows int) Mem { return Mem{Base: c.i}.Idx(c.width, uint8(rows)) }

func (c coordinates) advance() { ADDQ(c.width, c.i) }

// step moves an address on by a row.
func (c coordinates) step(m Mem) { LEAQ(m.Idx(c.width, 8), m.Base) }
