package schedule

import (
	"math"
	"math/bits"

	"driftscope/core"
)

// halving is 2^−i(k), where i(k) is the largest i ≤ ⌊log₂ T⌋ with T − ⌊T/2^i⌋ ≤ k (paper B, eq. 25).
// That is the largest i with 2^i ≤ T/(T − k).
func halving(n, k int) float64 {
	i := bits.Len(uint((n+1)/(n+1-k))) - 1
	return 1 / float64(int(1)<<i)
}

// ConvexBlocks has step 2^−i(k) · min(1/(32L), 2R/(√41 G √T)) and mix 1 − 1/(N+2) (paper B,
// Theorem 6). The step halves after half of the run, after three quarters, and so on.
type ConvexBlocks struct{}

// Rates implements [core.Schedule].
func (ConvexBlocks) Rates(c core.Conditions) (core.Rates, error) {
	var n needs
	step := min(1/(32*n.positive("L", c.L)), n.noiseLimit("R", c.R, math.Sqrt(41*points(c))/2, c.Noise.G))
	mix := 1 - 1/float64(c.N+2)
	return core.Rates{At: func(k int) (float64, float64) { return halving(c.N, k) * step, mix }}, n.err
}

// ConvexConstant has step min(1/(2L), R/(√3 G √T)) and mix 1 − 1/(N+2) (paper B, Corollary 14).
type ConvexConstant struct{}

// Rates implements [core.Schedule].
func (ConvexConstant) Rates(c core.Conditions) (core.Rates, error) {
	var n needs
	step := min(1/(2*n.positive("L", c.L)), n.noiseLimit("R", c.R, math.Sqrt(3*points(c)), c.Noise.G))
	return core.SteadyRates(step, 1-1/float64(c.N+2)), n.err
}

// StrongMean has step 2/(λ(k+s+1)) and mix 1 − 1/(N+s+1) (paper B, Theorem 7).
type StrongMean struct {
	Shift float64 // s; 0 means 4L/λ
}

// Rates implements [core.Schedule].
func (s StrongMean) Rates(c core.Conditions) (core.Rates, error) { return strong(c, s.Shift, 1) }

// StrongLast has step 2^−i(k) · 2/(λ(k+s+1)) and mix 1 − 1/(N+s+1) (paper B, Theorem 8).
type StrongLast struct {
	Shift float64 // s; 0 means 4(L/λ)²
}

// Rates implements [core.Schedule].
func (s StrongLast) Rates(c core.Conditions) (core.Rates, error) {
	rates, err := strong(c, s.Shift, 2)
	harmonic := rates.At
	rates.At = func(k int) (float64, float64) {
		step, mix := harmonic(k)
		return halving(c.N, k) * step, mix
	}
	return rates, err
}

// strong gives Theorem 7's rates, with a default shift of 4(L/λ)^power.
func strong(c core.Conditions, shift, power float64) (core.Rates, error) {
	var n needs
	lambda := n.positive("lambda", c.Lambda)
	if shift == 0 {
		shift = 4 * math.Pow(n.positive("L", c.L)/lambda, power)
	}
	mix := 1 - 1/(float64(c.N)+shift+1)
	return core.Rates{Shift: shift, At: func(k int) (float64, float64) {
		return 2 / (lambda * (float64(k) + shift + 1)), mix
	}}, n.err
}
