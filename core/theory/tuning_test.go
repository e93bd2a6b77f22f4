package theory_test

import (
	"cmp"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/core/seeded"
	"driftscope/core/theory"
)

func TestTermsOfAStalledNSTORM(t *testing.T) {
	p := with(plan(nonconvex, noise.BG0{B: 2, G: 3}, lane(method.NSTORM(), schedule.Constant{Step: 0.01, Mix: 1e-4})), func(p *core.Plan) { p.Iterations = 1999 })
	g := must(theory.Assess(p, 0)).Main
	l := math.Hypot(1.1, 2)
	want := map[string]float64{
		"start": coretest.Value(nonconvex, nonconvex.Start) / 20, "first estimate": 30, "lag": 2 * l, "noise": 0.02 * (3 + 40), "curvature": l / 200,
	}
	for _, term := range g.Terms {
		if math.Abs(term.Value/want[term.Name]-1) > 1e-12 {
			t.Errorf("%s is %v, want %v", term.Name, term.Value, want[term.Name])
		}
	}
	if largest := g.Largest(); len(g.Terms) != len(want) || largest.Name != "first estimate" || !strings.Contains(largest.Remedy, "larger mix") {
		t.Errorf("%d terms, of which the largest is %+v", len(g.Terms), largest)
	}
}

func TestTermsAddUpAndTheirRemediesLowerThem(t *testing.T) {
	remedies := map[string]func(*core.Plan){
		"longer step":        func(p *core.Plan) { p.Lanes[0].StepScale *= 1.01 },
		"shorter step":       func(p *core.Plan) { p.Lanes[0].StepScale /= 1.01 },
		"larger mix":         func(p *core.Plan) { p.Lanes[0].MixScale = 1.01 },
		"smaller mix":        func(p *core.Plan) { p.Lanes[0].MixScale = 0.99 },
		"larger first batch": func(p *core.Plan) { p.Lanes[0].Batch = 1e6 },
		"more iterations":    func(p *core.Plan) { p.Iterations *= 4 },
	}
	tried := map[string]bool{}
	seeded.Check(t, func(rt *rapid.T) {
		p := core.Plan{Problem: drawProblem(rt), Noise: drawNoise(rt), Iterations: int(logUniform(rt, "N", 20, 600))}
		l := rapid.SampledFrom(drawLanes(rt)).Draw(rt, "lane")
		p.Lanes = []core.Lane{scaled(l, cmp.Or(l.StepScale, 1))}
		a, _ := theory.Assess(p, 0) // the error is a schedule that the problem cannot supply
		for i, g := range a.Guarantees {
			sum := 0.0
			for j, term := range g.Terms {
				sum += term.Value
				for remedy, apply := range remedies {
					if !strings.Contains(term.Remedy, remedy) || term.Value == 0 {
						continue
					}
					changed := with(p, apply)
					if _, mix := must(p.Stages())[0].Lanes[0].Rates.At(0); mix == 1 && remedy == "larger mix" {
						continue
					}
					if after := must(theory.Assess(changed, 0)).Guarantees[i]; after.Applies {
						if tried[remedy] = true; after.Terms[j].Value >= term.Value {
							rt.Fatalf("%s: a %s takes the %s from %v to %v", g.ID, remedy, term.Name, term.Value, after.Terms[j].Value)
						}
					}
				}
			}
			if math.Abs(sum-g.Bound.Value) > 1e-12*sum || g.Applies != (g.Terms != nil) {
				rt.Fatalf("%s: the terms %v add up to %v, not %v", g.ID, g.Terms, sum, g.Bound)
			}
		}
	})
	if len(tried) != len(remedies) {
		t.Errorf("only these remedies were tried: %v", tried)
	}
}

