package main

import (
	"sync"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// load reads the rows at m. Lanes outside the mask are zero, and their memory is not touched.
func (g group) load(m Mem) value {
	return g.each(func(i int, dst reg.VecVirtual) {
		switch at := m.Offset(i * g.bytes); {
		case g.holdsOneLane(i):
			VMOVSD(at, dst)
		case g.mask == nil:
			VMOVUPD(at, dst)
		case g.is512():
			VMOVUPD_Z(at, g.mask, dst)
		default:
			VMASKMOVPD(at, g.halfMask(i), dst)
		}
	})
}

// operands are the rows at m for one use each. x86 reads whole rows within the instruction that uses them.
func (g group) operands(m Mem) (operands []Op) {
	if g.isNEON() || g.mask != nil {
		for _, r := range g.load(m).regs {
			operands = append(operands, r)
		}
		return operands
	}
	for i := range g.size() {
		operands = append(operands, m.Offset(i*g.bytes))
	}
	return operands
}

// withRows returns v op w, for the result w of operands.
func (v value) withRows(op func(...Op), w []Op) value {
	return v.each(func(i int, dst reg.VecVirtual) { op(w[i], v.regs[i], dst) })
}

// plusProductOfRows is plusProduct for the result b of operands.
func (v value) plusProductOfRows(a value, b []Op) value {
	for i, r := range v.regs {
		VFMADD231PD(b[i], a.regs[i], r)
	}
	return v
}

func (v value) store(m Mem) {
	for i, r := range v.regs {
		switch at := m.Offset(i * v.bytes); {
		case v.holdsOneLane(i):
			VMOVSD(r, at)
		case v.mask == nil:
			VMOVUPD(r, at)
		case v.is512():
			VMOVUPD(r, v.mask, at)
		default:
			VMASKMOVPD(r, v.halfMask(i), at)
		}
	}
}

// holdsOneLane reports whether register i ends a NEON row of odd width.
func (g group) holdsOneLane(i int) bool { return g.lanes%2 == 1 && i == g.size()-1 }

// maskTable is a row of ones followed by a row of zeros. Any window on it is a mask.
var maskTable = sync.OnceValue(func() Mem {
	table := GLOBL("masks", RODATA|NOPTR)
	for lane := range 8 {
		DATA(8*lane, U64(1<<64-1))
	}
	for lane := range 8 {
		DATA(rowBytes+8*lane, U64(0))
	}
	return table
})

// partialRow is a row of which only the first n lanes are in memory.
func (s isa) partialRow(n reg.Register) group {
	row, window, skip := s.row(), Mem{Base: GP64()}, GP64()
	LEAQ(maskTable().Offset(rowBytes), window.Base)
	IMUL3Q(U8(8), n, skip)
	SUBQ(skip, window.Base)
	if !s.is512() {
		row.mask = window
		return row
	}
	mask := K()
	VPMOVQ2M(row.load(window).regs[0], mask)
	row.mask = mask
	return row
}

// halfMask loads the AVX2 mask of register i of a row.
func (g group) halfMask(i int) reg.VecVirtual {
	mask := YMM()
	VMOVUPD(g.mask.(Mem).Offset(i*g.bytes), mask)
	return mask
}

func length(slice string) reg.Register { return Load(Param(slice).Len(), GP64()) }
func base(slice string) Mem            { return Mem{Base: Load(Param(slice).Base(), GP64())} }
func pointer(name string) Mem          { return Mem{Base: Load(Param(name), GP64())} }

// element is the address of slice[i].
func element(slice string, i reg.Register) Mem { return base(slice).Idx(i, 8) }
