package vec

import "math"

// The order of every sum over coordinates: coordinate j goes to partial sum
// j mod 4 while four remain, and the last few to the first; the result is
// (s0 + s1) + (s2 + s3). Only dst[:Width] is written. A single replica is
// faster in scalar code.

// SquaredNorms sets dst = ‖b‖².
func (b *Block) SquaredNorms(dst *Scalars) {
	x, w := b.Data, b.Width
	if active != portable && w > 1 {
		squaredNormsRows(x, dst.array(), w)
		return
	}
	for r := range w {
		var s0, s1, s2, s3 float64
		i := r
		for ; i+3*w < len(x); i += 4 * w {
			s0, s1 = addSquare(s0, x[i]), addSquare(s1, x[i+w])
			s2, s3 = addSquare(s2, x[i+2*w]), addSquare(s3, x[i+3*w])
		}
		for ; i < len(x); i += w {
			s0 = addSquare(s0, x[i])
		}
		dst[r] = (s0 + s1) + (s2 + s3)
	}
}

// SquaredDistances sets dst = ‖b − other‖².
func (b *Block) SquaredDistances(dst *Scalars, other *Block) {
	x, y, w := b.Data, b.like(other), b.Width
	if active != portable && w > 1 {
		squaredDistancesRows(x, y, dst.array(), w)
		return
	}
	for r := range w {
		var s0, s1, s2, s3 float64
		i := r
		for ; i+3*w < len(x); i += 4 * w {
			s0, s1 = addSquare(s0, x[i]-y[i]), addSquare(s1, x[i+w]-y[i+w])
			s2, s3 = addSquare(s2, x[i+2*w]-y[i+2*w]), addSquare(s3, x[i+3*w]-y[i+3*w])
		}
		for ; i < len(x); i += w {
			s0 = addSquare(s0, x[i]-y[i])
		}
		dst[r] = (s0 + s1) + (s2 + s3)
	}
}

// Sums sets dst to the sum of the coordinates.
func (b *Block) Sums(dst *Scalars) {
	x, w := b.Data, b.Width
	if active != portable && w > 1 {
		sumsRows(x, dst.array(), w)
		return
	}
	for r := range w {
		var s0, s1, s2, s3 float64
		i := r
		for ; i+3*w < len(x); i += 4 * w {
			s0, s1, s2, s3 = s0+x[i], s1+x[i+w], s2+x[i+2*w], s3+x[i+3*w]
		}
		for ; i < len(x); i += w {
			s0 += x[i]
		}
		dst[r] = (s0 + s1) + (s2 + s3)
	}
}

func addSquare(sum, v float64) float64 { return math.FMA(v, v, sum) }
