package reproduce

import (
	"fmt"
	"math"

	"driftscope/core"
	"driftscope/core/noise"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
)

// The figures have the paper's 3 trials. The claims are judged on more: as many as the time allows
// for phase retrieval, where one gradient costs 600,000 multiplications.
const (
	phaseTrials = 32
	cubicTrials = 256
)

// The paper draws the cubic's start from N(5, 0.1), and does not say whether 0.1 is the variance or
// the deviation. From nearStart, NSGDM's steps end almost on the minimizer.
const (
	startMean, startSpread = 5, 0.1
	nearStart              = 4.7
)

// largeB is a B of phase retrieval that stops the normalized lanes well within the run.
const largeB = 10

const endsLower = "NSTORM ends at a lower gradient norm than NSGDM"

// phaseRetrieval is figure 1.
func phaseRetrieval(u *setup) (Outcome, error) {
	const compared = 0.78 // its share of the work
	c, err := u.compare(phaseTrials, compared)
	if err != nil {
		return Outcome{}, err
	}
	noisier := c
	noisier.plan.Noise = noise.BG0{B: largeB, G: c.paired.Stages()[0].Model.G}
	noisier.plan.Lanes, noisier.plan.Trials = c.plan.Lanes[:equalStep], u.trials(phaseTrials/2)
	if noisier, err = u.pair(noisier, compared, 1); err != nil {
		return Outcome{}, err
	}
	schedules := c.schedulesAre(core.FirstUpdate{Step: 4.641e-3, Mix: 2.154e-3, Batch: 1}, core.FirstUpdate{Step: 5.397e-3, Mix: 3.73e-4, Batch: 4})
	schedules.Note = "NSGDM's γ₀ = 10 lies outside the γ₀ ≤ 1 that the paper's Theorem 1 asks for when α < 1, so no bound covers that lane."
	return u.runOutcome(c.figure, "B, and the baselines' steps, mix and target variance",
		schedules,
		c.nstormLower(Claim{Kind: Paper, Claim: endsLower, Paper: "lower"}, nsgdm, core.GradNorm),
		c.nstormLower(Claim{
			Kind: Probe, Claim: "NSTORM has the lower mean ‖∇f‖ over the run, which the theorems bound", Paper: "does not report it",
			Note: "Here this mean measures how soon a lane leaves the steep start, which the length of its step decides: it is the same with no noise.",
		}, nsgdm, core.MeanGradNorm),
		c.atEqualSteps(),
		c.driftStabilizes(Paper, "The verdict rests on our B, with which the lanes are still travelling at the end. The calibrations try a larger one."),
		noisier.driftStabilizes(Calibration, "We chose this B in the claim's favour: more noise slows the lanes sooner."),
		c.batchesGrow("Dynamic batches grow to the order of a thousand", "about 10³", "nearer to 10³ than to 10² or 10⁴, on a log scale",
			func(peak, _ estimate) Verdict { return peak.between(math.Pow(10, 2.5), math.Pow(10, 3.5)) }),
	), nil
}

// cubic is figure 2.
func cubic(u *setup) (Outcome, error) {
	const compared, near = 0.2, 0.3 // shares of the work
	c, err := u.compare(cubicTrials, compared)
	if err != nil {
		return Outcome{}, err
	}
	fromNear := c
	if fromNear.paired, err = u.simulate(c.from(nearStart), core.Options{}, compared, near); err != nil {
		return Outcome{}, err
	}
	drawn, err := u.lowerFromDrawnStarts(c, near)
	if err != nil {
		return Outcome{}, err
	}
	return u.runOutcome(c.figure, "B, the start, and the baselines' steps, mix and target variance",
		c.schedulesAre(core.FirstUpdate{Step: 4.641e-4, Mix: 2.154e-3, Batch: 1}, core.FirstUpdate{Step: 7.742e-4, Mix: 2.782e-4, Batch: 2}),
		drawn,
		c.nstormLower(Claim{
			Kind: Probe, Claim: fmt.Sprintf("NSTORM ends lower from the figure's start of %d†", startMean), Paper: "draws its start",
			Note: fmt.Sprintf("NSGDM has %v.", c.assess(nsgdm).Reach),
		}, nsgdm, core.GradNorm),
		c.atEqualSteps(),
		fromNear.nstormLower(Claim{
			Kind: Probe, Claim: fmt.Sprintf("NSTORM ends lower from a start of %g† too", nearStart), Paper: "draws its start",
			Note: "We picked this start because NSGDM's steps then end almost on the minimizer.",
		}, nsgdm, core.GradNorm),
		c.batchesGrow("Dynamic batches grow more than tenfold", "over an order of magnitude", "more than 10 times the first",
			func(peak, first estimate) Verdict { return peak.above(10 * first.Value) }),
		c.underBounds(),
	), nil
}

// lowerFromDrawnStarts judges the paper's ordering on the cubic under both readings of its start.
// It takes the setup's progress from a share to the end.
func (u *setup) lowerFromDrawnStarts(c comparison, from float64) (Claim, error) {
	var readings [2]Claim
	shares := []float64{from, (from + 1) / 2, 1}
	for i, deviation := range []float64{math.Sqrt(startSpread), startSpread} {
		storm, momentum, err := u.fromDrawnStarts(c, startMean, deviation, shares[i], shares[i+1])
		if err != nil {
			return Claim{}, err
		}
		readings[i] = Claim{}.lower(storm, momentum)
	}
	return Claim{
		Kind: Paper, Claim: endsLower, Paper: fmt.Sprintf("lower, from a start drawn from N(%d, %g)", startMean, startSpread),
		Measured:  fmt.Sprintf("with %g as the variance: %s. As the deviation: %s", startSpread, readings[0].Measured, readings[1].Measured),
		Criterion: "under both readings the ratio is below 1, with a start drawn for each trial",
		Verdict:   all(readings[0].Verdict, readings[1].Verdict),
	}, nil
}

func (u *setup) runOutcome(run *core.Run, ours string, claims ...Claim) Outcome {
	results := report.Of(u.built, run, judge.Mean)
	curves := results.Curves()
	curves.Verdict = "" // the claims judge it, on more trials
	f := curves.WithCharts().Figure()
	f.Note += " Ours, where the paper is silent: " + ours + "."
	return Outcome{Figure: f, WriteCSV: results.WriteCSV, Claims: claims}
}
