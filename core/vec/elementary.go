package vec

import "math"

// The elementary functions are Taylor polynomials after a range reduction, with
// no table and no branch, so that the assembly can repeat them step by step.

const (
	// rounder, added to a small number, leaves the nearest integer in the low bits.
	rounder = 0x1.8p52
	// sinRange bounds the arguments that two words of π reduce accurately.
	sinRange = 0x1p40
	// tanhRange is where tanh has rounded to 1.
	tanhRange = 20
	// expRange keeps exp a normal number.
	expRange    = 708
	leastNormal = 0x1p-1022

	piHigh  = 0x1.921fb54442d18p1
	piLow   = math.Pi - piHigh
	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High

	oneBits      = 0x3ff << 52
	exponentBits = 0x7ff << 52
	rootHalfBits = 0x3fe6a09e667f3bcd // √½
)

// sin is within 1e-15 of the sine: x = kπ + r, and sin x = (−1)^k sin r.
func sin(x float64) float64 {
	if math.Abs(x) > sinRange {
		return math.Sin(x)
	}
	shifted := math.FMA(x, 1/math.Pi, rounder)
	k := shifted - rounder
	r := math.FMA(k, -piLow, math.FMA(k, -piHigh, x))
	return math.Float64frombits(math.Float64bits(sinReduced(r)) ^ math.Float64bits(shifted)<<63)
}

// sinReduced is sin r for |r| ≤ π/2.
func sinReduced(r float64) float64 {
	z := r * r
	p := math.FMA(z, 1.0/51090942171709440000, -1.0/121645100408832000)
	p = math.FMA(z, p, 1.0/355687428096000)
	p = math.FMA(z, p, -1.0/1307674368000)
	p = math.FMA(z, p, 1.0/6227020800)
	p = math.FMA(z, p, -1.0/39916800)
	p = math.FMA(z, p, 1.0/362880)
	p = math.FMA(z, p, -1.0/5040)
	p = math.FMA(z, p, 1.0/120)
	p = math.FMA(z, p, -1.0/6)
	return math.FMA(z*r, p, r)
}

// tanh is e/(e + 2) with e = exp(2|x|) − 1 = 2^k (exp r − 1) + 2^k − 1.
func tanh(x float64) float64 {
	y := math.Abs(x)
	if y > tanhRange {
		y = tanhRange
	}
	power, rest := expParts(y + y)
	e := math.FMA(power, rest, power-1)
	return math.Copysign(e/(e+2), x)
}

func exp(x float64) float64 {
	if math.Abs(x) > expRange {
		return math.Exp(x)
	}
	power, rest := expParts(x)
	return math.FMA(power, rest, power)
}

// expParts gives 2^k and exp r − 1, where y = k ln 2 + r.
func expParts(y float64) (power, rest float64) {
	shifted := math.FMA(y, 1/math.Ln2, rounder)
	k := shifted - rounder
	r := math.FMA(k, -ln2Low, math.FMA(k, -ln2High, y))
	p := math.FMA(r, 1.0/6227020800, 1.0/479001600)
	p = math.FMA(r, p, 1.0/39916800)
	p = math.FMA(r, p, 1.0/3628800)
	p = math.FMA(r, p, 1.0/362880)
	p = math.FMA(r, p, 1.0/40320)
	p = math.FMA(r, p, 1.0/5040)
	p = math.FMA(r, p, 1.0/720)
	p = math.FMA(r, p, 1.0/120)
	p = math.FMA(r, p, 1.0/24)
	p = math.FMA(r, p, 1.0/6)
	p = math.FMA(r, p, 1.0/2)
	return math.Float64frombits(math.Float64bits(shifted)<<52 + oneBits), math.FMA(r*r, p, r)
}

// quarterTurns is sin(x + turns·π/2). Unlike sin it reduces x to |r| ≤ π/4, and so is exactly ±1
// at its peaks, where formulas such as 1 − cos x have their minima.
func quarterTurns(x float64, turns uint64) float64 {
	if math.Abs(x) > sinRange {
		sin, cos := math.Sincos(x)
		return choose(turns == 0, sin, cos)
	}
	shifted := math.FMA(x, 2/math.Pi, rounder)
	k := shifted - rounder
	r := math.FMA(k, -piLow/2, math.FMA(k, -piHigh/2, x))
	quadrant := math.Float64bits(shifted) + turns
	if quadrant&1 == 0 {
		r = sinReduced(r)
	} else {
		r = cosReduced(r)
	}
	return math.Float64frombits(math.Float64bits(r) ^ quadrant>>1<<63)
}

// cosReduced is cos r for |r| ≤ π/4.
func cosReduced(r float64) float64 {
	z := r * r
	p := math.FMA(z, 1.0/20922789888000, -1.0/87178291200)
	p = math.FMA(z, p, 1.0/479001600)
	p = math.FMA(z, p, -1.0/3628800)
	p = math.FMA(z, p, 1.0/40320)
	p = math.FMA(z, p, -1.0/720)
	p = math.FMA(z, p, 1.0/24)
	p = math.FMA(z, p, -1.0/2)
	return math.FMA(z, p, 1)
}

func inLogRange(u float64) bool { return u >= leastNormal && u <= math.MaxFloat64 }

func anyLog(u float64) float64 {
	if !inLogRange(u) {
		return math.Log(u)
	}
	return log(u)
}

// log1p corrects ln(1 + x) for the rounding of the sum.
func log1p(x float64) float64 {
	u := 1 + x
	if !inLogRange(u) {
		return math.Log(u)
	}
	return log(u) + (x-(u-1))/u
}

// log is ln u for a positive, normal u: u = 2^k m with √½ ≤ m < √2, and
// ln m = 2 artanh s with s = (m − 1)/(m + 1).
func log(u float64) float64 {
	bits := math.Float64bits(u)
	exponent := (bits + (oneBits - rootHalfBits)) & exponentBits
	m := math.Float64frombits(bits + oneBits - exponent)
	s := (m - 1) / (m + 1)
	z := s * s
	p := math.FMA(z, 2.0/19, 2.0/17)
	p = math.FMA(z, p, 2.0/15)
	p = math.FMA(z, p, 2.0/13)
	p = math.FMA(z, p, 2.0/11)
	p = math.FMA(z, p, 2.0/9)
	p = math.FMA(z, p, 2.0/7)
	p = math.FMA(z, p, 2.0/5)
	p = math.FMA(z, p, 2.0/3)
	p = math.FMA(z, p, 2)
	return math.FMA(float64(int(exponent>>52)-1023), math.Ln2, s*p)
}
