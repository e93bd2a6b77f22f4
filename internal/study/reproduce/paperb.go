package reproduce

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/rates"
)

// What the paper's words are taken to mean.
const (
	closeSlope = 0.1  // a slope "close to" another
	aboutShare = 0.1  // "about" a number
	alikeShare = 0.05 // curves that cannot be told apart
)

const (
	squaredLabel = "mean of ‖∇f‖² over the run"
	gapLabel     = "gap f − f*"
)

// averageSmooth is figure 1(a).
func averageSmooth(u *setup) (Outcome, error) {
	r, err := u.sweep()
	if err != nil {
		return Outcome{}, err
	}
	s := r.Series[0]
	return u.sweepOutcome(r, squaredLabel, r.Series,
		Claim{Kind: Paper, Claim: "With mean-square smooth noise, STORM's mean ‖∇f‖² falls about as N^-2/3", Paper: "slope near -2/3"}.slope(s, 0, -2./3),
	), nil
}

// polyakLojasiewicz is figure 1(b).
func polyakLojasiewicz(u *setup) (Outcome, error) {
	r, err := u.sweep()
	if err != nil {
		return Outcome{}, err
	}
	harmonic, twoPhase, last := r.Series[0], r.Series[1], len(r.Horizons)-1
	return u.sweepOutcome(r, gapLabel, r.Series,
		Claim{Kind: Paper, Claim: "On short runs the two-phase schedule has the smaller gap", Paper: "two-phase below harmonic"}.lowerAt(twoPhase, harmonic, 0),
		Claim{Kind: Paper, Claim: "On long runs the harmonic schedule has the smaller gap", Paper: "harmonic below two-phase"}.lowerAt(harmonic, twoPhase, last),
	), nil
}

// roughNonconvex is figure 2(a). Its last lane is SGD.
func roughNonconvex(u *setup) (Outcome, error) {
	r, err := u.sweep()
	if err != nil {
		return Outcome{}, err
	}
	storms, sgd := r.Series[:len(r.Series)-1], r.Series[len(r.Series)-1]
	return u.sweepOutcome(r, squaredLabel, r.Series, fallsBy(storms, 9.1), coincide(storms, sgd)), nil
}

// convexOutputs is figure 2(b): three outputs of one lane.
func convexOutputs(u *setup) (Outcome, error) {
	r, err := u.sweep()
	if err != nil {
		return Outcome{}, err
	}
	output := func(m core.Metric, label string, style int) rates.Series {
		s := r.Of(m)[0]
		s.Label, s.Lane = label, style
		return s
	}
	final, uniform := output(core.Gap, "last iterate", 0), output(core.GapUniformMean, "uniform mean", 1)
	return u.sweepOutcome(r, gapLabel, []rates.Series{final, uniform, output(core.GapStepMean, "step-weighted mean", 2)},
		Claim{Kind: Paper, Claim: "On the longest run the uniform mean beats the last iterate", Paper: "slightly better"}.lowerAt(uniform, final, len(r.Horizons)-1),
	), nil
}

// stronglyConvex is figure 2(c): each lane's own output.
func stronglyConvex(u *setup) (Outcome, error) {
	r, err := u.sweep()
	if err != nil {
		return Outcome{}, err
	}
	mean, final, later := r.Of(core.GapLinearMean)[0], r.Of(core.Gap)[1], (len(r.Horizons)-1)/2
	mean.Label, final.Label = mean.Label+", weighted mean", final.Label+", last iterate"
	return u.sweepOutcome(r, gapLabel, []rates.Series{mean, final},
		Claim{Kind: Paper, Claim: "On the longer runs the weighted mean's gap falls as 1/N", Paper: "slope close to -1"}.slope(mean, later, -1),
		Claim{Kind: Paper, Claim: "On the longer runs the last iterate's gap falls as 1/N", Paper: "slope close to -1"}.slope(final, later, -1),
	), nil
}

