package presets

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/presets/catalogue"
)

const tilted = `iterations = 3000
problem = { name = "formula", f = "((x1 - 1)^2 + 3*(x2 - 0.1)^2)/2", start = [-1, 1] }
lane = [{ method = "sgd" }]
`

// A method either ends at the closed form's minimizer or is refused. A prox with the lane's step
// would leave a normalized move near (1, 0.1).
func TestEveryMethodThatServesFindsTheMinimizer(t *testing.T) {
	onBall := 0.5 / math.Hypot(1, 0.1) // where x2 has curvature 1 too
	for set, want := range map[string][]float64{
		"l1=0.5": {0.5, 0}, "simplex=true l1=7": {0.925, 0.075}, "l1=0.15 bounds=[-inf,0.6]": {0.6, 0.05},
		"radius=0.5 f=((x1-1)^2+(x2-0.1)^2)/2": {onBall, onBall / 10},
	} {
		s := must(parseText(tilted))(t)
		for key := range strings.FieldsSeq(set) {
			s = with(t, s, "problem."+key)
		}
		var served, named []string
		for _, m := range catalogue.Methods().Entries() {
			lane := with(t, s, "lane.1.method="+m.Name)
			if m.Name == "amsgrad" || m.Name == "mu2-sgd" { // with their fitted steps they are still on their way
				lane = with(t, lane, "lane.1.step=0.02")
			}
			b, err := sharedBuilder.Build(t.Context(), lane, nil)
			if err != nil {
				_, list, _ := strings.Cut(err.Error(), "These methods serve: ")
				named = strings.Split(list, ", ")
				continue
			}
			served = append(served, m.Name)
			if x, _ := simulate(t, b).Iterate(0, 0); x == nil || floats.Distance(x, want, 2) > 2e-3 {
				t.Errorf("%s: %s ends at %v, want %v", set, m.Name, x, want)
			}
		}
		if !slices.Equal(served, named) || len(served) < 20 {
			t.Errorf("%s: %v serve, and a refusal names %v", set, served, named)
		}
	}
}

func TestACopiedRuleKeepsItsProx(t *testing.T) {
	for _, method := range []string{"nsgd", "clipped-sgd", "beta-ngd", "clipped-spider", "adam", "sarah"} {
		s := with(t, must(parseText(tilted))(t), "iterations=30", "trials=3", "noise.name=gaussian", "problem.l1=0.3", "problem.bounds=-0.9,0.9", "lane.1.method="+method, "lane.1.step=0.05")
		copied, name, err := s.WithMethod(build(t, s).DraftMethod(0, 0))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := lastPoint(t, with(t, copied, "lane.1.method="+name)), lastPoint(t, s); !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("the copy of %s ends at %v, want %v", method, got, want)
		}
		if source := must(MethodSource(method))(t); strings.Contains(source, "prox") {
			t.Errorf("with no constraint the rule reads\n%s", source)
		}
	}
}

// The references are scikit-learn 1.9.1's Lasso(alpha, fit_intercept=False, tol=1e-15), with positive=True for the second.
func TestLassoMatchesScikitLearn(t *testing.T) {
	for _, c := range []struct {
		keys  string
		x     []float64
		fStar float64
	}{
		{"l1 = 0.3", []float64{1.3579556174580019, -0.5767185281729246, 0}, 0.7283101471485796},
		{"l1 = 0.05, bounds = [0, inf]", []float64{1.8321208011874874, 0, 0}, 0.4520771554973214},
	} {
		b := build(t, must(parseText(`iterations = 1500
problem = { name = "least-squares", data = "internal/fit/testdata/lasso.csv", `+c.keys+` }
noise.name = "sampling"
lane = [{ method = "svrg", step = 0.05 }]`))(t))
		p, run := b.Plan.Problem, simulate(t, b)
		if math.Abs(p.Constants.FStar.Value-c.fStar) > 1e-14 || !floats.EqualApprox(p.Minimizer, c.x, 1e-9) {
			t.Errorf("%s: f* = %v at %v", c.keys, p.Constants.FStar, p.Minimizer)
		}
		stationarity, _ := b.Plan.Metrics.Named(core.Stationarity)
		if x, _ := run.Iterate(0, 0); !floats.EqualApprox(x, c.x, 1e-8) || x[2] != 0 || !(run.Final(0, stationarity)[0] < 1e-8) || !(run.Final(0, core.Gap)[0] < 1e-14) {
			t.Errorf("%s: SVRG ends at %v, with a gap of %v", c.keys, x, run.Final(0, core.Gap))
		}
	}
}

