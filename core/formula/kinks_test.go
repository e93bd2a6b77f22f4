package formula

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/floats/scalar"
	"pgregory.net/rapid"

	"driftscope/core/seeded"
)

// smoothForms are smooth functions of a and b, most of them written with kinks that cancel.
var smoothForms = []string{
	"a + b", "a - b", "a*b", "sin(a) - b/2", "tanh(a*b)",
	"max(a, b)^2 + min(a, b)^2",
	"max(a, b) - abs(a - b)/2",
	"relu(a) - relu(-a) + b",
	"max(a, 0) - b*a + log1p(exp(-abs(a)))",
	"(a > 0 ? a : 0) + log1p(exp(-abs(a)))",
	"(a >= b)*(a - b) - abs(b - a)/2",
	"min(a, 0) - log(1 + exp(-abs(a)))",
	"clamp(a, 0, 50) + clamp(a, -50, 0)",
	"logaddexp(a, b)", "log(1 - sigmoid(a)) + log(cosh(b))",
}

func drawSmooth(t *rapid.T, depth int) string {
	if depth == 0 {
		return rapid.SampledFrom([]string{"x1", "x2", "x3", "-x1", "mean(x)", "0.5", "logsumexp(x)", "max(x)*0"}).Draw(t, "leaf")
	}
	a, b := drawSmooth(t, depth-1), drawSmooth(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	return fmt.Sprintf("(let a = %s; let b = %s; %s)", a, b, rapid.SampledFrom(smoothForms).Draw(t, "form"))
}

func TestGradientsMatchDifferencesAtTiesToo(t *testing.T) {
	seeded.Check(t, func(rt *rapid.T) {
		source := drawSmooth(rt, rapid.IntRange(1, 3).Draw(rt, "depth"))
		e := mustCompile(t, source, 3)
		for _, x := range [][]float64{{0, 0, 0}, {0.5, 0.5, 0.5}, rapid.SliceOfN(rapid.Float64Range(-1, 1), 3, 3).Draw(rt, "x")} {
			got := make([]float64, len(x))
			e.Gradient(got, x)
			if want := fd.Gradient(nil, e.Value, x, &fd.Settings{Formula: fd.Central}); !floats.EqualApprox(got, want, 1e-6) {
				rt.Fatalf("%s at %v: gradient %v, differences %v", source, x, got, want)
			}
		}
	})
}

func TestTiesShareTheSlope(t *testing.T) {
	for source, want := range map[string][]float64{
		"max(x, y)": {0.5, 0.5}, "min(x)": {0.5, 0.5}, "abs(x) + relu(y)": {0, 0.5}, "norm(x, 1)": {0, 0}, "norm(x, 3)": {0, 0},
		"abs(y) + (x > 0 ? sqrt(x) : 0)": {0, 0}, "abs(y) + (x > 0 ? 1 + x : 2*x)": {2, 0},
	} {
		got := make([]float64, 2)
		if mustCompile(t, source, 2).Gradient(got, []float64{0, 0}); !floats.Equal(got, want) {
			t.Errorf("%s has the gradient %v at 0, want %v", source, got, want)
		}
	}
}

func TestTextbookLossesDoNotOverflow(t *testing.T) {
	for source, want := range map[string][2]float64{ // the value and the slope at 1000
		"-log(1 - sigmoid(x))": {1000, 1}, "-log(sigmoid(-x))": {1000, 1}, "log(1 + exp(x))": {1000, 1}, "log1p(exp(x))": {1000, 1},
		"-log(1 - 1/(1 + exp(-x)))": {1000, 1}, "-log(1 - exp(x)/(exp(x) + 1))": {1000, 1}, "log(exp(x) + exp(-x))": {1000, 1},
		"log(sum(exp(x)))": {1000, 1}, "log(sum(exp(-x)))": {-1000, -1}, "log(cosh(x))": {1000 - math.Ln2, 1}, "norm(x, 200)": {1000, 1},
	} {
		slope := []float64{0}
		value := mustCompile(t, source, 1).Gradient(slope, []float64{1000})
		if !scalar.EqualWithinRel(value, want[0], 1e-14) || !scalar.EqualWithinRel(slope[0], want[1], 1e-14) {
			t.Errorf("%s is %v with slope %v, want %v", source, value, slope[0], want)
		}
	}
}

func TestWhichWayALossPulls(t *testing.T) {
	l, err := CompileLoss("softplus(-y*z) + eta^2", 2, []string{"eta"})
	if err != nil {
		t.Fatal(err)
	}
	for y, want := range map[float64][2]bool{1: {true, false}, -1: {false, true}, 0: {false, false}} {
		if up, down := l.Pulls(y); [2]bool{up, down} != want {
			t.Errorf("y = %v pulls up: %v, down: %v", y, up, down)
		}
	}
}
