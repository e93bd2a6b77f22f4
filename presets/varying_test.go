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
)

// On this line every gradient is 1000, and x goes down from 0.
func onALine(t *testing.T, lane, rest string) *Scenario {
	t.Helper()
	return must(parseText("iterations = 20\nproblem = { name = 'formula', f = '1000*x', constants = { L = 4 } }\nlane = [{ " + lane + " }]\n" + rest))(t)
}

func sumOver(from, to int, term func(k float64) float64) (sum float64) {
	for k := from; k <= to; k++ {
		sum += term(float64(k))
	}
	return sum
}

func TestParameterKServesUpdateK(t *testing.T) {
	const rule = "[method.mine]\nparameters = { a = 1, warmup = 2 }\nmove = 'x -= a*warmup/2'\n[metric.now]\nvalue = 'step'"
	roots := sumOver(0, 19, func(k float64) float64 { return math.Sqrt(k + 1) })
	for lane, want := range map[string]float64{
		`method = "clipped-sgd", step = 1, clip = "sqrt(k + 1)"`:              roots,
		`method = "clipped-sgd", step = 1, clip = "L/N"`:                      4,
		`method = "mine", a = "sqrt(k + 1)"`:                                  roots,
		`method = "mine", a = "T", warmup = 4`:                                20 * 21 * 2,
		`method = "nsgd", step = 1, warmup = 4`:                               2.5 + 16,
		`method = "nsgd", step = 1, warmup = 4, anneal = "linear"`:            2.5 + 8.5,
		`method = "nsgd", schedule = "custom", step = "k", anneal = "cosine"`: sumOver(0, 19, func(k float64) float64 { return k * (1 + math.Cos(math.Pi*k/20)) / 2 }),
	} {
		if got := -lastPoint(t, onALine(t, lane, rule))[0]; math.Abs(got-want) > 1e-12*want {
			t.Errorf("%s goes %v, want %v", lane, got, want)
		}
	}
	b := build(t, with(t, onALine(t, `method = "mine", a = "k"`, rule), "metric.now.value=a"))
	if now, _ := b.Plan.Metrics.Named("now"); simulate(t, b).Final(0, now)[0] != 20 {
		t.Error("a metric does not see the parameter's present value")
	}
}

func TestBatchKFormsVK(t *testing.T) {
	s := onALine(t, `method = "sgd", batch = "(k + 1)^(1/3)", first_batch = "N/2"`, "")
	if got, want := final(t, s, core.Calls), 10+sumOver(1, 20, func(k float64) float64 { return core.Ceil(math.Cbrt(k + 1)) }); got != want {
		t.Errorf("it spends %v calls, want %v", got, want)
	}
	// 1 + 2 + … + 44 = 990
	b := build(t, with(t, s, "iterations=100000", "budget=1000", "lane.1.batch=k+1", "lane.1.first_batch=1"))
	if n, calls := b.Stages()[0].Lanes[0].Conditions.N, simulate(t, b).Final(0, core.Calls)[0]; n != 43 || calls != 990 {
		t.Errorf("under a budget N is %d, and it spends %v", n, calls)
	}
}

func TestFaultsOfFormulasAsSettings(t *testing.T) {
	for set, want := range map[string]string{
		"batch=k":             "the formula for the batch gives 0 at k = 0",
		"batch=dinamic":       `or "dynamic"`,
		"beta1=k/10":          "the formula for the beta1 gives 1 at k = 10",
		"beta1=1/kk":          `lane.1.beta1: must be a number in [0, 1), or a formula in k and N, not "1/kk"; column 3 of the formula: unknown name "kk"`,
		"epsilon=mu":          "declare problem.constants.mu",
		"bound=1/k":           "lane.1.bound: needs the metric",
		"bound_metric=gapp":   `lane.1.bound_metric: unknown name "gapp"; did you mean "gap"?`,
		"anneal=exponential":  "lane.1.anneal: unknown name",
		"method=needs-f-star": "the rule of needs-f-star needs f_star",
	} {
		s, err := onALine(t, `method = "adam"`, "method.needs-f-star.move = 'x -= f_star'").With(assignments(t, "lane.1."+set)...)
		if err == nil {
			_, err = sharedBuilder.Build(t.Context(), s, nil)
		}
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %s", set, err, want)
		}
	}
}

func TestALanesOwnBoundIsAGuarantee(t *testing.T) {
	for _, method := range []string{"sgd", "storm"} {
		b := build(t, onALine(t, `method = "`+method+`", step = 0.5, bound = "2*L/(step*(k + 1))", bound_metric = "far"`, "metric.far.value = 'abs(sum(x))'"))
		g := must(theory.Assess(b.Plan, 0))(t).Main
		if g.ID != "own" || !g.Applies || g.Metric.Name != "far" || g.Bound.Value != 16.0/21 || g.Prefix(3) != 4 {
			t.Errorf("%s has %+v", method, g)
		}
	}
}

func TestARulesFirstStatements(t *testing.T) {
	s := onALine(t, `method = "mine"`, `[method.mine]
state = { raw = 0, seen = "sum(v)" }
first = "raw = sum(v); v = clip(v, 3)"
move = "x = raw + seen + v"
estimate = "v = v"`)
	if got := lastPoint(t, s)[0]; got != 1006 {
		t.Errorf("x = %v", got)
	}
}

