package problems_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/seeded"
	"driftscope/problems"
)

var builtIn = map[string]func(problems.Options) (*core.Problem, error){
	"nonconvex": problems.Nonconvex, "pl": problems.PL, "convex": problems.Convex,
	"strongly-convex": problems.StronglyConvex, "cosh": problems.Cosh,
	"cubic":           func(o problems.Options) (*core.Problem, error) { return problems.Power(o, 0.5) },
	"power":           func(o problems.Options) (*core.Problem, error) { return problems.Power(o, 0.3) },
	"phase-retrieval": func(o problems.Options) (*core.Problem, error) { return problems.PhaseRetrieval(o, 50) },
}

// forPoints checks a property of every built-in problem at two random points.
func forPoints(t *testing.T, property func(t *rapid.T, p *core.Problem, x, y []float64)) {
	for name, build := range builtIn {
		t.Run(name, func(t *testing.T) {
			seeded.Check(t, func(t *rapid.T) {
				dim := rapid.IntRange(1, 9).Draw(t, "dim")
				p, err := build(problems.Options{Dim: dim, Start: []float64{2}, Seed: rapid.Uint64().Draw(t, "seed"), Rotate: true})
				if err != nil {
					t.Fatal(err)
				}
				point := rapid.SliceOfN(rapid.Float64Range(-3, 3), dim, dim)
				property(t, p, point.Draw(t, "x"), point.Draw(t, "y"))
			})
		})
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	forPoints(t, func(t *rapid.T, p *core.Problem, x, _ []float64) {
		want := fd.Gradient(nil, func(x []float64) float64 { return coretest.Value(p, x) }, x, &fd.Settings{Formula: fd.Central})
		if got := coretest.Gradient(p, x); !floats.EqualApprox(got, want, 1e-6) {
			t.Fatalf("gradient %v, differences %v", got, want)
		}
	})
}

func TestConstantsHold(t *testing.T) {
	const slack = 1e-9
	forPoints(t, func(t *rapid.T, p *core.Problem, x, y []float64) {
		c, gx, gy := p.Constants, coretest.Gradient(p, x), coretest.Gradient(p, y)
		change, distance, norm := floats.Distance(gx, gy, 2), floats.Distance(x, y, 2), floats.Norm(gx, 2)
		if c.L.Known && change > c.L.Value*distance+slack {
			t.Errorf("not %g-smooth", c.L.Value)
		}
		if norm*norm/2 < c.Mu.Value*coretest.Value(p, x)-slack {
			t.Errorf("not PL with μ = %g", c.Mu.Value)
		}
		tangent := coretest.Value(p, x) + floats.Dot(gx, y) - floats.Dot(gx, x)
		if c.Convex.Holds && coretest.Value(p, y) < tangent+c.Lambda.Value/2*distance*distance-slack {
			t.Errorf("not convex with λ = %g", c.Lambda.Value)
		}
		if c.L1.Known { // these gradients' norms peak at an end of the segment
			local := c.L0.Value + c.L1.Value*math.Pow(max(norm, floats.Norm(gy, 2)), c.Alpha.Value)
			if change > local*distance+slack {
				t.Errorf("not generalized smooth")
			}
		}
		if f, g := coretest.Value(p, p.Minimizer), floats.Norm(coretest.Gradient(p, p.Minimizer), 2); f > slack || g > slack {
			t.Errorf("at the minimizer f is %g and ‖∇f‖ is %g", f, g)
		}
	})
}

func TestStartIsGivenBeforeTheRotation(t *testing.T) {
	p, err := problems.StronglyConvex(problems.Options{Dim: 3, Start: []float64{2, -1, 0.5}, Seed: 7, Rotate: true})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := coretest.Value(p, p.Start), (1*4+2.5*1+4*0.25)/2; math.Abs(got-want) > 1e-12 || p.Start[0] == 2 {
		t.Errorf("f(x_0) = %g at %v, want %g at a rotated point", got, p.Start, want)
	}
}

func TestTinyGapsKeepTheirDigits(t *testing.T) {
	for name, want := range map[string]float64{"nonconvex": 0.55e-18, "convex": 0.25e-36, "cosh": 0.5e-18} {
		p, err := builtIn[name](problems.Options{Dim: 1})
		if err != nil {
			t.Fatal(err)
		}
		if got := coretest.Value(p, []float64{1e-9}); math.Abs(got/want-1) > 1e-12 {
			t.Errorf("%s at 1e-9 is %g, want %g", name, got, want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]problems.Options{
		"from 1 to 100000":    {Dim: 100_001},
		"rotate = false":      {Dim: 2001, Rotate: true},
		"start has 2 numbers": {Dim: 3, Start: []float64{1, 2}},
	} {
		if _, err := problems.Convex(o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
