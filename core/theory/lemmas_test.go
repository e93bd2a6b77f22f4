package theory_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/core/seeded"
	"driftscope/core/theory"
)

// nearest runs a plan's first lane, checks its lemmas at every recorded point, and returns the
// largest share of each bound that a mean reached.
func nearest(t rapid.TB, p core.Plan) map[string]float64 {
	shares := map[string]float64{}
	a, err := theory.Assess(p, 0)
	if err != nil || len(a.Lemmas) == 0 { // the error is a schedule that the problem cannot supply
		return nil
	}
	report := must(core.Simulate(context.Background(), p, core.Options{History: true, Follow: core.Metrics{core.Companion}, Workers: 1})).Report(0)
	for _, lemma := range a.Lemmas {
		for _, point := range report.History {
			s, bound := point.Stat(lemma.Metric), lemma.At(point.K)
			if point.Alive < p.Trials || math.IsNaN(bound) {
				continue
			}
			if s.Mean-5*s.Std/math.Sqrt(float64(p.Trials)) > bound*(1+1e-9)+1e-12 {
				t.Fatalf("%s: %v at k = %d is %v ± %v, over %v", lemma.Source, lemma.Metric, point.K, s.Mean, s.Std, bound)
			}
			if bound > 0 {
				shares[lemma.Formula] = max(shares[lemma.Formula], s.Mean/bound)
			}
		}
	}
	return shares
}

// A lemma that no run comes near could be wrong by any factor, so each must be approached too.
func TestMeansStayUnderEveryLemmaAndComeNearIt(t *testing.T) {
	shares := map[string]float64{}
	seeded.Check(t, func(rt *rapid.T) {
		p := core.Plan{
			Problem: drawProblem(rt), Noise: drawNoise(rt), Trials: 32,
			Iterations: int(logUniform(rt, "N", 1, 300)), Seed: rapid.Uint64().Draw(rt, "seed"),
		}
		lanes := append(drawLanes(rt), lane(method.NSTORM(), schedule.PLHarmonic{}))
		for range 4 {
			p.Lanes = []core.Lane{rapid.SampledFrom(lanes).Draw(rt, "lane")}
			for formula, share := range nearest(rt, p) {
				shares[formula] = max(shares[formula], share)
			}
		}
	})
	for formula, share := range shares {
		near := 0.5
		if strings.HasPrefix(formula, "√3") {
			// It lets every error add up. At k = 2 there is one, and the share is E‖e_0‖/(2√3 G) ≤ 0.29.
			near = 0.25
		}
		if share < near {
			t.Errorf("no mean came nearer to %s than %.2f of it", formula, share)
		}
	}
	if len(shares) != 7 {
		t.Errorf("only these lemmas ever applied: %v", shares)
	}
}

func TestLemmaValues(t *testing.T) {
	constant := schedule.Constant{Step: 0.01, Mix: 0.25}
	n := noise.BG0{B: 2, G: 3}
	for _, c := range []struct {
		plan   core.Plan
		metric core.Metric
		want   float64 // at k = 2
	}{
		{plan(nonconvex, n, lane(method.NSGDM(), constant)), core.Drift, 0.02 * 0.02},
		{plan(nonconvex, n, lane(method.NSGDM(), constant)), core.NoiseLevel, math.Hypot(3, 0.04)},
		{plan(nonconvex, n, lane(method.NSGDM(), constant)), core.EstimatorError, 0.5625*3 + 0.176 + 0.5*3.04},
		{plan(nonconvex, n, lane(method.NSTORM(), constant)), core.EstimatorError, 0.5625*3 + 0.02*math.Hypot(1.1, 2) + 0.5*203.02},
		{plan(nonconvex, rough, lane(method.STORM(), constant)), core.EstimatorError, 2 * math.Sqrt(7)},
		{plan(convex, rough, lane(method.STORM(), schedule.Constant{Step: 0.5, Mix: 0.75})), core.Companion, math.Sqrt(3) * 0.25 * 2 * (2 * 0.5)},
	} {
		a := must(theory.Assess(c.plan, 0))
		if lemma := a.Lemma(c.metric); math.Abs(lemma.At(2)/c.want-1) > 1e-12 {
			t.Errorf("%s gives %v, want %v", lemma.Source, lemma.At(2), c.want)
		}
	}
	for name, p := range map[string]core.Plan{
		"no L": plan(cubic, bg0, nsgdm), "rough": plan(nonconvex, rough, nstorm),
		"B > 0": plan(nonconvex, bg0, lane(method.STORM(), constant)), "a falling mix": plan(nonconvex, gaussian, storm),
	} {
		if a := must(theory.Assess(p, 0)); a.Lemma(core.EstimatorError) != nil {
			t.Errorf("%s: the error has a lemma", name)
		}
	}
}

func TestEnvelopesFollowChanges(t *testing.T) {
	wavy := rule(func(k int) (float64, float64) { return 1e-4 * float64(2+k%2), 0.5 })
	p := with(plan(cubic, bg0, lane(method.NSGDM(), schedule.Constant{Step: 1e-3, Mix: 0.5})), func(p *core.Plan) { p.Trials, p.Iterations = 8, 1000 })
	p.Changes = []core.Change{
		{At: 100, Lanes: map[int]core.Lane{0: lane(method.NSTORM(), wavy)}},
		{At: 150, Noise: noise.BG0{B: 5, G: 2}},
		{At: 600, Lanes: map[int]core.Lane{0: lane(method.SGD(), schedule.Constant{Step: 0.01})}},
	}
	nearest(t, p)
	a := must(theory.Assess(p, 0))
	drift, level := a.Lemma(core.Drift).At, a.Lemma(core.NoiseLevel).At
	if math.Abs(drift(200)-0.125*0.125) > 1e-12 || math.Abs(level(200)-math.Hypot(2, 0.625)) > 1e-12 || math.IsNaN(drift(600)) || !math.IsNaN(drift(601)) {
		t.Errorf("drift %v and noise %v at 200; drift %v at 600 and %v after it", drift(200), level(200), drift(600), drift(601))
	}
}

func TestTheDriftOfFallingStepsNeedsNoWalk(t *testing.T) {
	const shift = 1000
	p := with(plan(strong, gaussian, lane(method.NSGDM(), schedule.PLHarmonic{Shift: shift})), func(p *core.Plan) { p.Iterations = core.MaxIterations })
	a := must(theory.Assess(p, 0))
	for _, k := range []int{10, 12345, core.MaxIterations} {
		sum := 2 * math.Log((float64(k)+shift-0.5)/(shift-0.5)) // of 2/(j + s), to six digits
		if got := math.Sqrt(a.Lemma(core.Drift).At(k)) / sum; got < 1-1e-6 || got > 1.005 {
			t.Errorf("at k = %d the envelope is %v of the steps' sum", k, got)
		}
	}
}
