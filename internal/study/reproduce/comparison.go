package reproduce

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/schedule"
	"driftscope/core/theory"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
)

// The lanes of a comparison.
const (
	nsgdm = iota
	nstorm
	equalStep // NSGDM with its own mix and NSTORM's step
)

var laneNames = [...]string{nsgdm: "nsgdm", nstorm: "nstorm", equalStep: "nsgdm at nstorm's step†"}

// comparison holds the runs that set NSGDM against NSTORM.
type comparison struct {
	figure *core.Run // the preset as it stands
	plan   core.Plan // of paired
	paired *core.Run // the three lanes, over more trials
	// earlierDrift is each trial's drift a tenth of the paired run before its end, by lane.
	earlierDrift [equalStep][]float64
}

// compare runs a comparison, which takes the setup's progress up to a share.
func (u *setup) compare(trials int, upTo float64) (c comparison, err error) {
	c.plan = u.built.Plan
	shown := float64(len(c.plan.Lanes) * c.plan.Trials)
	c.plan.Trials = u.trials(trials)
	split := upTo * shown / (shown + float64(len(laneNames)*c.plan.Trials))
	if c.figure, err = u.simulate(u.built.Plan, core.Options{History: true, Follow: report.Recorded(core.BuiltIn())}, 0, split); err != nil {
		return c, err
	}
	momentum, storm := u.lane("nsgdm"), u.lane("nstorm")
	equal := schedule.Constant{Step: c.figure.Report(storm).First.Step, Mix: c.figure.Report(momentum).First.Mix}
	lanes := c.plan.Lanes
	c.plan.Lanes = []core.Lane{nsgdm: lanes[momentum], nstorm: lanes[storm], equalStep: {Method: lanes[momentum].Method, Schedule: equal}}
	return u.pair(c, split, upTo)
}

// pair makes the paired run of c.plan, which takes the setup's progress from one share to another.
func (u *setup) pair(c comparison, from, to float64) (_ comparison, err error) {
	if c.paired, err = core.NewRun(c.plan, core.Options{Pool: u.pool}); err != nil {
		return c, err
	}
	if err := u.advance(c.paired, c.plan.Iterations-c.plan.Iterations/10, from, to); err != nil {
		return c, err
	}
	for lane := range c.earlierDrift {
		c.earlierDrift[lane] = c.drifts(lane)
	}
	return c, u.advance(c.paired, c.plan.Iterations, from, to)
}

// drifts is ‖x − x_0‖² of each trial where the paired run stands, and NaN for one that diverged.
func (c comparison) drifts(lane int) []float64 {
	drifts := slices.Repeat([]float64{math.NaN()}, c.plan.Trials)
	for trial := range drifts {
		if x, _ := c.paired.Iterate(lane, trial); x != nil {
			drifts[trial] = math.Pow(floats.Distance(x, c.plan.Problem.Start, 2), 2)
		}
	}
	return drifts
}

func (c comparison) final(lane int, m core.Metric) sample {
	return sample{laneNames[lane], c.paired.Final(lane, m)}
}

// nstormLower completes the claim that NSTORM ends below another lane.
func (c comparison) nstormLower(claim Claim, other int, m core.Metric) Claim {
	return claim.lower(c.final(nstorm, m), c.final(other, m))
}

// from is the plan of NSGDM and NSTORM from another start of a problem in one dimension.
func (c comparison) from(start float64) core.Plan {
	plan, problem := c.plan, *c.plan.Problem
	problem.Start, problem.Constants.Delta = []float64{start}, core.Constant{}
	plan.Problem, plan.Lanes = &problem, plan.Lanes[:equalStep]
	return plan
}

// fromDrawnStarts gives the final ‖∇f‖ of NSTORM and NSGDM over repetitions that each draw a
// normal start, and a noise, which the two share.
func (u *setup) fromDrawnStarts(c comparison, mean, deviation, from, to float64) (storm, momentum sample, err error) {
	storm.name, momentum.name = laneNames[nstorm], laneNames[nsgdm]
	random := rand.New(rand.NewPCG(c.plan.Seed, 0))
	for i := range c.plan.Trials {
		plan := c.from(mean + deviation*random.NormFloat64())
		plan.Trials, plan.Seed = 1, random.Uint64()
		share := from + (to-from)*float64(i+1)/float64(c.plan.Trials)
		run, err := u.simulate(plan, core.Options{Workers: 1}, share, share)
		if err != nil {
			return storm, momentum, err
		}
		storm.trials = append(storm.trials, run.Final(nstorm, core.GradNorm)...)
		momentum.trials = append(momentum.trials, run.Final(nsgdm, core.GradNorm)...)
	}
	return storm, momentum, nil
}

