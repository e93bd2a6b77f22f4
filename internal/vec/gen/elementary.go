package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
)

// This file repeats ../elementary.go operation by operation.

const (
	rounder   = 0x1.8p52
	sinRange  = 0x1p40
	tanhRange = 20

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
		p.timesPlus(x, x.number(coefficient(n)))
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
	r, shifted := reduce(y.add(y), 1/math.Ln2, ln2High, ln2Low)
	p := polynomial(r, 11, func(n int) float64 { return 1 / factorial(n+2) })
	one := x.number(1)
	power := shifted.shiftLeft(52).addBits(one)
	e := p.timesPlus(r.mul(r), r).timesPlus(power, power.sub(one))
	return e.div(e.add(x.number(2))).or(x.and(x.bits(1 << 63)))
}

func log(u value) value {
	exponent := u.addBits(u.bits(oneBits - rootHalfBits)).and(u.bits(exponentBits))
	one := u.number(1)
	m := u.addBits(one).subBits(exponent)
	s := m.sub(one).div(m.add(one))
	p := polynomial(s.mul(s), 9, func(n int) float64 { return 2 / float64(2*n+1) })
	k := exponent.shiftRight(52).or(u.number(0x1p52)).sub(u.number(0x1p52 + 1023))
	return s.mul(p).plusProduct(k, u.number(math.Ln2))
}