func TestNoStepAndMixBeatTheBest(t *testing.T) {
	found := map[string]bool{}
	check := func(rt *rapid.T, m core.Method) {
		problem, n, iterations := drawProblem(rt), drawNoise(rt), int(logUniform(rt, "N", 1, 1e6))
		assess := func(step, mix float64) theory.Assessment {
			p := core.Plan{Problem: problem, Noise: n, Iterations: iterations, Lanes: []core.Lane{lane(m, schedule.Constant{Step: step, Mix: min(1, mix)})}}
			return must(theory.Assess(p, 0))
		}
		own := assess(logUniform(rt, "step", 1e-6, 10), logUniform(rt, "mix", 1e-6, 1))
		best := own.Best
		if best == nil {
			if own.Main.Applies {
				rt.Fatalf("%s applies, yet nothing is best", own.Main.ID)
			}
			return
		}
		found[best.Guarantee.ID] = true
		there := assess(best.Step, best.Mix)
		if got := there.Bound(core.MeanGradNorm); got != best.Guarantee.Bound {
			rt.Fatalf("%+v promises a bound that a run with them does not get: %v", best, got)
		}
		rivals := []theory.Assessment{own}
		for _, factor := range [][2]float64{{1.3, 1}, {0.7, 1}, {1, 1.3}, {1, 0.7}, {1.3, 1.3}, {0.7, 0.7}, {1.3, 1.7}, {0.7, 0.5}} {
			rivals = append(rivals, assess(best.Step*factor[0], best.Mix*factor[1]))
		}
		for _, rival := range rivals { // three digits may cost 1% at a limit
			if bound := rival.Bound(core.MeanGradNorm); bound.Known && bound.Value < 0.99*best.Guarantee.Bound.Value {
				rt.Fatalf("%v beats %+v", bound.Value, best)
			}
		}
	}
	seeded.Check(t, func(rt *rapid.T) {
		for _, m := range []core.Method{method.NSGD(), method.NSGDM(), method.NSTORM()} {
			check(rt, m)
		}
	})
	if len(found) != 6 {
		t.Errorf("only these of paper A's six bounds were ever best: %v", found)
	}
}

func TestTheBestStepWithoutNoise(t *testing.T) {
	best := must(theory.Assess(plan(nonconvex, noise.None{}, nsgdm), 0)).Best
	if want := math.Sqrt(2 * coretest.Value(nonconvex, nonconvex.Start) / (1.1 * 10001)); math.Abs(best.Step/want-1) > 0.005 || best.Mix != 1 {
		t.Errorf("got %v and %v, want √(2Δ/(LT)) = %v and 1", best.Step, best.Mix, want)
	}
	atTheMinimum := with(plan(nonconvex, bg0, nsgdm), func(p *core.Plan) { p.Problem.Start = p.Problem.Minimizer })
	for name, p := range map[string]core.Plan{"Δ = 0": atTheMinimum, "unknown L0": plan(phase, bg0, alpha), "paper B": plan(nonconvex, gaussian, storm)} {
		if best := must(theory.Assess(p, 0)).Best; best != nil {
			t.Errorf("%s: %+v", name, best)
		}
	}
}

func TestOptimalRates(t *testing.T) {
	for _, c := range []struct {
		want string
		plan core.Plan
	}{
		{"BG-0 noise without", plan(cubic, bg0, nsgdm)},
		{"BG-0 noise with ", plan(nonconvex, bg0, nstorm)},
		{"bounded variance without", plan(nonconvex, gaussian, lane(method.NSGDM(), schedule.BoundedMomentum{}))},
		{"bounded variance without", plan(nonconvex, rough, lane(method.STORM(), schedule.FixedBeta{Beta: 0.5}))},
		{"bounded variance with ", plan(nonconvex, gaussian, lane(method.NSTORM(), schedule.BoundedStorm{}))},
		{"bounded variance with ", plan(nonconvex, gaussian, storm)},
		{"exact gradients", plan(nonconvex, noise.None{}, lane(method.NSGD(), schedule.Deterministic{}))},
		{"", plan(cubic, bg0, alpha)},          // the paper's open question
		{"", plan(nonconvex, gaussian, nsgdm)}, // schedules for more noise than there is
		{"", plan(nonconvex, gaussian, nstorm)},
		{"", plan(convex, noise.None{}, lane(method.STORM(), schedule.ConvexBlocks{}))},
	} {
		a := must(theory.Assess(c.plan, 0))
		if got := a.Rate.OptimalFor; !strings.HasPrefix(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: optimal for %q, want %q", a.Verdict, got, c.want)
		}
	}
}

// foreignMove does what the built-in move does, but the package cannot know that.
type foreignMove struct{ method.Normalized }

func TestAMethodIsKnownByItsPartsAndNotItsName(t *testing.T) {
	namesake := nsgdm
	namesake.Method.Move = foreignMove{}
	a := must(theory.Assess(plan(nonconvex, bg0, namesake), 0))
	if a.Guarantees != nil || a.Lemmas != nil || a.Best != nil || a.Reach != nil || !strings.Contains(a.Uncovered, "whatever its name") {
		t.Errorf("%+v", a)
	}
	if a := must(theory.Assess(plan(nonconvex, bg0, lane(method.SGD(), schedule.Constant{Step: 0.1})), 0)); !strings.HasPrefix(a.Uncovered, "neither paper") {
		t.Errorf("sgd: %q", a.Uncovered)
	}
}
