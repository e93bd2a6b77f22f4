package vec

import "math"

// Scalars holds one number per replica.
type Scalars [Width]float64

// Splat returns v for every replica.
func Splat(v float64) Scalars { return Scalars{v, v, v, v, v, v, v, v} }

// The engine calls the methods below in every update. They are spelled out, since Go unrolls no loop.

// Fill sets s = Splat(v), without the copy that an assignment makes.
func (s *Scalars) Fill(v float64) {
	s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = v, v, v, v, v, v, v, v
}

// AtMost reports whether every number is at most the limit, which a NaN is not.
func (s *Scalars) AtMost(limit float64) bool {
	return s[0] <= limit && s[1] <= limit && s[2] <= limit && s[3] <= limit &&
		s[4] <= limit && s[5] <= limit && s[6] <= limit && s[7] <= limit
}

// Increase adds v to every number.
func (s *Scalars) Increase(v float64) {
	s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7] = s[0]+v, s[1]+v, s[2]+v, s[3]+v, s[4]+v, s[5]+v, s[6]+v, s[7]+v
}

// Raise sets every number that is less than v to v.
func (s *Scalars) Raise(v float64) {
	if s[0] >= v && s[1] >= v && s[2] >= v && s[3] >= v && s[4] >= v && s[5] >= v && s[6] >= v && s[7] >= v {
		return
	}
	for r := range s {
		s[r] = max(s[r], v)
	}
}

// Same reports whether s and t have the same bits.
func (s *Scalars) Same(t *Scalars) bool {
	differs := func(r int) uint64 { return math.Float64bits(s[r]) ^ math.Float64bits(t[r]) }
	return differs(0)|differs(1)|differs(2)|differs(3)|differs(4)|differs(5)|differs(6)|differs(7) == 0
}

// Shorten sets s = step/max(least, ‖v‖/length), and s = step where v = 0. It may be one of the arguments.
func (s *Scalars) Shorten(steps, normsSq *Scalars, least, length float64) {
	if active != portable {
		shortenRow(s.array(), steps.array(), normsSq.array(), least, length)
		return
	}
	for r, normSq := range normsSq {
		s[r] = steps[r]
		if normSq != 0 {
			s[r] /= max(least, math.Sqrt(normSq)/length)
		}
	}
}

// array is s as the assembly declares it.
func (s *Scalars) array() *[Width]float64 { return (*[Width]float64)(s) }