func (c comparison) assess(lane int) theory.Assessment {
	return theory.AssessAt(c.paired.Stages(), c.plan.Stride, lane, c.plan.Iterations)
}

// schedulesAre checks the step, mix and first batch of the paper's appendix E.
func (c comparison) schedulesAre(wantMomentum, wantStorm core.FirstUpdate) Claim {
	const printedDigits = 1e-3
	describe := func(momentum, storm core.FirstUpdate) string {
		return fmt.Sprintf("nsgdm γ %s, a %s; nstorm γ %s, a %s, first batch %g",
			text.Short(momentum.Step), text.Short(momentum.Mix), text.Short(storm.Step), text.Short(storm.Mix), storm.Batch)
	}
	same := func(got, want core.FirstUpdate) Verdict {
		off := max(math.Abs(got.Step/want.Step-1), math.Abs(got.Mix/want.Mix-1), math.Abs(got.Batch-want.Batch))
		return exactly(off).below(printedDigits)
	}
	momentum, storm := c.paired.Report(nsgdm).First, c.paired.Report(nstorm).First
	return Claim{
		Kind: Paper, Claim: "The theorems' schedules give the printed hyperparameters",
		Paper: describe(wantMomentum, wantStorm), Measured: describe(momentum, storm),
		Criterion: "each is within 0.1% of the printed value", Verdict: all(same(momentum, wantMomentum), same(storm, wantStorm)),
	}
}

// atEqualSteps asks whether NSTORM leads by its estimator, or only by its longer step.
func (c comparison) atEqualSteps() Claim {
	return c.nstormLower(Claim{
		Kind: Probe, Claim: "NSTORM still ends at a lower gradient norm when NSGDM takes its step",
		Paper: "credits variance reduction, and does not try equal steps",
	}, equalStep, core.GradNorm)
}

// driftStabilizes compares each normalized lane's last drift with that a tenth of the run earlier.
func (c comparison) driftStabilizes(kind Kind, note string) Claim {
	const stable = 0.05
	var (
		measured []string
		verdicts []Verdict
	)
	for lane, earlier := range c.earlierDrift {
		ratio := ratioOf(c.paired.Final(lane, core.Drift), earlier)
		measured = append(measured, fmt.Sprintf("%s %v", laneNames[lane], ratio))
		verdicts = append(verdicts, ratio.between(1-stable, 1+stable))
	}
	return Claim{
		Kind: kind, Claim: "The drift of both normalized methods levels off", Paper: `"stabilizes", with no number and no B`,
		Measured: fmt.Sprintf("with B† = %g, the last drift over that a tenth of the run earlier: %s, over %d trials",
			c.paired.Stages()[0].Model.B, strings.Join(measured, ", "), c.plan.Trials),
		Criterion: fmt.Sprintf("each ratio is within %g%% of 1", 100*stable), Verdict: all(verdicts...),
		Note: note,
	}
}

// batchesGrow judges the largest batch of each dynamic lane in the figure.
func (c comparison) batchesGrow(claim, paper, criterion string, judge func(peak, first estimate) Verdict) Claim {
	var (
		measured []string
		verdicts []Verdict
	)
	for lane, course := range c.figure.Stages()[0].Lanes {
		if course.TargetVariance > 0 {
			peak := meanOf(c.figure.Final(lane, core.PeakBatch))
			measured = append(measured, fmt.Sprintf("%s† from %g to %v", course.Method.Name, course.FirstBatch, peak))
			verdicts = append(verdicts, judge(peak, exactly(course.FirstBatch)))
		}
	}
	return Claim{
		Kind: Calibration, Claim: claim, Paper: paper, Measured: strings.Join(measured, ", "),
		Criterion: "each largest batch is " + criterion, Verdict: all(verdicts...),
		Note: "We chose B and the target variance to meet this, so it is no evidence for the paper.",
	}
}

func (c comparison) underBounds() Claim {
	var shares []estimate
	for lane := range equalStep {
		a := c.assess(lane)
		if bound := a.Bound(core.MeanGradNorm); bound.Known {
			shares = append(shares, meanOf(c.paired.Final(lane, core.MeanGradNorm)).over(bound.Value))
		}
	}
	return boundsHold(shares)
}
