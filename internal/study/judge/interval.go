package judge

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"driftscope/core"
)

// Miss is the chance that an interval misses, or that any lead among equal lanes is called beyond noise.
const Miss = 0.05

// Student is the number of standard errors, to either side, of an interval that misses with this chance.
func Student(miss float64, degrees int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(degrees)}.Quantile(1 - miss/2)
}

// An Estimate is a measurement with its interval. What is unknown is NaN.
type Estimate struct{ Value, Low, High float64 }

// Around gives a value this margin to either side.
func Around(value, margin float64) Estimate { return Estimate{value, value - margin, value + margin} }

// MeanOf is the mean of some trials with Student's 95% interval. It is NaN if any trial is.
func MeanOf(trials []float64) Estimate {
	mean, deviation := stat.MeanStdDev(trials, nil)
	if len(trials) < 2 {
		return Around(mean, math.NaN())
	}
	return Around(mean, Student(Miss, len(trials)-1)*deviation/math.Sqrt(float64(len(trials))))
}

// RatioOf is mean a / mean b over many paired trials. Its 95% interval is Fieller's: the r for which
// a paired t test cannot tell a from r·b.
func RatioOf(a, b []float64) Estimate {
	meanA, meanB := stat.Mean(a, nil), stat.Mean(b, nil)
	k := math.Pow(Student(Miss, len(a)-1), 2) / float64(len(a))
	aa := meanA*meanA - k*stat.Variance(a, nil)
	ab := meanA*meanB - k*stat.Covariance(a, b, nil)
	bb := meanB*meanB - k*stat.Variance(b, nil)
	if bb <= 0 && !math.IsNaN(aa) { // b cannot be told from 0
		return Estimate{meanA / meanB, math.Inf(-1), math.Inf(1)}
	}
	root := math.Sqrt(max(0, ab*ab-aa*bb))
	return Estimate{meanA / meanB, (ab - root) / bb, (ab + root) / bb}
}

// A Statistic combines the trials of a lane into one number.
type Statistic int

// The statistics.
const (
	Mean Statistic = iota
	Median
)

func (s Statistic) String() string { return [...]string{"mean", "median"}[s] }

// Of picks the statistic from a summary.
func (s Statistic) Of(summary core.Stat) float64 {
	if s == Median {
		return summary.Median
	}
	return summary.Mean
}

// combine may reorder the values.
func (s Statistic) combine(values []float64) float64 {
	if s == Median {
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

const resamples = 500

// A Bootstrap holds resamples of the trials of several series. A trial meets the same noise in each
// series, so it is resampled with all of them.
type Bootstrap struct {
	trials  int
	centres [][]float64 // by resample, then series
}

// Resample takes a statistic of each series, in each resample. The same series give the same resamples.
func Resample(s Statistic, series ...[]float64) Bootstrap {
	trials := len(series[0])
	return resample(s, series, func(random *rand.Rand, picks []int) []int {
		for range trials {
			picks = append(picks, random.IntN(trials))
		}
		return picks
	})
}

// resample calls pick to append the trials of each resample.
func resample(s Statistic, series [][]float64, pick func(random *rand.Rand, picks []int) []int) Bootstrap {
	b := Bootstrap{trials: len(series[0])}
	if b.trials < 2 {
		return b
	}
	var picks []int
	random, drawn := rand.New(rand.NewPCG(1, 1)), make([]float64, b.trials)
	b.centres = slices.Collect(slices.Chunk(make([]float64, resamples*len(series)), len(series)))
	for _, centres := range b.centres {
		picks = pick(random, picks[:0])
		for i, values := range series {
			for j, trial := range picks {
				drawn[j] = values[trial]
			}
			centres[i] = s.combine(drawn[:len(picks)])
		}
	}
	return b
}

func (b Bootstrap) each(of func(centres []float64) float64) []float64 {
	values := make([]float64, len(b.centres))
	for i, centres := range b.centres {
		values[i] = of(centres)
	}
	return values
}

// Margin is half the width of an interval that misses a function of the series' centres with this
// chance, or NaN for one trial. It is Student's t on the bootstrap's deviation, since percentiles of
// the resamples are far too narrow for a handful of trials.
func (b Bootstrap) Margin(miss float64, of func(centres []float64) float64) float64 {
	if b.centres == nil {
		return math.NaN()
	}
	values := b.each(of)
	if slices.Min(values) == slices.Max(values) {
		return 0
	}
	n := float64(b.trials)
	return Student(miss, b.trials-1) * stat.StdDev(values, nil) * math.Sqrt(n/(n-1))
}

// overHalves gives the percentiles of a function of the series' centres, over random halves of the
// trials. For a ratio or a difference of two means, that is the interval of Fisher's test of swapped
// pairs, which holds however heavy the tails are. A margin does not: one outlier can carry a mean past it.
func overHalves(s Statistic, miss float64, of func(centres []float64) float64, series ...[]float64) (low, high float64) {
	values := resample(s, series, func(random *rand.Rand, picks []int) []int {
		for len(picks) == 0 {
			for trial := range series[0] {
				if random.IntN(2) == 0 {
					picks = append(picks, trial)
				}
			}
		}
		return picks
	}).each(of)
	if len(values) == 0 {
		return math.NaN(), math.NaN()
	}
	slices.Sort(values)
	outside := max(0, int(miss/2*resamples)-1)
	return values[outside], values[len(values)-1-outside]
}
