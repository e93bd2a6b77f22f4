package diagnose

import (
	"cmp"
	"math"
	"slices"
)

// A SmoothnessVerdict says how the curvature behaves. Its values are those of the JSON.
type SmoothnessVerdict string

// The verdicts on the curvature.
const (
	Lipschitz   SmoothnessVerdict = "L-smooth"
	Generalized SmoothnessVerdict = "generalized"
	Steeper     SmoothnessVerdict = "outgrows" // no α ≤ 1 fits
	Kinked      SmoothnessVerdict = "kinked"   // the gradient jumps
	Uneven      SmoothnessVerdict = "unclear"
)

// Smoothness is the bound L₀ + L₁‖∇f‖^α that lies lowest over the probes' curvatures.
type Smoothness struct {
	Alpha   Estimate          `json:"alpha"`
	L0      Estimate          `json:"L0"`
	L1      Estimate          `json:"L1"`
	Verdict SmoothnessVerdict `json:"verdict"`

	reason string // for a verdict that gives no α
}

// At is the bound at a gradient norm.
func (s Smoothness) At(gradNorm float64) float64 {
	return s.L0.Value + s.L1.Value*math.Pow(gradNorm, min(1, s.Alpha.Value))
}

const (
	stillCurvature = 1.03  // the least rise that counts, from the other probes to the rays' ends
	sameCurvature  = 1.1   // two curvatures within this factor bear each other out
	widestAlpha    = 0.3   // an interval of α that is any wider says that the rays disagree
	valleyAbove    = 1.7   // the rise of a floor's curvature when its ray doubles, if no α fits
	doubtAbove     = 1.25  // and the rise that leaves in doubt whether any does
	unresolved     = 1e-4  // differences of gradients cannot tell this share of the start's curvature from none
	curvatureError = 0.005 // the relative error of a measured curvature
)

func (s *survey) judgeSmoothness() Smoothness {
	probes := s.probes()
	most := highest(probes, curvatureOf)
	// A bound answers to the worst directions.
	sharp := slices.SortedFunc(slices.Values(s.rays), func(a, b ray) int {
		return cmp.Compare(b[half].Curvature*b[end].Curvature, a[half].Curvature*a[end].Curvature)
	})[:max(2, len(s.rays)/3)]
	alpha := alphaAlong(sharp)
	perGradient := func(p Probe) float64 { return p.Curvature / p.GradNorm }
	outruns := highest(at(sharp, end), perGradient) > sameCurvature*highest(at(sharp, half), perGradient)
	none, unknown := Estimate{math.Inf(1), 1, math.Inf(1)}, Estimate{1, 0, math.Inf(1)}
	var m Smoothness
	switch {
	case s.kinked.Load():
		m = Smoothness{Verdict: Kinked, Alpha: none, reason: "Between two points that almost touch, it changes by a fixed amount, as at abs, max or a ReLU."}
	case s.fenced.Load():
		m = Smoothness{Verdict: Uneven, Alpha: unknown, reason: "f's domain ends within the rays' reach, and the curvature may have no bound at its edge."}
	case s.curvatureStopsRising(most):
		high := most*(1+curvatureError) + missed(probes, curvatureOf)
		return Smoothness{Verdict: Lipschitz, L0: Estimate{most, most * (1 - curvatureError), high}}
	case 2*s.valleys(valleyAbove) > len(s.floors):
		m = Smoothness{Verdict: Steeper, Alpha: none, reason: "Along a valley the gradient is near 0, and the curvature keeps rising."}
	case s.valleys(doubtAbove) > 0 || !(alpha.Low > 0 && alpha.High-alpha.Low <= widestAlpha*max(1, alpha.Value)):
		m = Smoothness{Verdict: Uneven, Alpha: unknown, reason: "It is greater far out, but follows no one power of ‖∇f‖."}
	case outruns && alpha.Low > 1:
		m = Smoothness{Verdict: Steeper, Alpha: alpha, reason: "Along the rays it grows faster than ‖∇f‖."}
	case outruns:
		m = Smoothness{Verdict: Uneven, Alpha: unknown, reason: "It grows as fast as ‖∇f‖, and perhaps faster."}
	default:
		m = Smoothness{Verdict: Generalized, Alpha: alpha.through(func(a float64) float64 { return min(1, a) })}
	}
	m.cover(probes)
	return m
}

