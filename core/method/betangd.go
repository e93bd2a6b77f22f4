package method

import (
	"math"

	"driftscope/core"
)

// BetaNGD moves by x − γ v/‖v‖^power along a plain estimate (Chen et al. 2023). A power of 0 is
// SGD, and 1 is NSGD.
func BetaNGD(power float64) core.Method {
	return core.Method{Name: "beta-ngd", Estimator: Plain{}, Move: partlyNormalized{power: power}}
}

type partlyNormalized struct {
	oneLength
	power float64
}

func (m partlyNormalized) Apply(s *core.State) {
	descendDivided(s, func(norm float64) float64 { return math.Pow(norm, m.power) })
}
