package reproduce

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
)

// Verdict says how a measurement bears on a claim.
type Verdict string

// The verdicts. Each claim names a range; the verdict says where the measurement's 95% interval lies.
const (
	Agrees      Verdict = "agrees"       // wholly inside the range
	Disagrees   Verdict = "disagrees"    // wholly outside it, or trials diverged
	WithinNoise Verdict = "within noise" // across its edge: these trials cannot tell
)

// Kind says whose claim it is.
type Kind string

// The kinds. Only the papers' own claims count for or against them.
const (
	Paper       Kind = "paper"
	Probe       Kind = "probe"       // our own question
	Calibration Kind = "calibration" // a setting of ours was chosen to meet it
)

// Claim is a statement about one of the papers' experiments, beside what was measured.
type Claim struct {
	Figure    string  `json:"figure"`
	Kind      Kind    `json:"kind"`
	Claim     string  `json:"claim"`
	Paper     string  `json:"paper"`
	Measured  string  `json:"measured"`
	Criterion string  `json:"criterion"`
	Verdict   Verdict `json:"verdict"`
	Note      string  `json:"note,omitempty"`
}

// estimate is a measurement with its 95% interval.
type estimate judge.Estimate

func exactly(value float64) estimate { return estimate{value, value, value} }

func meanOf(trials []float64) estimate { return estimate(judge.MeanOf(trials)) }

func ratioOf(a, b []float64) estimate { return estimate(judge.RatioOf(a, b)) }

// between judges the claim that the quantity lies between low and high.
func (e estimate) between(low, high float64) Verdict {
	switch {
	case e.Low > low && e.High < high:
		return Agrees
	case e.High > low && e.Low < high:
		return WithinNoise
	default:
		return Disagrees
	}
}

func (e estimate) below(limit float64) Verdict { return e.between(math.Inf(-1), limit) }

func (e estimate) above(limit float64) Verdict { return e.between(limit, math.Inf(1)) }

// String gives the interval, unless it is too narrow to show.
func (e estimate) String() string {
	if math.IsNaN(e.Value) {
		return "no value (trials diverged)"
	}
	value, low, high := text.Digits(e.Value, 3), text.Digits(e.Low, 3), text.Digits(e.High, 3)
	if low == high {
		return value
	}
	return fmt.Sprintf("%s [%s, %s]", value, low, high)
}

// all is the verdict on several things that a claim says at once: that of the weakest.
func all(verdicts ...Verdict) Verdict {
	for _, v := range []Verdict{Disagrees, WithinNoise} {
		if slices.Contains(verdicts, v) {
			return v
		}
	}
	return Agrees
}

// sample is one side of a comparison, with each trial's value.
type sample struct {
	name   string
	trials []float64
}

// lower completes the claim that a ends below b.
func (c Claim) lower(a, b sample) Claim {
	side := func(s sample) string {
		mean, std := stat.MeanStdDev(s.trials, nil)
		return s.name + " " + text.PlusMinus(mean, std)
	}
	ratio := ratioOf(a.trials, b.trials)
	c.Measured = fmt.Sprintf("%s, %s; ratio %v over %d trials", side(a), side(b), ratio, len(a.trials))
	c.Criterion, c.Verdict = "the ratio is below 1", ratio.below(1)
	return c
}

// over is the estimate as a share of a positive number.
func (e estimate) over(whole float64) estimate {
	return estimate{e.Value / whole, e.Low / whole, e.High / whole}
}

// boundsHold is the claim that each mean, given as a share of its bound, is below it.
func boundsHold(shares []estimate) Claim {
	c := Claim{Kind: Paper, Claim: "The means stay under the theorems' bounds", Paper: "proved for the expectation", Criterion: "each mean is below its bound"}
	if len(shares) == 0 {
		c.Measured, c.Verdict = "no bound applies", Disagrees
		return c
	}
	var verdicts []Verdict
	most := 0.0
	for _, share := range shares {
		verdicts = append(verdicts, share.below(1))
		most = max(most, share.Value)
	}
	c.Measured = fmt.Sprintf("the nearest of %d means is %s of its bound", len(shares), text.Digits(most, 2))
	c.Verdict = all(verdicts...)
	return c
}
