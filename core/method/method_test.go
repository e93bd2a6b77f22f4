package method_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems"
)

const (
	step  = 0.1
	batch = 3
)

// recorder is a real noise that keeps what its last batch returned.
type recorder struct {
	core.Noise
	sampler     core.Sampler
	size        float64
	now, before []float64 // before is nil for a batch at one point
}

func (r *recorder) Sampler(p *core.Problem, width int) core.Sampler {
	r.sampler = r.Noise.Sampler(p, width)
	return r
}

func (r *recorder) Sample(b *core.Batch, queries []core.Query) {
	r.sampler.Sample(b, queries)
	r.size, r.now, r.before = b.Size[0], slices.Clone(queries[0].Mean.Data), nil
	if len(queries) > 1 {
		r.before = slices.Clone(queries[1].Mean.Data)
	}
}

// plus is x + a·y.
func plus(x []float64, a float64, y []float64) []float64 {
	return floats.AddScaledTo(make([]float64, len(x)), x, a, y)
}

func norm(x []float64) float64 { return floats.Norm(x, 2) }

// rule is a method as its paper writes it, on one replica.
type rule struct {
	method core.Method
	first  float64
	// move gives x_{k+1} and the mix, from x_k, v_k and the fresh batch gradient g_k.
	move func(k int, x, v, g []float64) (next []float64, mix float64)
	// estimate gives v_k and the calls that it should cost.
	estimate func(k int, v []float64, mix float64, b *recorder) (next []float64, calls float64)
}

func scaledBy(factor func(norm float64) float64) func(int, []float64, []float64, []float64) ([]float64, float64) {
	return func(_ int, x, v, _ []float64) ([]float64, float64) { return plus(x, -step*factor(norm(v)), v), 1 }
}

func plain(_ int, _ []float64, _ float64, b *recorder) ([]float64, float64) { return b.now, batch }

func storm(_ int, v []float64, mix float64, b *recorder) ([]float64, float64) {
	return plus(b.now, 1-mix, plus(v, -1, b.before)), 2 * batch
}

// refreshed is the estimator of SPIDER and PAGE, with refresh batches of 20.
func refreshed(when func(k int, b *recorder) bool) func(int, []float64, float64, *recorder) ([]float64, float64) {
	return func(k int, v []float64, _ float64, b *recorder) ([]float64, float64) {
		if when(k, b) {
			return b.now, 20
		}
		return storm(k, v, 0, b)
	}
}

func pastaRule(estimator core.Estimator, first float64, estimate func(int, []float64, float64, *recorder) ([]float64, float64)) rule {
	var anchor []float64
	return rule{method.PASTA(estimator, 0.7, 5), first, func(k int, x, v, _ []float64) ([]float64, float64) {
		if k%5 == 0 {
			anchor = x
		}
		return plus(x, -step, plus(v, 0.7, plus(x, -1, anchor))), 1
	}, estimate}
}

func adaptiveRule() rule {
	var gradients float64
	return rule{method.AdaptiveSTORM(0.3, 2, 40), batch, func(_ int, x, v, g []float64) ([]float64, float64) {
		gradients += floats.Dot(g, g)
		gamma := 0.3 / math.Pow(2+gradients, 1./3)
		return plus(x, -gamma, v), min(1, 40*gamma*gamma)
	}, storm}
}

func plusRule() rule {
	var gradients, estimates float64
	return rule{method.STORMPlus(), batch, func(_ int, x, v, g []float64) ([]float64, float64) {
		gradients += floats.Dot(g, g)
		a := math.Pow(1+gradients, -2./3)
		estimates += floats.Dot(v, v) / a
		return plus(x, -math.Pow(1+estimates, -1./3), v), a
	}, storm}
}

func adamRule() rule {
	m, u := make([]float64, 3), make([]float64, 3)
	return rule{method.Adam(0.9, 0.999, 1e-8), batch, func(k int, x, _, g []float64) ([]float64, float64) {
		direction, t := make([]float64, 3), float64(k+1)
		for j := range g {
			m[j], u[j] = 0.9*m[j]+0.1*g[j], 0.999*u[j]+0.001*g[j]*g[j]
			direction[j] = m[j] / (1 - math.Pow(0.9, t)) / (math.Sqrt(u[j]/(1-math.Pow(0.999, t))) + 1e-8)
		}
		return plus(x, -step, direction), 1
	}, plain}
}

