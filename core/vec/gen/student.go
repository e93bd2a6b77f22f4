package main

import "math"

// Student's draws are defined by Go's math package (see ../stream.go), and saved scenarios depend on
// their bits. This file has the arithmetic that math.Log, math.Expm1 and math.Sin do on amd64, with
// no fused operation, for the arguments that a draw can give them. The first two are the algorithms
// of FreeBSD's libm, and the last is that of Cephes.

// The two words of ln 2, of which the first times a small integer is exact.
const (
	shortLn2 = 6.93147180369123816490e-01
	restLn2  = 1.90821492927058770002e-10
)

func student(state value) value {
	df := func() value { return state.broadcast(parameter("df")) }
	logU := libraryLog(state.number(2).sub(oneToTwo(state, 1, 0)))
	radius := libraryExpm1(logU.mul(state.broadcast(parameter("power")))).mul(df()).sqrt()
	turn := oneToTwo(state, 2, 0).sub(state.number(1.5))
	return radius.mul(librarySin(turn.mul(state.number(math.Pi))))
}

// horner is a polynomial in x, from its highest coefficient down, rounded after every operation.
func horner(x value, coefficients ...float64) value {
	p := x.number(coefficients[0])
	for _, c := range coefficients[1:] {
		p = p.mul(x).add(x.number(c))
	}
	return p
}

// libraryLog is for a positive, normal u.
func libraryLog(u value) value {
	k, m := splitExponent(u, rootHalfBits+1)
	f := m.sub(u.number(1))
	s := f.div(f.add(u.number(2)))
	s2 := s.mul(s)
	s4 := s2.mul(s2)
	odd := s2.mul(horner(s4, 1.479819860511658591e-01, 1.818357216161805012e-01, 2.857142874366239149e-01, 6.666666666666735130e-01))
	series := odd.add(s4.mul(horner(s4, 1.531383769920937332e-01, 2.222219843214978396e-01, 3.999999999940941908e-01)))
	halfSquare := f.mul(u.number(0.5)).mul(f)
	small := s.mul(halfSquare.add(series)).add(k.mul(u.number(restLn2)))
	small = halfSquare.sub(small).sub(f)
	return k.mul(u.number(shortLn2)).sub(small)
}

// libraryExpm1 is for 0 ≤ y < 700. It reduces y to k ln 2 + x, and exp x − 1 is x − e.
func libraryExpm1(y value) value {
	number := y.number
	k := floor(y.mul(number(math.Log2E)).add(number(0.5)))
	k = y.is(less, number(1.5*math.Ln2)).choose(indicator(greater)(y, number(0.5*math.Ln2)), k)
	high, low := y.sub(k.mul(number(shortLn2))), k.mul(number(restLn2))
	x := high.sub(low)
	lost := high.sub(x).sub(low)

	halfSquare := x.mul(x.mul(number(0.5)))
	r := horner(halfSquare, -2.01099218183624371326e-07, 4.00821782732936239552e-06, -7.93650757867487942473e-05,
		1.58730158725481460165e-03, -3.33333333333331316428e-02, 1)
	t := number(3).sub(r.mul(x.mul(number(0.5))))
	e := r.sub(t)
	e = halfSquare.mul(e.div(number(6).sub(x.mul(t))))
	e = x.mul(e.sub(lost)).sub(lost).sub(halfSquare)
	return scaleExpm1(k, x, e)
}

// scaleExpm1 is 2^k (1 + x − e) − 1, in the order that loses least for each k.
func scaleExpm1(k, x, e value) value {
	number := k.number
	exponent := func() value { return k.add(number(rounder)).shiftLeft(52) }
	inverse := func() value { return number(1).subBits(exponent()) } // 2^−k
	var result value
	from := func(least float64, v value) { result = k.is(less, number(least)).choose(result, v) }

	result = x.sub(e)
	belowQuarter := x.add(number(0.5)).sub(e)
	half := result.add(number(0.5))
	half = x.is(less, number(-0.25)).choose(belowQuarter, half)
	from(1, half.add(half))
	from(2, number(1).sub(inverse()).sub(e.sub(x)).addBits(exponent()))
	from(20, x.sub(e.add(inverse())).add(number(1)).addBits(exponent()))
	from(57, number(1).sub(e.sub(x)).addBits(exponent()).sub(number(1)))
	return result
}

// floor is for 0 ≤ x < 2⁵¹.
func floor(x value) value {
	nearest := x.add(x.number(rounder)).sub(x.number(rounder))
	return nearest.sub(indicator(greater)(nearest, x))
}

// librarySin is for |angle| ≤ π/2. Past an eighth of a turn it is the cosine of |angle| − π/2.
func librarySin(angle value) value {
	number, z := angle.number, angle.abs()
	far := number(1).is(lessOrEqual, z.mul(number(4/math.Pi)))
	for _, part := range []float64{7.85398125648498535156e-1, 3.77489470793079817668e-8, 2.69515142907905952645e-15} { // of π/4
		z = z.sub(far.and(number(2 * part)))
	}
	zz := z.mul(z)
	sin := horner(zz, 1.58962301576546568060e-10, -2.50507477628578072866e-8, 2.75573136213857245213e-6,
		-1.98412698295895385996e-4, 8.33333333332211858878e-3, -1.66666666666666307295e-1)
	sin = z.add(z.mul(zz).mul(sin))
	cos := horner(zz, -1.13585365213876817300e-11, 2.08757008419747316778e-9, -2.75573141792967388112e-7,
		2.48015872888517045348e-5, -1.38888888888730564116e-3, 4.16666666666665929218e-2)
	cos = zz.mul(zz).mul(cos)
	cos = number(1).sub(zz.mul(number(0.5))).add(cos)
	return far.choose(cos, sin).or(angle.and(angle.bits(1 << 63)))
}
