package judge

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"
	"gonum.org/v1/gonum/stat/distuv"

	"driftscope/core"
	"driftscope/internal/render/text"
)

// A Verdict says what a lead is worth.
type Verdict string

// The verdicts.
const (
	BeyondNoise  Verdict = "beyond noise"
	WithinNoise  Verdict = "within noise"
	Negligible   Verdict = "negligible"   // the whole interval is within 1%, or the lead is rounding error
	UnequalCost  Verdict = "unequal cost" // the leader spent over FairCost times the other's calls
	TooFewTrials Verdict = "too few trials"
)

// FairCost is the most that a leader may spend, in multiples of another lane's oracle calls.
const FairCost = 1.25

const negligible = 0.01

// A Lead is how far one lane is ahead of another.
type Lead struct {
	// The Estimate is a Ratio of the two statistics where every value is positive, and otherwise
	// their difference, turned so that more is further ahead. It is unknown if either lane lost a
	// trial or just one went uphill, since the order then rests on that.
	Estimate
	Ratio   bool
	Wins    int     // the trials in which the leader does better
	Cost    float64 // the leader's oracle calls over the other's
	Verdict Verdict
}

// Lead sets an outcome against one that does not come before it. Lanes meet the same noise in a
// trial, so their trials are compared in pairs.
func (j Judge) Lead(leader, other Outcome) Lead { return j.lead(leader, other, Miss) }

func (j Judge) lead(leader, other Outcome, miss float64) Lead {
	var l Lead
	switch {
	case leader.Lost+other.Lost > 0:
		l = j.byTrials(leader, other, miss)
	case other.Uphill && !leader.Uphill:
		l = j.By(core.Gap).bySize(leader.gaps, other.gaps, miss)
		l.Estimate = Around(math.NaN(), 0)
	default:
		l = j.bySize(leader.Values, other.Values, miss)
		if leader.atFloor && other.atFloor {
			l.Verdict = Negligible
		}
	}
	l.Cost = leader.Calls / other.Calls
	costIsJudged := j.Metric == core.Calls || j.Metric.Partial && other.Lost == 0
	if l.Cost > FairCost && !costIsJudged {
		l.Verdict = UnequalCost
	}
	return l
}

// better reports whether one trial's value beats another's. A lost trial is worse than any number.
func (j Judge) better(a, b float64) bool {
	if math.IsNaN(a) || math.IsNaN(b) {
		return !math.IsNaN(a)
	}
	return a != b && a > b == j.Metric.Higher
}

func (j Judge) wins(a, b []float64) (wins int) {
	for i := range a {
		if j.better(a[i], b[i]) {
			wins++
		}
	}
	return wins
}

// byTrials applies the sign test, since a lost trial has no size, and Fisher's exact test to the numbers lost.
func (j Judge) byTrials(leader, other Outcome, miss float64) Lead {
	l := Lead{Estimate: Around(math.NaN(), 0), Ratio: true, Wins: j.wins(leader.Values, other.Values), Verdict: WithinNoise}
	defeats := j.wins(other.Values, leader.Values)
	tosses := distuv.Binomial{N: float64(l.Wins + defeats), P: 0.5}
	switch {
	case j.Noiseless && l.Wins == leader.Trials, l.Wins > 0 && tosses.CDF(float64(defeats)) <= miss/2,
		fisher(leader.Lost, other.Lost, leader.Trials) <= miss/4:
		l.Verdict = BeyondNoise
	case math.Pow(0.5, float64(leader.Trials)) > miss/2 && fisher(0, leader.Trials, leader.Trials) > miss/4:
		l.Verdict = TooFewTrials
	}
	return l
}

// fisher is the chance that one of two lanes loses so few of its trials, if both lose trials alike. Their
// shared noise makes that smaller still.
func fisher(few, many, trials int) (chance float64) {
	ways := func(n, k int) float64 { return combin.LogGeneralizedBinomial(float64(n), float64(k)) }
	lost := few + many
	for own := max(0, lost-trials); own <= few; own++ {
		chance += math.Exp(ways(trials, own) + ways(trials, lost-own) - ways(2*trials, lost))
	}
	return chance
}