func TestRulesStepByStep(t *testing.T) {
	clip := scaledBy(func(n float64) float64 { return min(1, 1.2/n) })
	periodic := refreshed(func(k int, _ *recorder) bool { return k%4 == 0 })
	tossed := refreshed(func(_ int, b *recorder) bool { return b.before == nil })
	for _, r := range []rule{
		{method.ClippedSGD(1.2), batch, clip, plain},
		{method.BetaNGD(0.4), batch, scaledBy(func(n float64) float64 { return math.Pow(n, -0.4) }), plain},
		{method.SPIDER(4, 20), 20, scaledBy(func(n float64) float64 { return 1 / n }), periodic},
		{method.ClippedSPIDER(4, 20, 1.2, 0), 20, clip, periodic},
		{method.PAGE(0.3, 20), 20, scaledBy(func(float64) float64 { return 1 }), tossed},
		pastaRule(method.Plain{}, batch, plain),
		pastaRule(method.PAGE(0.3, 20).Estimator, 20, tossed),
		adaptiveRule(), plusRule(), adamRule(),
	} {
		t.Run(r.method.Name, r.check)
	}
}

func newRun(t *testing.T, m core.Method, n core.Noise, iterations, trials int) (*core.Run, []float64) {
	t.Helper()
	problem, err := problems.Nonconvex(problems.Options{Dim: 3, Start: []float64{2, -1, 0.5}})
	if err != nil {
		t.Fatal(err)
	}
	lane := core.Lane{Method: m, Schedule: schedule.Constant{Step: step}, Batch: batch}
	run, err := core.NewRun(core.Plan{Problem: problem, Noise: n, Lanes: []core.Lane{lane}, Iterations: iterations, Trials: trials}, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return run, problem.Start
}

func (r rule) check(t *testing.T) {
	b := &recorder{Noise: noise.BG0{B: 0.5, G: 1}}
	run, x := newRun(t, r.method, b, 30, 1)
	var v []float64
	var mix, calls, spent float64
	for k := range 31 {
		if err := run.Advance(t.Context(), k); err != nil {
			t.Fatal(err)
		}
		if k == 0 {
			v, spent = b.now, r.first
		} else {
			v, spent = r.estimate(k, v, mix, b)
		}
		calls += spent
		gotX, gotV := run.Iterate(0, 0)
		if got := run.Report(0).Now.Stat(core.Calls).Mean; !floats.EqualApprox(gotX, x, 1e-12) || !floats.EqualApprox(gotV, v, 1e-12) || got != calls {
			t.Fatalf("k = %d: x %v, v %v, %g calls; want %v, %v, %g", k, gotX, gotV, got, x, v, calls)
		}
		if drawn := b.size; spent != drawn && spent != 2*drawn {
			t.Fatalf("k = %d: drew %g samples for %g calls", k, drawn, spent)
		}
		x, mix = r.move(k, x, v, b.now)
	}
}

func TestPAGETossesAFairCoinForEachTrial(t *testing.T) {
	const n, trials, p = 2000, 64, 0.3
	run, _ := newRun(t, method.PAGE(p, 20), noise.Gaussian{Sigma: 1}, n, trials)
	if err := run.Advance(t.Context(), n); err != nil {
		t.Fatal(err)
	}
	got := run.Report(0).Now.Stat(core.Calls)
	mean, std := 20+n*(p*20+(1-p)*2*batch), (20-2*batch)*math.Sqrt(n*p*(1-p))
	if math.Abs(got.Mean-mean) > 5*std/math.Sqrt(trials) || math.Abs(got.Std/std-1) > 5/math.Sqrt(2*trials) {
		t.Errorf("calls are %g ± %g, want %g ± %g", got.Mean, got.Std, mean, std)
	}
}
