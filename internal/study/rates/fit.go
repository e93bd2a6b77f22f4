package rates

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
)

const leastBend = 0.02 // twice the last digit that a slope is written with

// Fit is the least-squares slope of log mean on log horizon.
type Fit struct {
	Slope     float64
	Low, High float64 // its 95% interval; NaN for a single noisy trial
	NoSlope   string  // why Slope is NaN

	// Factor is that by which the mean falls in each update or call, if it converges linearly. There
	// is then no slope. Otherwise its Value is 0.
	Factor judge.Estimate

	Local []float64 // the slopes from each horizon to the next
	// Bends says that those differ by more than the interval's width, and by more than chance. The
	// interval covers the noise alone, so it then overstates what is known of the rate.
	Bends bool
}

// FitFrom fits the points from this index on. No slope is fitted across a lost trial, since the
// survivors are the lucky ones.
func (s *Series) FitFrom(first int) Fit {
	points := s.Points[first:]
	none := Fit{Slope: math.NaN(), Low: math.NaN(), High: math.NaN(), NoSlope: obstacle(points, s.Axis)}
	if factor, linear := s.linearFactor(points); linear {
		none.Factor, none.NoSlope = factor, "converges linearly, by "+factorText(factor.Value)+" in each "+s.Axis.unit()
	} else if none.NoSlope == "" && s.atFloor(points) {
		none.NoSlope = "the mean has fallen to rounding error; shorter horizons would show its rate"
	}
	if none.NoSlope != "" {
		return none
	}
	logN, logMean := make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		logN[i], logMean[i] = math.Log(float64(p.N)), math.Log(p.Mean)
	}
	fitted := func(logMean []float64) float64 {
		_, slope := stat.LinearRegression(logN, logMean, nil, false)
		return slope
	}
	local := func(logMean []float64, i int) float64 { return (logMean[i+1] - logMean[i]) / (logN[i+1] - logN[i]) }

	b := resample(points)
	slope, margin := fitted(logMean), b.margin(judge.Miss, fitted)
	fit := Fit{Slope: slope, Low: slope - margin, High: slope + margin}
	for i := range len(points) - 1 {
		fit.Local = append(fit.Local, local(logMean, i))
	}
	if n := len(fit.Local); n > 1 {
		// The steepest and the flattest are picked from all pairs, hence Bonferroni's level.
		steep, flat := floats.MinIdx(fit.Local), floats.MaxIdx(fit.Local)
		chance := b.margin(judge.Miss/float64(n*(n-1)/2), func(m []float64) float64 { return local(m, flat) - local(m, steep) })
		fit.Bends = fit.Local[flat]-fit.Local[steep] > max(2*margin, chance, leastBend)
	}
	return fit
}

func obstacle(points []Point, axis Axis) string {
	for _, p := range points {
		switch {
		case p.Lost > 0:
			return p.Losses + " at " + axis.at(p.N)
		case !(p.Mean > 0) || math.IsInf(p.Mean, 1):
			return fmt.Sprintf("the mean at %s is %.3g, which has no logarithm", axis.at(p.N), p.Mean)
		}
	}
	if len(points) < 2 {
		return "a slope needs two horizons"
	}
	return ""
}

// A bootstrap resamples the trials at all horizons together.
type bootstrap struct {
	judge.Bootstrap
	exact bool // the trials agree, or one says all
}

func resample(points []Point) bootstrap {
	series, spread := make([][]float64, len(points)), 0.0
	for i, p := range points {
		series[i], spread = p.Values, spread+p.Stderr
	}
	if spread == 0 {
		return bootstrap{exact: true}
	}
	return bootstrap{Bootstrap: judge.Resample(judge.Mean, series...)}
}

func (b bootstrap) margin(miss float64, of func(logMeans []float64) float64) float64 {
	if b.exact {
		return 0
	}
	return b.Margin(miss, func(means []float64) float64 { return of(logs(means)) })
}

func logs(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, v := range values {
		logs[i] = math.Log(v)
	}
	return logs
}

// SlopeText writes a slope with two decimals, or a dash for NaN.
func SlopeText(slope float64) string {
	if math.IsNaN(slope) {
		return text.Unknown
	}
	return fmt.Sprintf("%.2f", slope)
}

// Interval writes the slope's 95% interval, or a dash.
func (f Fit) Interval() string {
	if math.IsNaN(f.Low) {
		return text.Unknown
	}
	return fmt.Sprintf("[%.3f, %.3f]", f.Low, f.High)
}

// Bend writes the range of the local slopes, in the order in which they come. There must be some.
func (f Fit) Bend() string {
	ends := []int{floats.MinIdx(f.Local), floats.MaxIdx(f.Local)}
	slices.Sort(ends)
	return SlopeText(f.Local[ends[0]]) + " to " + SlopeText(f.Local[ends[1]])
}

// Obstacle says what stands in the place of a slope.
func (f Fit) Obstacle() string {
	if f.Factor.Value > 0 {
		return f.NoSlope
	}
	return "no slope: " + f.NoSlope
}