func TestWhatIsKnownUnderAConstraint(t *testing.T) {
	bowl := must(parseText(`iterations = 10
problem = { name = "strongly-convex", dim = 2, rotate = false, bounds = [1, 1.5], l1 = 0.25 }
lane = [{ method = "nsgdm" }]`))(t)
	b := build(t, bowl)
	c := b.Stages()[0].Lanes[0].Conditions
	if !slices.Equal(b.Plan.Problem.Start, []float64{1.5, 1.5}) || c.FStar != core.Known(3) || c.Delta.Value != 3.375 || c.R.Value != math.Sqrt(0.5) || b.RankBy != core.TailGap {
		t.Errorf("it starts at %v with %+v, and ranks by %s", b.Plan.Problem.Start, c.Constants, b.RankBy)
	}
	if a := must(theory.Assess(b.Plan, 0))(t); a.Main.Applies || a.Rate != nil || a.Reach != nil || a.Best != nil || len(a.Lemmas) > 0 {
		t.Errorf("theory claims %+v", a)
	}
	// The minimizer is (0.5, 0).
	declared := build(t, with(t, must(parseText(tilted))(t), "problem.l1=0.5", "problem.constants.convex=true"))
	if fStar := declared.Plan.Problem.Constants.FStar; !fStar.Known || math.Abs(fStar.Value-0.39) > 1e-15 {
		t.Errorf("declared convex, it has f* = %v", fStar)
	}
	for set, known := range map[string]bool{"problem.bounds=-1,1": true, "problem.bounds=1,2": false} {
		if fStar := build(t, with(t, bowl, "problem.name=nonconvex", set)).Plan.Problem.Constants.FStar; fStar.Known != known {
			t.Errorf("%s on a problem that is not convex gives f* = %v", set, fStar)
		}
	}
}

// f is lower outside the ball, which must not count against a minimizer on its edge.
func TestADeclaredMinimizerIsJudgedWithinTheSet(t *testing.T) {
	s := with(t, must(parseText(tilted))(t), "problem.f=(x1 - 2)^2 + x2^2", "problem.radius=1")
	for minimizer, want := range map[string]string{"1,0": "", "2,0": "lies outside the set", "0,0": "f falls to 1,"} {
		b := build(t, with(t, s, "problem.minimizer="+minimizer))
		warnings := strings.Join(b.Warnings, "; ")
		if kept := b.Plan.Problem.Minimizer != nil; kept != (want == "") || !strings.Contains(warnings, want) {
			t.Errorf("%s becomes %v, with the warnings %q", minimizer, b.Plan.Problem.Minimizer, warnings)
		}
	}
}

func TestFaultsOfConstraints(t *testing.T) {
	for keys, want := range map[string]string{
		"radius = 1, simplex = true": "2: problem.simplex: a problem keeps to one set, and this one has radius too",
		"bounds = [1, -1]":           "problem.bounds: must be [low, high]",
		"bounds = 1":                 "problem.bounds: must be [low, high]",
		"l1 = -1":                    "problem.l1: must be a number",
		"l1 = 1 }\nmethod.sgd = { move = 'x -= step*v'": "lane.1.method: sgd never calls prox",
	} {
		s, err := parseText(strings.Replace(tilted, "start = [-1, 1]", keys, 1))
		if err == nil {
			_, err = sharedBuilder.Build(t.Context(), s, nil)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", keys, err, want)
		}
	}
}
