package main

import (
	"fmt"
	"math"
	"slices"
	"sync"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/ir"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// isa is an instruction set.
type isa struct {
	path       uint8 // its number in package vec
	bytes      int   // of a register
	rowsAtOnce int   // as many as the registers allow
	register   func() reg.VecVirtual
}

var (
	avx2   = isa{path: 1, bytes: 32, rowsAtOnce: 1, register: YMM}
	avx512 = isa{path: 2, bytes: 64, rowsAtOnce: 4, register: ZMM}
	neon   = isa{path: 3, bytes: 16, rowsAtOnce: 1, register: XMM}
)

func (s isa) is512() bool  { return s.path == avx512.path }
func (s isa) isNEON() bool { return s.path == neon.path }

// group is a number of consecutive rows that are worked on in step.
type group struct {
	isa
	rows int
	mask Op // limits the loads and stores of a single row to its first lanes; nil means all
	// lanes is 8, or less in a partial row of NEON, which has no masks and gets code for each width.
	lanes int
}

// value is a group's rows in registers. Its methods leave it as it is, unless they say otherwise.
type value struct {
	group
	regs []reg.VecVirtual
}

func (s isa) row() group { return s.group(1) }

func (s isa) group(rows int) group { return group{isa: s, rows: rows, lanes: 8} }

// size is the number of registers.
func (g group) size() int { return g.rows * ((8*g.lanes + g.bytes - 1) / g.bytes) }

// each makes a value by calling emit for each of its registers.
func (g group) each(emit func(i int, dst reg.VecVirtual)) value {
	v := value{group: g}
	for i := range g.size() {
		v.regs = append(v.regs, g.register())
		emit(i, v.regs[i])
	}
	return v
}

// broadcast puts the number at m in every lane. The value must not be overwritten.
func (g group) broadcast(m Mem) value {
	r := g.register()
	if g.isNEON() {
		VMOVDDUP(m, r)
	} else {
		VBROADCASTSD(m, r)
	}
	return g.repeat(r)
}

// repeat fills the group with the same few registers.
func (g group) repeat(regs ...reg.VecVirtual) value {
	return value{g, slices.Repeat(regs, g.size()/len(regs))}
}

var constants = map[uint64]Mem{}

// constantTable has each of NEON's constants twice, so that a plain load fills a register.
var constantTable = sync.OnceValue(func() Mem { return GLOBL("constants", RODATA|NOPTR) })

func (g group) bits(b uint64) value {
	_, known := constants[b]
	if !g.isNEON() {
		if !known {
			constants[b] = ConstData(fmt.Sprintf("c%016x", b), U64(b))
		}
		return g.broadcast(constants[b])
	}
	if !known {
		at := len(constants) * g.bytes
		DATA(at, U64(b))
		DATA(at+8, U64(b))
		constants[b] = constantTable().Offset(at)
	}
	r := g.register()
	VMOVUPD(constants[b], r)
	return g.repeat(r)
}

func (g group) number(x float64) value { return g.bits(math.Float64bits(x)) }

func (g group) zero() value {
	return g.each(func(_ int, dst reg.VecVirtual) { VXORPD(dst, dst, dst) })
}

func (v value) clone() value {
	return v.each(func(i int, dst reg.VecVirtual) { VMOVAPD(v.regs[i], dst) })
}

// with returns v op w.
func (v value) with(op func(...Op), w value) value {
	return v.each(func(i int, dst reg.VecVirtual) { op(w.regs[i], v.regs[i], dst) })
}

// update sets v = v op w.
func (v value) update(op func(...Op), w value) {
	for i, r := range v.regs {
		op(w.regs[i], r, r)
	}
}

func (v value) add(w value) value     { return v.with(VADDPD, w) }
func (v value) sub(w value) value     { return v.with(VSUBPD, w) }
func (v value) mul(w value) value     { return v.with(VMULPD, w) }
func (v value) div(w value) value     { return v.with(VDIVPD, w) }
func (v value) and(w value) value     { return v.with(VANDPD, w) }
func (v value) or(w value) value      { return v.with(VORPD, w) }
func (v value) xor(w value) value     { return v.with(VXORPD, w) }
func (v value) addBits(w value) value { return v.with(VPADDQ, w) }
func (v value) subBits(w value) value { return v.with(VPSUBQ, w) }
func (v value) abs() value            { return v.and(v.bits(1<<63 - 1)) }

func (v value) sqrt() value {
	return v.each(func(i int, dst reg.VecVirtual) { VSQRTPD(v.regs[i], dst) })
}

func (v value) shiftLeft(n uint8) value {
	return v.each(func(i int, dst reg.VecVirtual) { VPSLLQ(U8(n), v.regs[i], dst) })
}

func (v value) shiftRight(n uint8) value {
	return v.each(func(i int, dst reg.VecVirtual) { VPSRLQ(U8(n), v.regs[i], dst) })
}

// timesPlus returns v·a + b, and may overwrite v.
func (v value) timesPlus(a, b value) value {
	if v.isNEON() { // which always overwrites the addend
		return b.clone().plusProduct(v, a)
	}
	for i, r := range v.regs {
		VFMADD213PD(b.regs[i], a.regs[i], r)
	}
	return v
}

// plusProduct overwrites v with v + a·b.
func (v value) plusProduct(a, b value) value {
	for i, r := range v.regs {
		VFMADD231PD(b.regs[i], a.regs[i], r)
	}
	return v
}

// addMultiples adds to each sums[k] the multiple of a that is at m + k·stride.
func addMultiples(sums []value, a value, m Mem, stride int) {
	var factors []reg.VecVirtual
	for k := 0; a.isNEON() && k < len(sums); k++ { // neighbouring loads can then be paired
		factors = append(factors, XMM())
		VMOVSD(m.Offset(k*stride), factors[k])
	}
	for k, sum := range sums {
		switch {
		case a.is512():
			for i, r := range sum.regs {
				VFMADD231PD_BCST(m.Offset(k*stride), a.regs[i], r)
			}
		case a.isNEON():
			for i, r := range sum.regs {
				operands := []Op{factors[k], a.regs[i], r}
				Instruction(&ir.Instruction{Opcode: fmaByElement, Operands: operands, Inputs: slices.Clone(operands), Outputs: []Op{r}})
			}
		default:
			sum.plusProduct(a, a.broadcast(m.Offset(k*stride)))
		}
	}
}

// mulBits returns v·c modulo 2⁶⁴, which AVX2 builds from 32-bit halves.
func (v value) mulBits(c uint64) value {
	if v.is512() || v.isNEON() {
		return v.with(VPMULLQ, v.bits(c))
	}
	low := v.bits(c)
	cross := v.shiftRight(32).with(VPMULUDQ, low).addBits(v.with(VPMULUDQ, v.bits(c>>32)))
	return v.with(VPMULUDQ, low).addBits(cross.shiftLeft(32))
}

// A predicate of VCMPPD. Only notEqual, notAtLeast and unordered hold for a NaN.
type predicate uint8

const (
	equal       predicate = 0x00
	unordered   predicate = 0x03
	notEqual    predicate = 0x04
	less        predicate = 0x11
	lessOrEqual predicate = 0x12
	notAtLeast  predicate = 0x19
	greater     predicate = 0x1e
)

// is has all bits set in the lanes where v p w holds, and none in the others.
func (v value) is(p predicate, w value) value {
	return v.each(func(i int, dst reg.VecVirtual) {
		if !v.is512() {
			VCMPPD(U8(p), w.regs[i], v.regs[i], dst)
			return
		}
		mask := K()
		VCMPPD(U8(p), w.regs[i], v.regs[i], mask)
		VPMOVM2Q(mask, dst)
	})
}

// choose takes its bits from a where v has a 1, and from b elsewhere.
func (v value) choose(a, b value) value { return v.and(a).or(v.with(VANDNPD, b)) }

// jumpIf jumps if v p limit holds in any lane.
func (v value) jumpIf(p predicate, limit float64, to LabelRef) {
	bound := v.number(limit)
	if v.is512() {
		for _, r := range v.regs {
			mask := K()
			VCMPPD(U8(p), bound.regs[0], r, mask)
			KORTESTB(mask, mask)
			JNE(to)
		}
		return
	}
	masks := v.is(p, bound).regs
	for _, mask := range masks[1:] {
		VORPD(mask, masks[0], masks[0])
	}
	VTESTPD(masks[0], masks[0])
	JNE(to)
}
