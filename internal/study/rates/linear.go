package rates

import (
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"driftscope/internal/study/judge"
)

const (
	// linearPoints are the last ones from which linear convergence is told, and its factor fitted.
	linearPoints = 3
	// Under linear convergence the slope on log–log axes grows in proportion to N, where that of a
	// power holds still. leastGrowth is the power of N that counts as the first.
	leastGrowth = 0.65
	// steepest is a slope that no power in the papers comes near, and that a warm-up does not reach.
	steepest = -3
	// roundingFloor is the share of its first value below which a mean may be rounding error.
	roundingFloor = 1e-10
)

// linearFactor fits mean = c·factor^N to the last points, if they follow that. It looks past
// those that rounding has stopped.
func (s *Series) linearFactor(points []Point) (factor judge.Estimate, linear bool) {
	if slices.ContainsFunc(points, func(p Point) bool { return p.Lost > 0 }) {
		return factor, false
	}
	for end := len(points); end >= linearPoints; end-- {
		if last := points[end-linearPoints : end]; steepens(last) {
			return s.fitFactor(last), true
		}
		if !s.isTiny(points[end-1]) {
			break
		}
	}
	return factor, false
}

func (s *Series) isTiny(p Point) bool { return p.Mean >= 0 && p.Mean <= roundingFloor*s.first }

// atFloor reports whether the mean has stopped falling, at a size that rounding explains.
func (s *Series) atFloor(points []Point) bool {
	last, before := points[len(points)-1], points[len(points)-2]
	return s.isTiny(before) && last.Mean > before.Mean*float64(before.N)/float64(last.N)
}

func steepens(points []Point) bool {
	logRatio := func(a, b float64) float64 { return math.Log(b / a) }
	slope := func(a, b Point) float64 { return logRatio(a.Mean, b.Mean) / logRatio(float64(a.N), float64(b.N)) }
	middle := func(a, b Point) float64 { return float64(b.N-a.N) / logRatio(float64(a.N), float64(b.N)) }
	early, late := slope(points[0], points[1]), slope(points[1], points[2])
	growth := logRatio(early, late) / logRatio(middle(points[0], points[1]), middle(points[1], points[2]))
	return points[2].Mean > 0 && late < steepest && growth > leastGrowth
}

func (s *Series) fitFactor(points []Point) judge.Estimate {
	const tailStart = 0.9 // a mean over the last tenth is mostly its first values
	n, means := make([]float64, len(points)), make([]float64, len(points))
	for i, p := range points {
		n[i], means[i] = float64(p.N), p.Mean
		if !s.Metric.Of.IsZero() {
			n[i] *= tailStart
		}
	}
	rate := func(logMeans []float64) float64 {
		_, slope := stat.LinearRegression(n, logMeans, nil, false)
		return slope
	}
	e := judge.Around(rate(logs(means)), resample(points).margin(judge.Miss, rate))
	return judge.Estimate{Value: math.Exp(e.Value), Low: math.Exp(e.Low), High: math.Exp(e.High)}
}

// factorText keeps three digits of the distance from 1.
func factorText(factor float64) string {
	return strconv.FormatFloat(factor, 'f', 2-int(math.Floor(math.Log10(1-factor))), 64)
}
