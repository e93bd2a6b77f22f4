package diagnose

import (
	"context"
	"math"
	"slices"

	"driftscope/core"
	"driftscope/core/vec"
)

// A NoiseVerdict says how the variance behaves. Its values are those of the JSON.
type NoiseVerdict string

// The verdicts on a noise.
const (
	Exact     NoiseVerdict = "none"
	Bounded   NoiseVerdict = "bounded"
	LevelsOff NoiseVerdict = "levels-off" // it rises, but hardly at all far out
	Grows     NoiseVerdict = "bg0"
	Outgrows  NoiseVerdict = "outgrows" // faster than the drift
	Unsettled NoiseVerdict = "unsettled"
	Unclear   NoiseVerdict = "unclear"
)

// Noise is the answer to whether the noise is BG-0. Its line is a bound: no probe lies clearly above it.
type Noise struct {
	Line
	Verdict NoiseVerdict
	Raised  float64  // how many times above the fitted line the worst probe lies, or 1 if none clearly does
	Tail    Estimate // the index a in P(‖g − ∇f‖ > t) ∝ t^−a
}

// HeavyTail reports a tail with no fourth moment, under which a measured variance settles slowly.
func (n Noise) HeavyTail() bool { return n.Tail.Value < 4 }

// judgeNoise is told whether the samples are rows, which are finitely many and so have a variance.
func judgeNoise(probes []Probe, rays []ray, tail Estimate, rows bool) Noise {
	var observations []Observation
	for _, p := range probes {
		for draw, variance := range p.variances {
			observations = append(observations, Observation{p.Drift, variance, draw, p.cluster})
		}
	}
	line, fitted := FitLine(observations)
	n := Noise{Line: line, Verdict: Bounded, Tail: tail, Raised: 1}
	// With V ∝ distance^p, each doubling along a ray multiplies V's rise by 2^p.
	fasterThan := func(power float64) bool {
		excess := make([]float64, len(rays))
		for i, r := range rays {
			near, middle, far := r.probes[0].Variance, r.probes[1].Variance, r.probes[2].Variance
			excess[i] = (far - middle - math.Exp2(power)*(middle-near)) / max(near, middle, far, math.SmallestNonzeroFloat64)
		}
		return meanOf(excess).Low > 0
	}
	var halfway, atEnds float64
	for _, r := range rays {
		halfway, atEnds = halfway+r.probes[1].Variance, atEnds+r.probes[2].Variance
	}
	reach := farthest(probes)
	switch {
	case fitted && line == Line{}:
		n.Verdict = Exact
	case !fitted:
		n.Verdict, n.B.High, n.G.High = Unclear, math.Inf(1), math.Inf(1)
		return n
	case !line.Grows && line.B.High*reach > line.G.Value:
		n.Verdict = Unclear
	case !line.Grows:
	case !fasterThan(1) && atEnds < 1.2*halfway:
		n.Verdict, n.Grows, n.B.Value, n.B.Low = LevelsOff, false, 0, 0
	case fasterThan(2.6):
		n.Verdict = Outgrows
	default:
		n.Verdict = Grows
	}
	n.raise(probes)
	if n.Verdict == Outgrows {
		n.B.High = math.Inf(1)
	}
	if tail.Low <= 2 && !rows {
		n.Verdict, n.G.High = Unsettled, math.Inf(1)
	}
	return n
}

// raise replaces the fitted line by the lowest bound if a probe is clearly above it, since BG-0 is an inequality.
func (n *Noise) raise(probes []Probe) {
	const margins, tolerance = 2.5, 1.05 // there are a hundred chances of a false alarm
	var worst Estimate
	for _, p := range probes {
		measured, fitted := meanOf(p.variances[:]), n.At(p.Drift)
		clearly := measured.Value-margins*(measured.Value-measured.Low) > tolerance*fitted
		if (clearly || n.Verdict == LevelsOff) && measured.Value > n.Raised*fitted {
			n.Raised, worst = measured.Value/fitted, measured
		}
	}
	switch {
	case n.Raised == 1:
	case n.Grows:
		drifts, variances := make([]float64, len(probes)), make([]float64, len(probes))
		for i, p := range probes {
			drifts[i], variances[i] = p.Drift, p.Variance
		}
		b := lowest(boundsOn(drifts, variances))
		n.B, n.G = n.B.movedTo(math.Sqrt(b.slope)), n.G.movedTo(math.Sqrt(b.intercept))
	default:
		n.G = worst.root()
	}
}

// tailIndex is Hill's estimate from the √n largest of n norms of the noise, at the site where it is lower.
func (p *prober) tailIndex(ctx context.Context, a, b site) (Estimate, error) {
	const each = vec.Width / 2
	calls := 2 * p.samples
	squares := [2][]float64{make([]float64, each*calls), make([]float64, each*calls)}
	err := p.each(ctx, "sampling the tail", groups, func(job int, interrupted func() bool) error {
		o := p.oracle(interrupted)
		query := o.query(o.points(a, b))
		var drawn core.Scalars
		for i := job; i < calls && o.err == nil; i += groups {
			o.sample(query, purposeTail, i, false).SquaredNorms(&drawn)
			for r, square := range drawn {
				squares[r%2][i*each+r/2] = square
			}
		}
		return o.err
	})
	index, k := math.Inf(1), math.Round(math.Sqrt(float64(each*calls)))
	for _, s := range squares {
		slices.Sort(s)
		top, sum := s[len(s)-int(k)-1:], 0.0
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
