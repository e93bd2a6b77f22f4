package report

import (
	"slices"
	"testing"
)

func TestOnlyASmallGradientAboveTheStartIsWarnedOf(t *testing.T) {
	r, _ := simulate(t, `format = 1
iterations = 30
problem = { name = "formula", f = "x^2/(1 + x^2)", dim = 1, start = 0.1 }
lane = [
  { label = "settles", method = "sgd", step = 0.3 },
  { label = "bounces", method = "sgd", step = 1.2 },
  { label = "flies", method = "sgd", step = 1e4 },
]
`)
	if want := []string{"flies ends " + UphillCause + "; compare by --metric tail_gap"}; !slices.Equal(r.warnings(), want) {
		t.Errorf("%q", r.warnings())
	}
}
