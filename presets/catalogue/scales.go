package catalogue

import (
	"math"

	"driftscope/core"
	"driftscope/core/ladder"
)

// Scales are what default steps are fitted to: a problem as seen from its start, a noise, a batch
// and a horizon. Its rules are rules of thumb, and carry no guarantee.
type Scales struct {
	Dim          float64
	GradNorm     float64 // ‖∇f(x_0)‖
	Curvature    float64 // L, or a measured stand-in
	Jump         float64 // of the gradient across a kink that descent meets, or 0
	Distance     float64 // R, or a guess
	Fall         float64 // f(x_0) − f*, or 0 if that is not known
	Alpha, FStar core.Constant

	Noise        core.NoiseModel
	CheapBatches bool

	N              float64 // the number of updates
	Batch          float64 // a fixed batch's size
	TargetVariance float64 // a dynamic batch's variance, or 0
}

// deviation is that of a batch at the minimizer's distance.
func (s Scales) deviation() float64 {
	variance := s.Noise.Variance(s.Distance*s.Distance) / s.Batch
	if s.TargetVariance > 0 {
		variance = min(variance, s.TargetVariance)
	}
	return math.Sqrt(variance)
}

// StableStep is 1/(2ℒ), beyond which descent may oscillate.
func (s Scales) StableStep() float64 {
	return 1 / (2 * max(math.Hypot(s.Curvature, s.Noise.B), s.Noise.MeanSquare.Value))
}

// DescentStep is the textbook step of SGD, min(1/(2ℒ), R/(σ√N)). A jump of the gradient counts as
// noise, as in the subgradient method.
func (s Scales) DescentStep() float64 {
	return min(s.StableStep(), s.Distance/(max(s.deviation(), s.Jump)*math.Sqrt(s.N)))
}

// RoughDiscount shortens the step along a long sum of gradient differences, whose
// error grows with each move, and much faster under a rough noise.
func (s Scales) RoughDiscount() float64 {
	if s.Noise.Rough {
		return 0.1
	}
	return 1
}

func (s Scales) differenceStep() float64 { return s.RoughDiscount() * s.DescentStep() }

// length is a normalized step along a good estimate. Its reach is N^(1/4) R. Such steps end up crossing the
// steepest valley at a height of about L·γ²/8, so one that would undo much of the fall is cut far shorter.
func (s Scales) length() float64 {
	const tooHigh, shorter = 2, 8
	length := s.Distance * math.Pow(s.N, -0.75)
	if s.Fall > 0 && s.Curvature*length*length > tooHigh*s.Fall {
		return math.Sqrt(s.Fall/s.Curvature) / shorter
	}
	return length
}

// noisyLength is a normalized step along one batch. Where noise drowns the
// gradient, it moves a quarter as far as SGD would.
func (s Scales) noisyLength() float64 { return max(s.length(), s.DescentStep()*s.deviation()/4) }

// StepAlong suits a move along v/‖v‖^power, where v is one batch or a good estimate.
func (s Scales) StepAlong(power float64, good bool) float64 {
	length := s.noisyLength()
	if good {
		length = s.length()
	}
	return math.Pow(s.DescentStep(), 1-power) * math.Pow(length, power)
}

func (s Scales) coordinateLength() float64 { return s.noisyLength() / math.Sqrt(s.Dim) }

// clip stays above the noise, since clipping most samples would bias the move.
func (s Scales) clip() float64 { return ladder.Floor(max(4*s.deviation(), s.GradNorm/2)) }

func (s Scales) power() float64 {
	if s.Alpha.Known {
		return s.Alpha.Value
	}
	return 0.5
}

func (s Scales) pull() float64 { return ladder.Floor(0.01 / s.DescentStep()) }

func (s Scales) targetVariance() float64 {
	const affordable = 30
	if s.CheapBatches {
		return 1
	}
	return max(1, ladder.Floor(s.Noise.Variance(s.Distance*s.Distance)/affordable))
}

// adaptiveStepScale counts about ten gradients of the first size, and the noise of a whole run.
func (s Scales) adaptiveStepScale() float64 {
	return ladder.Floor(s.DescentStep() * math.Cbrt(10*s.GradNorm*s.GradNorm+s.N*s.deviation()*s.deviation()))
}

func (s Scales) adaptiveOffset() float64 {
	return ladder.Floor(math.Pow(s.adaptiveStepScale()/s.StableStep(), 3))
}

func (s Scales) adaptiveMixScale() float64 {
	return ladder.Floor(0.1 / (s.DescentStep() * s.DescentStep()))
}

// stormPlusScale makes STORM+'s first step a stable one. No move of that method is
// longer than its scale, which is therefore kept below the distance to go.
func (s Scales) stormPlusScale() float64 {
	squared := s.GradNorm*s.GradNorm + s.deviation()*s.deviation()
	return s.RoughDiscount() * min(s.Distance/2, s.StableStep()*math.Cbrt(1+squared*math.Pow(1+squared, 2./3)))
}

// momentumSchedule is paper A's schedule for NSGDM under this noise.
func (s Scales) momentumSchedule() string {
	switch {
	case s.Noise.B > 0:
		return "bg0-momentum"
	case s.Noise.G > 0:
		return "bounded-momentum"
	}
	return "deterministic"
}

// stormSchedule is paper A's schedule for NSTORM under this noise. A rough
// noise has none, and a long memory would only collect its errors.
func (s Scales) stormSchedule() string {
	switch {
	case s.Noise.Rough:
		return "constant"
	case s.Noise.B > 0 && s.Alpha.Known:
		return "bg0-alpha"
	case s.Noise.B > 0 && s.CheapBatches:
		return "bg0-mss"
	case s.Noise.B > 0 || s.Noise.G > 0:
		return "bounded-storm"
	}
	return "deterministic"
}