func TestARulesOtherFunctions(t *testing.T) {
	for move, want := range map[string][]float64{
		"x = i*L + f_star":                      {5, 9, 13, 17},
		"x = topk(x0, 2)":                       {2, -3, 0, 0},
		"x = topk(x0, 0) + topk(x0, 9)":         {2, -3, 1, -2},
		"x = clamp(x0, min(x0) + 2, max(x0)/4)": {0.5, -1, 0.5, -1},
		"x = norm(x0, 1) + norm(x0, inf)":       {11, 11, 11, 11},
		"x = loss(x0) + prox(x0, 1)":            {21, 16, 20, 17},
		"i = 2; L = 3; x = i*L":                 {6, 6, 6, 6},
	} {
		s := must(parseText(fmt.Sprintf(`iterations = 1
trials = 3
problem = { name = "formula", f = "1 + sum(x^2)", start = [2, -3, 1, -2], f_star = 1, constants = { L = 4 } }
lane = [{ method = "mine" }]
method.mine.move = %q`, move)))(t)
		if got := lastPoint(t, s); !slices.Equal(got, want) {
			t.Errorf("%s gives %v, want %v", move, got, want)
		}
	}
}

func TestARulesRandomVectorsAreNewAndApart(t *testing.T) {
	s := with(t, onALine(t, `method = "mine"`, "method.mine.move = 'x += normal() - normal() + uniform()'"), "problem.f=sum(x)", "problem.dim=20000")
	x := lastPoint(t, s)
	mean := floats.Sum(x) / float64(len(x))
	floats.AddConst(-mean, x)
	// Both tolerances are over four standard errors.
	if variance := floats.Dot(x, x) / float64(len(x)); math.Abs(mean-10) > 0.2 || math.Abs(variance/(20*(2+1.0/12))-1) > 0.05 {
		t.Errorf("the mean is %v, and the variance %v", mean, variance)
	}
}

func TestALossIsOfThePresentBatchAndFreeWithItsGradient(t *testing.T) {
	for _, problem := range []string{`name = "least-squares", data = "internal/fit/testdata/lasso.csv", start = 1`, `name = "phase-retrieval", dim = 3, measurements = 30`} {
		s := must(parseText(`iterations = 5
problem = { ` + problem + ` }
noise = { name = "sampling", order = "reshuffle" }
lane = [{ method = "mine", batch = 4 }]
[method.mine]
state = { wrong = 0 }
move = """
slope = (loss(x + 1e-6*unit(v)) - loss(x))/1e-6
wrong = max(wrong, abs(slope/norm(v) - 1))
x -= 0.1*unit(v)"""
[metric.wrong]
value = "wrong"`))(t)
		b := build(t, s)
		wrong, _ := b.Plan.Metrics.Named("wrong")
		if run := simulate(t, b); !(run.Final(0, wrong)[0] < 1e-4) || run.Final(0, core.Calls)[0] != 4+5*8 {
			t.Errorf("%s: the slope is off by %v, after %v calls", problem, run.Final(0, wrong), run.Final(0, core.Calls))
		}
	}
}

// The three rules, written out for f = x⁴/4 with no noise.
func TestAdaSTORMAndMARSAndSPS(t *testing.T) {
	const n = 26 // so that T^(1/3) is 3
	g := func(x float64) float64 { return x * x * x }
	ada, total, sps := 1.5, 0.0, 1.5
	mars, before, m, u := 1.5, 1.5, 0.0, 0.0
	for k := 1.0; k <= n; k++ {
		total += g(ada) * g(ada)
		ada -= min(math.Pow(n+1, -1.0/3), math.Pow(n+1, -0.7/3)*math.Pow(total, -0.3)) * g(ada)
		sps -= min(3, math.Pow(sps, 4)/4/(0.5*g(sps)*g(sps))) * g(sps)
		c := max(-1, min(1, g(mars)+0.025*19*(g(mars)-g(before))))
		m, u, before = 0.95*m+0.05*c, 0.99*u+0.01*c*c, mars
		mars -= 0.05 * m / (1 - math.Pow(0.95, k)) / (math.Sqrt(u/(1-math.Pow(0.99, k))) + 1e-8)
	}
	for lane, want := range map[string][2]float64{ // the point, and the calls
		`"ada-storm"`: {ada, 3 + 2*n}, `"ada-storm", batch = 5`: {ada, 5 + 10*n}, `"mars", step = 0.05`: {mars, 1 + 2*n}, `"sps", step = 3`: {sps, 1 + n},
	} {
		run := simulate(t, build(t, must(parseText(fmt.Sprintf("iterations = %d\nproblem = { name = 'formula', f = 'x^4/4', start = 1.5 }\nlane = [{ method = %s }]", n, lane)))(t)))
		if x, _ := run.Iterate(0, 0); math.Abs(x[0]-want[0]) > 1e-12 || run.Final(0, core.Calls)[0] != want[1] {
			t.Errorf("%s ends at %v after %v calls, want %v", lane, x, run.Final(0, core.Calls), want)
		}
	}
}
