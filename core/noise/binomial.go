package noise

import (
	"math"
	"math/bits"

	"driftscope/core/vec"
)

// countHeads draws Binomial(n, ½) exactly, for n up to 10¹². It is written out here because saved
// scenarios depend on its use of the stream, and because samplers that subtract log-factorials
// lose their accuracy long before that size.
func countHeads(stream *vec.Stream, n float64) float64 {
	if n > 4096 {
		return rejectionHeads(stream, n)
	}
	heads := 0
	for left := int(n); left > 0; left -= 64 {
		heads += bits.OnesCount64(stream.Uint64() >> max(0, 64-left))
	}
	return float64(heads)
}

// rejectionHeads is algorithm BTRS at p = ½ (Hörmann, "The generation of binomial random
// variates", 1993).
func rejectionHeads(stream *vec.Stream, n float64) float64 {
	deviation := math.Sqrt(n) / 2
	b := 1.15 + 2.53*deviation
	a := -0.0873 + 0.0248*b + 0.005
	mode := math.Floor((n + 1) / 2)
	for {
		u, v := stream.Float64()-0.5, stream.Float64()
		margin := 0.5 - math.Abs(u)
		k := math.Floor((2*a/margin+b)*u + n/2 + 0.5)
		if margin >= 0.07 && v <= 0.92-4.2/b {
			return k
		}
		if !(k >= 1 && k < n) { // all heads or all tails has probability 2^−4096 at most
			continue
		}
		height := v * (2.83 + 5.1/b) * deviation / (a/(margin*margin) + b)
		if math.Log(height) <= logMass(n, k)-logMass(n, mode) {
			return k
		}
	}
}

// logMass is log P(k heads of n) up to a term in n alone, by Stirling's series, arranged so that
// nothing large cancels.
func logMass(n, k float64) float64 {
	t := (2*k - n) / n
	squeeze := math.Log1p(-t * t)
	return -n*(t*math.Atanh(t)+squeeze/2) - squeeze/2 - 1/(12*k) - 1/(12*(n-k))
}
