package typed_test

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/method"
	"driftscope/core/method/typed"
	"driftscope/core/noise"
)

type state = map[string]string

func planOf(t *testing.T, n core.Noise, methods ...core.Method) core.Plan {
	t.Helper()
	plan := core.Plan{Problem: bowl(t, 4), Noise: n, Iterations: 20, Trials: 3}
	for _, m := range methods {
		plan.Lanes = append(plan.Lanes, laneOf(m))
	}
	return plan
}

func TestRulesThatSayTheSame(t *testing.T) {
	heavyBall := typed.Rule{State: state{"m": "0"}, Move: "m = 0.5*m - step*v; x = x + m"}
	for name, pair := range map[string][2]typed.Rule{
		"defaults":          {{}, {Move: "x -= step*v # descent", Estimate: "\r\nv ← grad(x);\r\n"}},
		"x_prev in a move":  {heavyBall, {Move: "x = x - step*v + 0.5*(x - x_prev)"}},
		"long lines":        {heavyBall, {State: state{"m": "0"}, Move: "m = 0.5*m -\n step*v\nx = x\n  + (m\n)"}},
		"d as a temporary":  {{}, {Move: "d = step*v; x = x - d"}},
		"state from state":  {heavyBall, {State: state{"m": "z - x0", "z": "x"}, Move: heavyBall.Move}},
		"widened in turn":   {{State: state{"a": "0*x", "b": "0*x"}, Move: "x = x - step*norm(a + 1)*v; a = b; b = v"}, {State: state{"a": "0", "b": "0"}, Move: "x = x - step*norm(a + 1)*v; a = b; b = v"}},
		"the batch of v":    {{}, {Move: "x = x - step*grad(x)"}},
		"g_prev":            {{Estimate: "v = g - g_prev/2"}, {State: state{"z": "x"}, Estimate: "v = grad(x) - grad(z)/2; z = x"}},
		"g in two branches": {{}, {Estimate: "a = coin(0.5) ? g : 0; b = norm(a) > 1 ? g : 0; v = g + 0*b"}},
		"N, T, d and k":     {{Move: "x = x - step*v/(45 + k)"}, {State: state{"n": "k"}, Move: "x = x - step*v/(N + T + d + n)", Estimate: "v = g; n = k + 1"}},
	} {
		t.Run(name, func(t *testing.T) {
			for _, n := range []core.Noise{noise.BG0{B: 1, G: 1}, noise.Rough{Sigma: 1e-6}} {
				checkSame(t, planOf(t, n, bind(t, pair[0], nil), bind(t, pair[1], nil)))
			}
		})
	}
}

