package rates

import (
	"math"
	"strings"
	"testing"
)

// On x²/2 a step of γ multiplies the gap by (1 − γ)².
func TestLinearConvergenceGetsItsFactorAndNoSlope(t *testing.T) {
	const bowl = `iterations = 400
problem = { name = "formula", f = "x^2/2", start = 1, f_star = 0 }
lane = [{ method = "sgd", step = 0.02 }]
rates.metrics = ["gap"]
`
	for _, set := range []string{"iterations=400", "iterations=40000", "rates.metrics=tail_gap"} {
		s := swept(t, bowl, set).Series[0]
		if !math.IsNaN(s.Slope) || math.Abs(s.Factor.Value-0.98*0.98) > 0.003 || !strings.Contains(s.Obstacle(), "converges linearly") {
			t.Errorf("%s: %+v", set, s.Fit)
		}
	}
	// On x⁴ the gap falls as N⁻², and a noise stops it altogether.
	for _, set := range [][]string{{"problem.f=x^4", "iterations=4000"}, {"noise.name=gaussian", "trials=8"}} {
		if s := swept(t, bowl, set...).Series[0]; s.Factor.Value > 0 || math.IsNaN(s.Slope) {
			t.Errorf("%v: %+v", set, s.Fit)
		}
	}
}
