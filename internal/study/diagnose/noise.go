package diagnose

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/vec"
	"driftscope/internal/study/report"
)

// A NoiseVerdict says how the variance behaves. Its values are those of the JSON.
type NoiseVerdict string

// The verdicts on a noise.
const (
	Exact     NoiseVerdict = "none"
	Bounded   NoiseVerdict = "bounded"
	LevelsOff NoiseVerdict = "levels-off" // it rises, but hardly at all far out
	Grows     NoiseVerdict = "bg0"
	Outgrows  NoiseVerdict = "outgrows"  // faster than the drift
	Unsettled NoiseVerdict = "unsettled" // it may be infinite
	Unclear   NoiseVerdict = "unclear"
)

// Noise is the answer to whether the noise is BG-0. Its line is a bound: no probe lies clearly above it.
type Noise struct {
	Line
	Verdict   NoiseVerdict `json:"verdict"`
	Raised    report.Float `json:"raised"`     // how many times above the fitted line the worst probe lies, or 1 if it fits
	Tail      Estimate     `json:"tail_index"` // a in P(‖g − ∇f‖ > t) ∝ t^−a
	HeavyTail bool         `json:"heavy_tail"` // there is no fourth moment, so a measured variance settles slowly
}

// Doubling the rays multiplies the greatest variance by at most 4 under BG-0, and by 1 if it is
// bounded. These factors part the verdicts, and the gaps between them are unclear.
const (
	stillBelow     = 1.2
	growsAbove     = 1.5
	quadraticBelow = 4.4
	outgrowsAbove  = 4.8
)

// The probes share their samples, so chance moves the ratio of two variances far less than these.
const (
	tolerance = 1.05 // the least rise that counts
	misfit    = 1.1  // the most that a probe may lie above a line that fits
)

func (s *survey) judgeNoise(ctx context.Context) (Noise, error) {
	const firm = 0.7 // B² is then twice its margin
	probes := s.probes()
	var seen observations
	for _, p := range probes {
		for group, variance := range p.variances {
			seen.add(p.Drift, variance, group)
		}
	}
	line, _ := seen.fit()
	n := Noise{Line: line, Raised: 1}
	raised := highest(probes, func(p Probe) float64 { return p.Variance / max(line.At(p.Drift), math.SmallestNonzeroFloat64) })
	if raised > misfit {
		n.Raised = report.Float(raised)
	}
	far := worst(at(s.rays, end), varianceOf)
	near := worst(slices.Concat(at(s.rays, quarter), at(s.rays, half)), varianceOf)
	doubling := ratio(far, near)
	pooled := ratio(total(at(s.rays, end)), total(at(s.rays, half))) // steadier, and opposite rays cancel any linear term
	creeps := line.Grows && n.Raised == 1 && s.varianceBendsUp()
	switch {
	case pooled.Low > outgrowsAbove:
		n.Verdict = Outgrows
	case pooled.High > quadraticBelow, doubling.Low > outgrowsAbove:
		n.Verdict = Unclear
	case doubling.Low > growsAbove, creeps && line.B.Low > firm*line.B.Value:
		n.Verdict = Grows
	case doubling.High > stillBelow, creeps:
		n.Verdict = Unclear
	case ratio(worst(probes, varianceOf), s.path[0]).Low > tolerance:
		n.Verdict = LevelsOff
	default:
		n.Verdict = Bounded
	}
	n.Grows = n.Verdict == Grows || n.Verdict == Outgrows
	n.cover(probes, far)

	var err error
	n.Tail, err = s.tailIndex(ctx, s.path[0].site, far.site)
	n.HeavyTail = n.Tail.Value < 4
	if n.Tail.Low <= 2 && !s.rows { // rows are finitely many, and so have a variance
		n.Verdict, n.G.High = Unsettled, math.Inf(1)
	}
	return n, err
}

