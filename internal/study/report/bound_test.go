package report

import (
	"fmt"
	"testing"

	"driftscope/internal/render/plot"
)

// x_k is 1/2^k plus a noise whose deviation settles at sigma/√3.
func bounded(t *testing.T, trials int, sigma, step float64, bound string) *Run {
	t.Helper()
	r, _ := simulate(t, fmt.Sprintf(`iterations = 20
trials = %d
problem = { name = "formula", f = "x^2/2", start = 1 }
noise = { name = "gaussian", sigma = %g }
lane = [{ method = "sgd", step = %g, bound = %q, bound_metric = "square" }]
metric.square.value = "dot(x, x)"`, trials, sigma, step, bound))
	return r
}

func TestABoundIsExceededOnlyBeyondNoise(t *testing.T) {
	for _, c := range []struct {
		trials      int
		sigma, step float64
		bound       string
		want        bool
	}{
		{1, 0, 0.5, "(1 - step)^(2*k)", false},
		{1, 0, 0.5, "0.99*(1 - step)^(2*k)", true},
		{1, 1, 0.5, "0", false},
		{256, 1, 0.5, "1/3", false},
		{256, 1, 0.5, "1/6", true},
		{4, 1, 1e9, "1e300", true}, // it diverges
	} {
		g := bounded(t, c.trials, c.sigma, c.step, c.bound).JSON().Lanes[0].Guarantees[0]
		if g.ID != "own" || g.Metric != "square" || g.Exceeded != c.want {
			t.Errorf("%+v gives %+v", c, g)
		}
	}
}

func TestAFigureShowsALanesOwnBoundUnasked(t *testing.T) {
	panels := bounded(t, 2, 1, 0.5, "1/(k + 5)").Curves().WithCharts().Figure().Panels
	if len(panels) != 2 || panels[1].Y.Label != "square" || last(panels[1], plot.Bound) != (plot.Point{X: 20, Y: 0.04}) {
		t.Errorf("got %+v", panels)
	}
}
