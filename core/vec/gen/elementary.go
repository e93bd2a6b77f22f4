package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
)

// This file repeats ../elementary.go operation by operation.

const (
	rounder   = 0x1.8p52
	sinRange  = 0x1p40
	tanhRange = 20
	expRange  = 708

	leastNormal = 0x1p-1022

	piHigh  = 0x1.921fb54442d18p1
	piLow   = math.Pi - piHigh
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High

	oneBits      = 0x3ff << 52
	exponentBits = 0x7ff << 52
	rootHalfBits = 0x3fe6a09e667f3bcd
)

// factorial is exact up to 22.
func factorial(n int) float64 {
	if n == 0 {
		return 1
	}
	return float64(n) * factorial(n-1)
}

// polynomial returns Σ coefficient(n) xⁿ for n = 0 … degree, by Horner's rule.
func polynomial(x value, degree int, coefficient func(n int) float64) value {
	p := x.number(coefficient(degree)).clone()
	for n := degree - 1; n >= 0; n-- {
		p = p.timesPlus(x, x.number(coefficient(n)))
	}
	return p
}

// reduce overwrites x with x − k(high + low), for the integer k in the low bits of shifted.
func reduce(x value, inverse, high, low float64) (r, shifted value) {
	bias := x.number(rounder)
	shifted = x.clone().timesPlus(x.number(inverse), bias)
	k := shifted.sub(bias)
	return x.plusProduct(k, x.number(-high)).plusProduct(k, x.number(-low)), shifted
}

func sin(x value) value {
	r, shifted := reduce(x, 1/math.Pi, piHigh, piLow)
	return sinReduced(r).xor(shifted.shiftLeft(63))
}

func sinReduced(r value) value {
	z := r.mul(r)
	p := polynomial(z, 9, func(n int) float64 { return math.Pow(-1, float64(n+1)) / factorial(2*n+3) })
	return p.timesPlus(z.mul(r), r)
}

func tanh(x value) value {
	y := x.number(tanhRange).with(VMINPD, x.abs()) // in this order a NaN survives
	power, rest := expParts(y.add(y))
	e := rest.timesPlus(power, power.sub(x.number(1)))
	return e.div(e.add(x.number(2))).or(x.and(x.bits(1 << 63)))
}

// exp overwrites x. Like the other functions with a label, it jumps there if x is out of range.
func exp(x value, stop LabelRef) value {
	x.abs().jumpIf(greater, expRange, stop)
	power, rest := expParts(x)
	return rest.timesPlus(power, power)
}

func expParts(y value) (power, rest value) {
	r, shifted := reduce(y, 1/math.Ln2, ln2High, ln2Low)
	p := polynomial(r, 11, func(n int) float64 { return 1 / factorial(n+2) })
	return shifted.shiftLeft(52).addBits(y.number(1)), p.timesPlus(r.mul(r), r)
}

func quarterTurns(x value, turns uint64, stop LabelRef) value {
	x.abs().jumpIf(greater, sinRange, stop)
	r, shifted := reduce(x, 2/math.Pi, piHigh/2, piLow/2)
	quadrant := shifted.addBits(x.bits(turns))
	sin := sinReduced(r)
	cos := polynomial(r.mul(r), 8, func(n int) float64 { return math.Pow(-1, float64(n)) / factorial(2*n) })
	odd := x.bits(0).subBits(quadrant.and(x.bits(1)))
	return odd.choose(cos, sin).xor(quadrant.shiftRight(1).shiftLeft(63))
}

func anyLog(u value, stop LabelRef) value {
	u.jumpIf(notAtLeast, leastNormal, stop)
	u.jumpIf(greater, math.MaxFloat64, stop)
	return log(u)
}

func log1p(x value, stop LabelRef) value {
	u := x.number(1).add(x)
	correction := x.sub(u.sub(x.number(1))).div(u)
	return anyLog(u, stop).add(correction)
}

func log(u value) value {
	k, m := splitExponent(u, rootHalfBits)
	one := u.number(1)
	s := m.sub(one).div(m.add(one))
	p := polynomial(s.mul(s), 9, func(n int) float64 { return 2 / float64(2*n+1) })
	return s.mul(p).plusProduct(k, u.number(math.Ln2))
}

// splitExponent writes u as 2^k m, where m is at least the number with these bits, and less than twice that.
func splitExponent(u value, leastBits uint64) (k, m value) {
	exponent := u.addBits(u.bits(oneBits - leastBits)).and(u.bits(exponentBits))
	m = u.addBits(u.number(1)).subBits(exponent)
	return exponent.shiftRight(52).or(u.number(0x1p52)).sub(u.number(0x1p52 + 1023)), m
}