func TestAMoveAsksTheBatchThatFormedV(t *testing.T) {
	sam := bind(t, typed.Rule{Move: "x = x - step*grad(x + 0.1*unit(v))", FirstBatch: "5"}, nil)
	plan := planOf(t, noise.Gaussian{Sigma: 1}, sam)
	run, err := core.NewRun(plan, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var want []float64
	for k := range 5 {
		if err := run.Advance(t.Context(), k); err != nil {
			t.Fatal(err)
		}
		x, v := run.Iterate(0, 2)
		if k > 0 && !floats.EqualApprox(x, want, 1e-12) {
			t.Fatalf("x_%d = %v, want %v", k, x, want)
		}
		// This noise is the same at every point, so v tells it.
		g := coretest.Gradient(plan.Problem, floats.AddScaledTo(make([]float64, 4), x, 0.1/floats.Norm(v, 2), v))
		floats.Add(g, v)
		floats.Sub(g, coretest.Gradient(plan.Problem, x))
		want = floats.AddScaledTo(g, x, -0.03, g)
	}
}

func TestBills(t *testing.T) {
	for _, c := range []struct {
		move, estimate string
		perUpdate      float64 // with batches of 3
		fixed          bool
	}{
		{"", "v = g + g - grad(x)", 3, true},
		{"", "unused = g_prev; v = g", 3, true},
		{"", "v = g + g_prev - grad(x0)", 9, true},
		{"", "v = v > 0 ? g : g_prev", 6, true},
		{"", "v = off ? g_prev : g", 3, true},
		{"x = x - step*grad(x + 0.1*unit(grad(x)))", "", 6, true},
		{"", "v = k % 2 == 0 ? g : v", 1.5, false},
		{"", "v = k % 2 == 0 ? g : g + g_prev", 4.5, false},
		{"", "v = k % 4 == 0 && norm(g) >= 0 ? 0 : v", 0.75, false},
		{"", "v = g + fresh(x, 5) - fresh(x, 5)", 13, false},
		{"x = x - step*(k % 5 == 0 ? fresh(x, 10) : v)", "", 5, false},
	} {
		m := bind(t, typed.Rule{Move: c.move, Estimate: c.estimate}, values{"off": 0})
		calls := simulate(t, planOf(t, noise.Gaussian{Sigma: 1}, m)).Final(0, core.Calls)
		if want := 3 + 20*c.perUpdate; calls[0] != want || calls[2] != want {
			t.Errorf("%s%s: billed %v, want %v", c.move, c.estimate, calls, want)
		}
		if mean := m.Estimator.(core.VariableCost).MeanCalls(3, new(core.NoiseModel).Billed); mean != c.perUpdate || (m.Estimator.Traits().Calls > 0) != c.fixed {
			t.Errorf("%s%s: expects %v calls, and has %+v", c.move, c.estimate, mean, m.Estimator.Traits())
		}
	}
}

func TestEachDrawIsItsOwn(t *testing.T) {
	for _, c := range []struct {
		move, estimate string
		mean, variance float64 // of the first coordinate after two updates
	}{
		{"x = coin(0.5) && coin(0.5)", "", 0.25, 0.1875},
		{"heads = coin(0.5); x = heads && heads", "", 0.5, 0.25},
		{"x = v + coin(0.5)", "v = coin(0.5)", 1, 0.5},
		{"x = k == 0 ? x : v", "v = fresh(x, 1) - fresh(x, 1)", 0, 2},
		{"x = k == 0 ? x : v", "v = fresh(x, 3) - g", 0, 2.0 / 3},
		{"x = k == 0 ? x : v - fresh(x, 4)", "v = fresh(x, 4)", 0, 0.5},
	} {
		plan := planOf(t, noise.Gaussian{Sigma: 1}, bind(t, typed.Rule{Move: c.move, Estimate: c.estimate}, nil))
		plan.Iterations, plan.Trials = 2, 4000
		run, sample := simulate(t, plan), make([]float64, plan.Trials)
		for trial := range sample {
			x, _ := run.Iterate(0, trial)
			sample[trial] = x[0]
		}
		// Both tolerances are over four standard errors.
		if mean, variance := stat.MeanVariance(sample, nil); math.Abs(mean-c.mean) > 0.07*math.Sqrt(c.variance) || math.Abs(variance/c.variance-1) > 0.1 {
			t.Errorf("%s; %s: mean %v and variance %v, want %v and %v", c.move, c.estimate, mean, variance, c.mean, c.variance)
		}
	}
}

func TestABudgetEndsAMoveThatItCannotPayFor(t *testing.T) {
	m := bind(t, typed.Rule{Move: "x = x - step*unit(fresh(x, 10))/(norm(fresh(x, 10)) > 0)"}, nil)
	plan, short := planOf(t, noise.None{}, m), planOf(t, noise.None{}, m)
	plan.Budget, short.Iterations = 3+2*23+15, 2
	got, _ := simulate(t, plan).Iterate(0, 0)
	if want, _ := simulate(t, short).Iterate(0, 0); !slices.Equal(got, want) {
		t.Errorf("it ended at %v, want %v", got, want)
	}
}

func TestStateLastsUntilTheRuleChanges(t *testing.T) {
	count := typed.Rule{State: state{"n": "0"}, Move: "n += by; x = n"}
	other := typed.Rule{State: count.State, Move: "n += 1*by; x = n"}
	for want, next := range map[float64]typed.Rule{5 + 30: count, 30: other} {
		plan := planOf(t, noise.None{}, bind(t, count, values{"by": 1}))
		plan.Changes = []core.Change{{At: 5, Lanes: map[int]core.Lane{0: laneOf(bind(t, next, values{"by": 2}))}}}
		if x, _ := simulate(t, plan).Iterate(0, 1); x[3] != want {
			t.Errorf("%s: counted to %v, want %v", next.Move, x[3], want)
		}
	}
}

func TestARestoredRunRepeatsItself(t *testing.T) {
	m := bind(t, typed.Rule{
		State: state{"a": "1", "b": "2", "c": "3", "p": "x", "q": "v", "r": "0"},
		Move:  "a += norm(v); b += a; c += coin(0.5); r = q; q = p; p = grad(x_prev); x -= step*(p + q + r)*c/b",
	}, nil)
	plan := planOf(t, noise.BG0{B: 1, G: 1}, method.SPIDER(4, 9))
	plan.Changes = []core.Change{{At: 4, Lanes: map[int]core.Lane{0: {Method: m, Schedule: plan.Lanes[0].Schedule}}}}
	want, _ := simulate(t, plan).Iterate(0, 1)
	for _, k := range []int{2, 4, 9} {
		run, err := core.NewRun(plan, core.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var saved core.Snapshot
		err = run.Advance(t.Context(), k)
		run.Save(&saved)
		err = errors.Join(err, run.Advance(t.Context(), 15))
		run.Restore(&saved)
		if err := errors.Join(err, run.Advance(t.Context(), 20)); err != nil {
			t.Fatal(err)
		}
		if got, _ := run.Iterate(0, 1); want == nil || !slices.Equal(got, want) {
			t.Errorf("from %d: %v, want %v", k, got, want)
		}
	}
}

func TestWhatARuleReads(t *testing.T) {
	for name, want := range map[string][2]bool{"sgd": {true, false}, "nstorm": {true, true}, "storm-adaptive": {false, false}} {
		rule, defaults := twinRule(t, name)
		for parameter := range defaults {
			rule.Parameters = append(rule.Parameters, parameter)
		}
		if c, err := rule.Compile(); err != nil || [2]bool{c.ReadsStep(), c.ReadsMix()} != want {
			t.Errorf("%s: %+v, %v", name, c, err)
		}
	}
}

func TestErrorsNameThePlaceAndTheCause(t *testing.T) {
	for want, rule := range map[string]typed.Rule{
		"line 1, column 14 of move: g has a meaning only in the estimate":               {Move: "x = x - step*g"},
		`line 2, column 9 of move: unknown name "stpe"; did you mean "step"`:            {Move: "# γ\nx = x - stpe*v"},
		`line 1, column 5 of move: unknown name "m": it is read before it is assigned`:  {Move: "m = m + v; x -= m"},
		`line 1, column 5 of move: unknown name "d": it is read before it is assigned`:  {Move: "d = d + v; x -= d"},
		"line 1, column 14 of move: the length that clip cuts to must be a scalar":      {Move: "x -= clip(v, x)"},
		"line 1, column 10 of estimate: the probability of a coin must be a scalar":     {State: state{"p": "0"}, Estimate: "v = coin(p) ? g : v; p = g"},
		"line 1, column 14 of estimate: the size of a batch must be a scalar":           {Estimate: "v = fresh(x, x)"},
		"line 1, column 14 of estimate: the size of a batch must be a whole number":     {Estimate: "v = fresh(x, 0)"},
		"line 1, column 10 of estimate: a probability must be from 0 to 1":              {Estimate: "v = coin(2)*g"},
		"line 1, column 8 of estimate: an estimate cannot change x":                     {Estimate: "v = g; x = 0"},
		"line 1, column 1 of move: step is given to the rule":                           {Move: "step = step/2; x -= step*v"},
		"line 1, column 1 of move: beta is a parameter":                                 {Parameters: []string{"beta"}, Move: "beta *= 0.9; x -= v"},
		"line 1, column 1 of move: a statement is name = formula":                       {Move: "x - step*v"},
		"line 2, column 1 of move: a statement is name = formula":                       {Move: "x = v\nx == v"},
		"line 1, column 1 of move: m is given no value":                                 {Move: "m =\nx = v"},
		"line 1, column 5 of move: this ( is never closed":                              {Move: "m = (v\nx = m"},
		"line 1, column 6 of move: only the x of an objective or a loss can be indexed": {Move: "x = v[1]"},
		`line 1, column 5 of move: unknown function "nrom"; did you mean "norm"`:        {Move: "x = nrom(v)"},
		"line 1, column 9 of move: step is not a function":                              {Move: "x = x - step(v)"},
		"line 1, column 1 of state.b: the first value of a depends on itself":           {State: state{"a": "b", "b": "a"}},
		"line 1, column 4 of state.z: the formula ends too early":                       {State: state{"z": "x +"}},
		`line 1, column 1 of first_batch: unknown name "k"`:                             {FirstBatch: "k"},
		"line 1, column 219 of move: one piece of a rule may take 16 gradients":         {Move: "x = x + 0*" + strings.Repeat("fresh(x, 1) +", 17) + "0"},
		"state: the first values may have 4096 bytes in all":                            {State: state{"a": strings.Repeat("k+", 1100) + "k", "b": strings.Repeat("k+", 1100) + "k"}},
		"move: no statement sets x":                                                     {Move: "X = x - step*v"},
		"estimate: no statement sets v":                                                 {Estimate: "# v = g"},
		"parameters: step already has a meaning":                                        {Parameters: []string{"step"}},
		`parameters: "beta-1" cannot be a name`:                                         {Parameters: []string{"beta-1"}},
		"state: m already has a meaning":                                                {Parameters: []string{"m"}, State: state{"m": "0"}},
	} {
		_, err := rule.Compile()
		if _, ok := errors.AsType[*typed.Error](err); !ok || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}