// bySize puts an interval around the very statistic that orders the lanes.
func (j Judge) bySize(leader, other []float64, miss float64) Lead {
	l := Lead{Wins: j.wins(leader, other), Ratio: min(slices.Min(leader), slices.Min(other)) > 0}
	ahead := func(centres []float64) float64 {
		by := centres[1] - centres[0]
		if l.Ratio {
			by = math.Log(centres[1]) - math.Log(centres[0])
		}
		if j.Metric.Higher {
			return -by
		}
		return by
	}
	centres := []float64{j.Statistic.Of(core.Summarize(slices.Clone(leader))), j.Statistic.Of(core.Summarize(slices.Clone(other)))}
	by := ahead(centres)
	margin := Resample(j.Statistic, leader, other).Margin(miss, ahead)
	low, high := overHalves(j.Statistic, miss, ahead, leader, other)
	low, high = min(low, by-margin), max(high, by+margin) // the halves of a handful of trials are too few
	l.Estimate = Estimate{by, low, high}
	if j.Noiseless && math.IsNaN(margin) {
		low, high = by, by
	}
	widest := max(-low, high) // as a difference
	if l.Ratio {
		l.Estimate = Estimate{math.Exp(l.Value), math.Exp(l.Low), math.Exp(l.High)}
		widest = math.Expm1(widest) * centres[0]
	}
	switch {
	case math.IsNaN(low):
		l.Verdict = TooFewTrials
	case widest <= negligible*j.scale(centres[0]):
		l.Verdict = Negligible
	case low > 0:
		l.Verdict = BeyondNoise
	default:
		l.Verdict = WithinNoise
	}
	return l
}

// scale is what a negligible difference is small beside. While f* is unknown a gap is f itself,
// which any constant could swamp, so the way down from f(x0) counts if it is less.
func (j Judge) scale(leader float64) float64 {
	if j.Metric.IsGap() && !j.hasFStar {
		return min(math.Abs(leader), math.Abs(j.startGap-leader))
	}
	return math.Abs(leader)
}

// Size writes the lead, as in "3.10×", or gives "" if it has no size.
func (l Lead) Size() string {
	switch {
	case math.IsNaN(l.Value), l.Verdict == "":
		return ""
	case l.Ratio:
		return l.write(l.Value) + "×"
	}
	return text.Digits(l.Value, 3)
}

// Interval writes the lead's interval, or a dash.
func (l Lead) Interval() string {
	if math.IsNaN(l.Low) {
		return text.Unknown
	}
	return l.write(l.Low) + " to " + l.write(l.High)
}

// write keeps a ratio that is near 1 from looking like a tie, unless it is as good as one.
func (l Lead) write(v float64) string {
	if l.Ratio && l.Verdict != Negligible {
		return text.Resolving(v, l.Value-1)
	}
	return text.Digits(v, 3)
}

// Effect says how a changed lane stands beside the one that it was, as in
// "3.1× lower than unchanged, beyond noise".
func (j Judge) Effect(changed, was Outcome, name string) string {
	better := changed.Compare(was) <= 0
	l, side := j.Lead(was, changed), "worse"
	if better {
		l, side = j.Lead(changed, was), "better"
	}
	if math.IsNaN(l.Value) {
		return fmt.Sprintf("%s, against %s for %s: %s, %s", changed.Brief(), was.Brief(), name, side, l.Verdict)
	}
	direction := "higher"
	if better != j.Metric.Higher {
		direction = "lower"
	}
	size := text.Digits(l.Value, 2)
	if l.Ratio && l.Value < 1.5 { // two digits would hide it
		size = l.Size()
	} else if l.Ratio {
		size += "×"
	}
	return fmt.Sprintf("%s %s than %s, %s", size, direction, name, l.Verdict)
}
