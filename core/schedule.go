package core

import "math"

// Schedule is a rule for a lane's step, mix and first batch. It is evaluated anew whenever the
// lane or the noise changes.
type Schedule interface {
	// Rates evaluates the rule, or says which constant it lacks.
	Rates(c Conditions) (Rates, error)
}

// Conditions are what a schedule may depend on.
type Conditions struct {
	N int // the lane's number of updates; the run visits x_0 … x_N
	// End, unless it is 0, is the number of updates that the budget now pays for, after a change of their cost.
	// N is then at least that.
	End int
	Constants
	Noise      NoiseModel
	Constraint *Constraint // the problem's, or nil
	OwnStarts  bool        // Δ and R are the first trial's alone
	Batch      float64     // the lane's, at k = 0
}

// Rates are a schedule's numbers under given conditions.
type Rates struct {
	// At gives step_k and mix_k for k = 0 … N. It is called from several goroutines.
	At         func(k int) (step, mix float64)
	Steady     bool    // At ignores k
	FirstBatch float64 // the least size of the batch for v_0; 0 means 1
	Shift      float64 // the s of the weights k + s in the linear mean; 0 means 1
}

// SteadyRates returns the rates with one step and one mix for every k.
func SteadyRates(step, mix float64) Rates {
	return Rates{At: func(int) (float64, float64) { return step, mix }, Steady: true}
}

// Named gives the conditions by the names that formulas use, with NaN for a constant that is unknown.
func (c Conditions) Named() map[string]float64 {
	named := map[string]float64{"N": float64(c.N), "T": float64(c.N + 1), "B": c.Noise.B, "G": c.Noise.G}
	for name, constant := range map[string]Constant{
		"L": c.L, "mu": c.Mu, "lambda": c.Lambda, "alpha": c.Alpha, "L0": c.L0, "L1": c.L1, "R": c.R, "Delta": c.Delta, "f_star": c.FStar,
	} {
		named[name] = math.NaN()
		if constant.Known {
			named[name] = constant.Value
		}
	}
	return named
}