// ratio is that of two variances, compared group by group.
func ratio(a, b Probe) Estimate {
	floor := max(1e-3*max(a.Variance, b.Variance), math.SmallestNonzeroFloat64) // a group may draw no noise
	return meanOver(groups, func(g int) float64 {
		return math.Log((a.variances[g] + floor) / (b.variances[g] + floor))
	}).through(math.Exp)
}

func total(probes []Probe) (sum Probe) {
	for _, p := range probes {
		sum.Variance += p.Variance
		floats.Add(sum.variances[:], p.variances[:])
	}
	return sum
}

// varianceBendsUp reports a rise along the rays that is faster than linear, however small beside G².
func (s *survey) varianceBendsUp() bool {
	return meanOver(len(s.rays), func(i int) float64 {
		a, b, c := s.rays[i][quarter].Variance, s.rays[i][half].Variance, s.rays[i][end].Variance
		return (c - b - 2*(b-a)) / max(a, b, c, math.SmallestNonzeroFloat64)
	}).Low > 0
}

// cover turns the fitted line into a bound, since BG-0 is an inequality. The start is the first probe.
func (n *Noise) cover(probes []Probe, far Probe) {
	switch {
	case n.Verdict == LevelsOff, n.Verdict == Bounded && (n.Raised > 1 || n.B.Value > 0):
		n.B.Value, n.B.Low = 0, 0
		n.G = worst(probes, varianceOf).variance().root()
	case n.Verdict != Bounded && (n.Raised > 1 || n.B.Value == 0):
		n.B, n.G = lineOver(probes, far)
	}
	switch n.Verdict {
	case Outgrows:
		n.B.High = math.Inf(1)
	case Unclear:
		n.B.Low = 0
	}
}

// lineOver bounds variances that lie on no line. A greater G allows a smaller B, so one must be
// chosen: as (G₀ + B₀r)² ≤ 2G₀² + 2B₀²r², twice the start's variance keeps both within √2 of their
// least values. The intervals reach down to those.
func lineOver(probes []Probe, far Probe) (b, g Estimate) {
	start := probes[0].variance()
	g2 := 2 * start.Value
	slope := func(p Probe) Estimate {
		return p.variance().through(func(v float64) float64 { return (v - g2) / max(p.Drift, math.SmallestNonzeroFloat64) }).root()
	}
	steepness := func(p Probe) float64 { return slope(p).Value }
	b = slope(worst(probes, steepness))
	b.Low = min(b.Low, slope(far).Low)
	b.High += missed(probes, steepness)
	return b, Estimate{g2, start.Low, 2 * start.High}.root()
}

// tailIndex is Hill's estimate from the √n largest of n norms of the noise, at the site where it is lower.
func (s *survey) tailIndex(ctx context.Context, a, b site) (Estimate, error) {
	const each = vec.Width / 2
	calls := 2 * s.samples
	squares := [2][]float64{make([]float64, each*calls), make([]float64, each*calls)}
	err := s.each(ctx, "sampling the tail", groups, func(job int, interrupted func() bool) error {
		o := s.oracle(interrupted)
		query := o.query(o.points(a, b))
		var drawn core.Scalars
		for i := job; i < calls && o.err == nil; i += groups {
			o.sample(query, purposeTail, i).SquaredNorms(&drawn)
			for r, square := range drawn {
				squares[r%2][i*each+r/2] = square
			}
		}
		return o.err
	})
	index, k := math.Inf(1), math.Round(math.Sqrt(float64(each*calls)))
	for _, drawn := range squares {
		slices.Sort(drawn)
		top, sum := drawn[len(drawn)-int(k)-1:], 0.0
		for _, square := range top {
			sum += math.Log(square/top[0]) / 2
		}
		if top[0] > 0 && sum > 0 {
			index = min(index, k/sum)
		}
	}
	spread := math.Exp(1.96 / math.Sqrt(k))
	return Estimate{index, index / spread, index * spread}, err
}