func (u *setup) sweepOutcome(r *rates.Result, yLabel string, shown []rates.Series, claims ...Claim) Outcome {
	return Outcome{
		Figure: figure.Figure{
			Title: u.built.Scenario.Title(), Panels: []plot.Plot{rates.Panel(yLabel, shown)},
			Note: r.Caption() + " Ours, where the paper is silent: the start and the horizons.",
		},
		WriteCSV: r.WriteCSV,
		Claims:   append(claims, underBounds(shown)),
	}
}

// slope completes the claim that a series has about this slope, from one of its points on.
func (c Claim) slope(s rates.Series, first int, want float64) Claim {
	fit := s.FitFrom(first)
	slope := estimate{fit.Slope, fit.Low, fit.High}
	c.Measured = fmt.Sprintf("slope %v for N† from %d to %d, over %d trials", slope, s.Points[first].N, s.Points[len(s.Points)-1].N, len(s.Points[0].Values))
	c.Criterion = fmt.Sprintf("the slope is within %g of %.3g", closeSlope, want)
	c.Verdict = slope.between(want-closeSlope, want+closeSlope)
	return c
}

// lowerAt completes the claim that a lies below b at one of their points.
func (c Claim) lowerAt(a, b rates.Series, point int) Claim {
	c = c.lower(sample{a.Label, a.Points[point].Values}, sample{b.Label, b.Points[point].Values})
	c.Measured = fmt.Sprintf("at N† = %d: %s", a.Points[point].N, c.Measured)
	return c
}

func fallsBy(series []rates.Series, want float64) Claim {
	var (
		measured []string
		verdicts []Verdict
	)
	for _, s := range series {
		fall := ratioOf(s.Points[0].Values, s.Points[len(s.Points)-1].Values)
		measured = append(measured, fmt.Sprintf("%s by %v", s.Label, fall))
		verdicts = append(verdicts, fall.between(want*(1-aboutShare), want*(1+aboutShare)))
	}
	points := series[0].Points
	return Claim{
		Kind: Paper, Claim: "With rough noise, mean ‖∇f‖² falls about as N^-1/2", Paper: fmt.Sprintf("about %g-fold over 85 times the iterations, for each β", want),
		Measured:  fmt.Sprintf("from N† = %d to %d: %s", points[0].N, points[len(points)-1].N, strings.Join(measured, "; ")),
		Criterion: fmt.Sprintf("each fall is within %g%% of %g", 100*aboutShare, want), Verdict: all(verdicts...),
	}
}

func coincide(series []rates.Series, reference rates.Series) Claim {
	var ratios []estimate
	var verdicts []Verdict
	for _, s := range series {
		for i, p := range s.Points {
			ratio := ratioOf(p.Values, reference.Points[i].Values)
			ratios, verdicts = append(ratios, ratio), append(verdicts, ratio.between(1-alikeShare, 1+alikeShare))
		}
	}
	farthest := slices.MaxFunc(ratios, func(a, b estimate) int { return cmp.Compare(math.Abs(a.Value-1), math.Abs(b.Value-1)) })
	return Claim{
		Kind: Paper, Claim: "The curves of the three β and of SGD coincide", Paper: "nearly indistinguishable",
		Measured:  fmt.Sprintf("they differ from SGD by at most %.2g%%", 100*math.Abs(farthest.Value-1)),
		Criterion: fmt.Sprintf("at every N, each is within %g%% of SGD", 100*alikeShare), Verdict: all(verdicts...),
	}
}

// underBounds checks the theorem itself, at every point for which it gives a bound.
func underBounds(series []rates.Series) Claim {
	var shares []estimate
	for _, s := range series {
		for _, p := range s.Points {
			if !math.IsNaN(p.Bound) {
				shares = append(shares, meanOf(p.Values).over(p.Bound))
			}
		}
	}
	return boundsHold(shares)
}
