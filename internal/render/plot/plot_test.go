package plot

import (
	"math"
	"testing"
)

func TestBandStaysOnTheAxis(t *testing.T) {
	if p := Around(0, 1, 3, true); p.Low != 0.25 || p.High != 4 {
		t.Errorf("log band = [%v, %v], want [0.25, 4]", p.Low, p.High)
	}
	if p := Around(0, 1, 3, false); p.Low != 0 || p.High != 4 {
		t.Errorf("linear band = [%v, %v], want [0, 4]", p.Low, p.High)
	}
}

func TestSmoothingLeavesLinesJumpsAndGapsAlone(t *testing.T) {
	const wall, gap = 400, 7
	var at, values []float64
	for i := range 40 {
		x := float64(i * i) // unevenly spaced
		at, values = append(at, x), append(values, math.Pow(10, -x/100))
		if x >= wall {
			values[i] *= 1e3
		}
	}
	values[gap] = 0
	for i, got := range Smooth(at, values, NewScale(true), 200, []float64{wall}) {
		if !(math.Abs(got-values[i]) <= 1e-9*values[i]) {
			t.Errorf("point %d went from %g to %g", i, values[i], got)
		}
	}
}
