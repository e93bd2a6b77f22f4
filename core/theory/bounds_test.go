package theory_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/core/seeded"
	"driftscope/core/theory"
	"driftscope/problems"
)

func logUniform(t *rapid.T, label string, low, high float64) float64 {
	return low * math.Pow(high/low, float64(rapid.IntRange(0, 100).Draw(t, label))/100)
}

func drawProblem(t *rapid.T) *core.Problem {
	o := problems.Options{Dim: rapid.IntRange(1, 6).Draw(t, "dim"), Start: []float64{logUniform(t, "start", 0.2, 4)}, Spread: 0.1, Rotate: true}
	power := func(o problems.Options) (*core.Problem, error) {
		return problems.Power(o, logUniform(t, "alpha", 0.1, 0.7))
	}
	build := rapid.SampledFrom([]func(problems.Options) (*core.Problem, error){
		problems.StronglyConvex, problems.Cosh, power, problems.Convex, problems.PL, problems.Nonconvex,
	}).Draw(t, "problem")
	return must(build(o))
}

func drawNoise(t *rapid.T) core.Noise {
	level := logUniform(t, "level", 0.05, 5)
	return rapid.SampledFrom([]core.Noise{
		noise.Gaussian{Sigma: level}, noise.None{}, noise.BG0{B: logUniform(t, "b", 0.1, 5), G: level}, noise.Rough{Sigma: level},
	}).Draw(t, "noise")
}

// drawLanes pairs every method with the schedules made for it, and with a constant one.
func drawLanes(t *rapid.T) []core.Lane {
	constant := schedule.Constant{Step: logUniform(t, "step", 1e-3, 1), Mix: logUniform(t, "mix", 1e-2, 1)}
	scale := logUniform(t, "scale", 0.005, 5)
	var lanes []core.Lane
	for _, m := range []core.Method{method.NSGD(), method.NSGDM(), method.NSTORM()} {
		for _, s := range []core.Schedule{constant, schedule.BG0Momentum{}, schedule.BG0MSS{}, schedule.BG0Alpha{}, schedule.Deterministic{}} {
			lanes = append(lanes, scaled(lane(m, s), scale))
		}
	}
	for _, s := range []core.Schedule{
		constant, schedule.AverageSmooth{}, schedule.PLHarmonic{}, schedule.PLTwoPhase{}, schedule.FixedBeta{Beta: 0.5},
		schedule.ConvexBlocks{}, schedule.ConvexConstant{}, schedule.StrongMean{}, schedule.StrongLast{},
	} {
		lanes = append(lanes, lane(method.STORM(), s))
	}
	return lanes
}

func TestMeansStayUnderEveryBoundThatApplies(t *testing.T) {
	checked := map[string]int{}
	seeded.Check(t, func(rt *rapid.T) {
		p := core.Plan{
			Problem: drawProblem(rt), Noise: drawNoise(rt), Trials: 32,
			Iterations: int(logUniform(rt, "N", 1, 600)), Seed: rapid.Uint64().Draw(rt, "seed"),
		}
		batch := rapid.SampledFrom([]float64{1, 3}).Draw(rt, "batch")
		for _, l := range drawLanes(rt) {
			l.Batch = batch
			p.Lanes = []core.Lane{l}
			a, err := theory.Assess(p, 0)
			if err != nil || !a.Main.Applies { // the error is a schedule that the problem cannot supply
				continue
			}
			report := must(core.Simulate(t.Context(), p, core.Options{History: true, Workers: 1})).Report(0)
			for _, g := range a.Guarantees {
				if g.Applies {
					checked[g.ID]++
					checkBound(rt, g, report)
				}
			}
		}
	})
	if len(checked) != 14 {
		t.Errorf("only these of the 14 guarantees ever applied: %v", checked)
	}
}

// checkBound allows a mean four standard errors, since a bound is on the expectation.
func checkBound(t *rapid.T, g theory.Guarantee, report core.Report) {
	check := func(p *core.Point, bound float64) {
		s := p.Stat(g.Metric)
		if least := s.Mean - 4*s.Std/math.Sqrt(float64(p.Alive)); !(least <= bound*(1+1e-12)) {
			t.Fatalf("%s: %v at k = %d is %v ± %v, over the bound %v", g.ID, g.Metric, p.K, s.Mean, s.Std, bound)
		}
	}
	if len(report.Losses) > 0 {
		t.Fatalf("%s applies, yet trials diverged: %v", g.ID, report.Losses)
	}
	check(report.Now, g.Bound.Value)
	if g.Prefix != nil {
		for _, p := range report.History[1:] {
			check(p, g.Prefix(p.K))
		}
	}
}