// curvatureStopsRising asks that the greatest curvature be no lone find: where it is erratic, as in a
// network, that may well lie short of the rays' ends. The lanes must meet it, or the rays at every length.
func (s *survey) curvatureStopsRising(most float64) bool {
	reaches := func(factor float64, probes ...[]Probe) bool {
		return most <= factor*highest(slices.Concat(probes...), curvatureOf)
	}
	rays := slices.Concat(s.rays, s.floors)
	if !reaches(stillCurvature, s.path, s.below, at(rays, quarter), at(rays, half)) {
		return false
	}
	return reaches(sameCurvature, s.path, s.below) ||
		reaches(sameCurvature, at(rays, quarter)) && reaches(sameCurvature, at(rays, half)) && reaches(sameCurvature, at(rays, end))
}

// valleys counts the rays whose floors, all with little gradient, are sharper by this factor at their end.
func (s *survey) valleys(rise float64) (count int) {
	const flat = 1e-3 // a floor's distance from a stationary point, as a share of that from the start
	sharpest := highest(slices.Concat(s.path, s.below), curvatureOf)
	for _, r := range s.floors {
		isFlat := r[end].GradNorm <= flat*r[end].Curvature*math.Sqrt(r[end].Drift) && r[end].GradNorm <= highest(s.path, gradNormOf)
		if isFlat && r[end].Curvature > rise*max(sharpest, r[half].Curvature, r[quarter].Curvature) {
			count++
		}
	}
	return count
}

// alphaAlong is the rise of log curvature over that of log ‖∇f‖ on the outer half of the rays, or NaN
// if the gradient does not rise.
func alphaAlong(rays []ray) Estimate {
	const rounding = 0.002
	exponent := func(from, to int) Estimate {
		rise := func(i int, of func(Probe) float64) float64 { return math.Log(of(rays[i][to]) / of(rays[i][from])) }
		run := meanOver(len(rays), func(i int) float64 { return rise(i, gradNormOf) }).Value
		if run <= 0 {
			return around(math.NaN(), 0)
		}
		slope := meanOver(len(rays), func(i int) float64 { return rise(i, curvatureOf) }).Value / run
		miss := meanOver(len(rays), func(i int) float64 { return rise(i, curvatureOf) - slope*rise(i, gradNormOf) })
		return around(slope, miss.High/run)
	}
	// α is a limit at large gradients. How far the exponent still moves says how near it has come.
	outer, inner := exponent(half, end), exponent(quarter, half)
	return around(outer.Value, outer.High-outer.Value+math.Abs(outer.Value-inner.Value)+rounding)
}

// cover sets L₀ and L₁. Their ranges hold the lowest bounds at both ends of α's interval.
func (s *Smoothness) cover(probes []Probe) {
	l0, l1 := lowestBound(probes, min(1, s.Alpha.Value))
	s.L0, s.L1 = around(l0, 0), around(l1, 0)
	for _, alpha := range []float64{s.Alpha.Low, s.Alpha.Value, s.Alpha.High} {
		l0, l1 := lowestBound(probes, min(1, alpha))
		s.L0.Low = max(0, min(s.L0.Low, l0/sameCurvature-unresolved*probes[0].Curvature))
		s.L0.High = max(s.L0.High, l0*sameCurvature)
		s.L1.Low = min(s.L1.Low, l1/sameCurvature)
		s.L1.High = max(s.L1.High, l1*sameCurvature)
	}
}

// lowestBound tries the least L₀ that can be resolved, and each probe's curvature above that, with the
// least L₁ that covers the rest. It returns the pair whose bound has the least geometric mean at the probes.
func lowestBound(probes []Probe, alpha float64) (l0, l1 float64) {
	lowest, least := math.Inf(1), unresolved*probes[0].Curvature
	for _, tried := range append([]Probe{{}}, probes...) {
		base, slope, height := max(least, tried.Curvature), 0.0, 0.0
		for _, p := range probes {
			if p.Curvature > base {
				slope = max(slope, (p.Curvature-base)/math.Pow(p.GradNorm, alpha))
			}
		}
		for _, p := range probes {
			height += math.Log(base + slope*math.Pow(p.GradNorm, alpha) + math.SmallestNonzeroFloat64)
		}
		if height < lowest {
			l0, l1, lowest = base, slope, height
		}
	}
	return l0, l1
}
