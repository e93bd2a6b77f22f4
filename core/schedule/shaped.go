package schedule

import (
	"cmp"
	"math"

	"driftscope/core"
)

// Anneal is how a step falls to 0 over a run.
type Anneal int

// The ways to anneal, where s goes from 0 at the end of the warm-up to 1 at the lane's end.
const (
	NoAnneal Anneal = iota
	Cosine          // ½(1 + cos πs)
	Linear          // 1 − s
)

// Shaped multiplies another schedule's step k: by (k + 1)/Warmup while k < Warmup, and then as Anneal says.
type Shaped struct {
	core.Schedule
	Warmup int
	Anneal Anneal
}

// Rates implements [core.Schedule].
func (s Shaped) Rates(c core.Conditions) (core.Rates, error) {
	rates, err := s.Schedule.Rates(c)
	if err != nil {
		return rates, err
	}
	plain, end := rates.At, cmp.Or(c.End, c.N)
	rates.Steady = false
	rates.At = func(k int) (step, mix float64) {
		step, mix = plain(k)
		return step * s.factor(min(k, end), end), mix
	}
	return rates, nil
}

func (s Shaped) factor(k, n int) float64 {
	if k < s.Warmup {
		return float64(k+1) / float64(s.Warmup)
	}
	switch done := float64(k-s.Warmup) / float64(max(1, n-s.Warmup)); s.Anneal {
	case Cosine:
		return (1 + math.Cos(math.Pi*done)) / 2
	case Linear:
		return 1 - done
	default:
		return 1
	}
}
