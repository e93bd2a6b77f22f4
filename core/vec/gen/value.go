package main

import (
	"fmt"
	"math"
	"slices"

	. "github.com/mmcloughlin/avo/build"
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
)

func (s isa) is512() bool { return s.path == avx512.path }

// group is a number of consecutive rows that are worked on in step.
type group struct {
	isa
	rows int
	mask Op // limits the loads and stores of a single row to its first lanes; nil means all
}

// value is a group's rows in registers. Its methods leave it as it is, unless they say otherwise.
type value struct {
	group
	regs []reg.VecVirtual
}

func (s isa) row() group { return group{isa: s, rows: 1} }

func (g group) size() int { return g.rows * rowBytes / g.bytes }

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
	VBROADCASTSD(m, r)
	return value{g, slices.Repeat([]reg.VecVirtual{r}, g.size())}
}

var constants = map[uint64]Mem{}

func (g group) bits(b uint64) value {
	if _, ok := constants[b]; !ok {
		constants[b] = ConstData(fmt.Sprintf("c%016x", b), U64(b))
	}
	return g.broadcast(constants[b])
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

// timesPlus overwrites v with v·a + b.
func (v value) timesPlus(a, b value) value {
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

// plusMultiple overwrites v with v + a·(the number at m).
func (v value) plusMultiple(a value, m Mem) {
	if !v.is512() {
		v.plusProduct(a, v.broadcast(m))
		return
	}
	for i, r := range v.regs {
		VFMADD231PD_BCST(m, a.regs[i], r)
	}
}

// mulBits returns v·c modulo 2⁶⁴, which AVX2 builds from 32-bit halves.
func (v value) mulBits(c uint64) value {
	if v.is512() {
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
	for _, r := range v.regs {
		if v.is512() {
			mask := K()
			VCMPPD(U8(p), bound.regs[0], r, mask)
			KORTESTB(mask, mask)
		} else {
			mask := YMM()
			VCMPPD(U8(p), bound.regs[0], r, mask)
			VTESTPD(mask, mask)
		}
		JNE(to)
	}
}
