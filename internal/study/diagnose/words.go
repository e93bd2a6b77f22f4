package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/internal/render/text"
)

func number(v float64) string { return digits(v, 3) }

func digits(v float64, n int) string {
	if math.IsInf(v, 1) {
		return "∞"
	}
	return text.Trim(text.Digits(v, n))
}

// String is the value, then the interval in brackets, with enough digits to tell its ends apart.
func (e Estimate) String() string {
	n := 3
	for n < 5 && digits(e.Low, n) == digits(e.High, n) {
		n++
	}
	return fmt.Sprintf("%s [%s, %s]", digits(e.Value, n), digits(e.Low, n), digits(e.High, n))
}

// constants is B and G, without a value of B that the data do not show.
func (l Line) constants() string {
	if l.B.Value > 0 || l.B.High == 0 {
		return "B " + number(l.B.Value) + ", G " + number(l.G.Value)
	}
	return "B < " + number(l.B.High) + ", G " + number(l.G.Value)
}

// A Finding is the answer to one question.
type Finding struct {
	Topic, Question string
	Answer          string // which stands without the question
	Figures         string // estimates with their intervals; may be empty
	Detail          string
	Doubtful        bool // an assumption fails, or the data cannot tell
}

// Findings are the answers on the noise, the curvature and the samples.
func (r *Result) Findings() []Finding {
	return []Finding{r.Noise.finding(), r.Smoothness.finding(), r.MeanSquare.finding()}
}

// Extent says what the findings rest on.
func (r *Result) Extent() string {
	return fmt.Sprintf("%d probes of %s samples, out to a distance of %s; the lanes reached %s",
		len(r.Probes), text.Int(r.Samples), number(r.Probed), number(r.Travelled))
}

// Notes are the facts that a reader should have beside the findings.
func (r *Result) Notes() []string {
	notes := append(slices.Clone(r.Built.Notes), "these are estimates for the region probed, and switch no guarantee on")
	for _, change := range r.Built.Plan.Changes {
		if change.Noise != nil {
			return append(notes, "events change the noise; this is the one at the start")
		}
	}
	return notes
}

func (l Line) figures() string { return fmt.Sprintf("B = %v   G = %v", l.B, l.G) }

func (n Noise) finding() Finding {
	f := Finding{Topic: "Noise", Question: "is it BG-0?", Figures: n.figures()}
	switch n.Verdict {
	case Exact:
		f.Answer, f.Figures = "There is no noise.", ""
	case Bounded:
		f.Answer = "Bounded: the variance shows no growth."
	case LevelsOff:
		f.Answer, f.Detail = "Bounded: the variance rises, then levels off.", "G is that of the highest probe."
	case Grows:
		f.Answer = "BG-0: the variance grows with the drift."
		if n.Raised > 1 {
			f.Detail = "It lies on no one line, so these constants are a bound: G² is twice the variance at the start."
		}
	case Outgrows:
		f.Answer, f.Figures, f.Doubtful = "Not BG-0: the variance grows faster than the drift.", "", true
	case Unclear:
		f.Answer, f.Doubtful = "The data cannot tell whether or how fast the variance grows.", true
	case Unsettled:
		f.Answer, f.Figures, f.Doubtful = "Not BG-0: the variance is infinite.", "", true
		if n.Tail.High > 2 {
			f.Answer = "The data cannot tell whether the variance is finite."
		}
		f.Detail = fmt.Sprintf("The tail's index is %v, and a finite variance needs more than 2.", n.Tail)
		return f
	}
	if n.HeavyTail {
		f.Detail = strings.TrimSpace(fmt.Sprintf("%s The tail is heavy, with index %v, so the intervals may be too short.", f.Detail, n.Tail))
	}
	return f
}

func (s Smoothness) finding() Finding {
	f := Finding{Topic: "Curvature", Question: "how smooth is f?", Figures: fmt.Sprintf("α = %v   L₀ = %v   L₁ = %v", s.Alpha, s.L0, s.L1)}
	switch s.Verdict {
	case Lipschitz:
		f.Answer, f.Figures = "L-smooth: the curvature does not grow far out.", fmt.Sprintf("L = %v", s.L0)
		return f
	case Generalized:
		f.Answer = "Not L-smooth: the curvature grows as L₀ + L₁‖∇f‖^α."
		return f
	case Uneven:
		f.Answer = "The data cannot tell whether any α fits."
	case Steeper:
		f.Answer = "No α fits: the curvature outgrows L₀ + L₁‖∇f‖."
	case Kinked:
		f.Answer = "Not smooth: the gradient jumps."
	}
	f.Figures, f.Detail, f.Doubtful = "", s.reason, true
	return f
}

func (m MeanSquare) finding() Finding {
	f := Finding{Topic: "Samples", Question: "are they mean-square smooth?", Doubtful: m.Verdict != Smooth}
	switch m.Verdict {
	case Smooth:
		f.Answer = "Mean-square smooth."
	case Rough:
		f.Answer = "Not mean-square smooth."
	case Undecided:
		f.Answer = "The data cannot tell whether they are mean-square smooth."
	}
	if f.Doubtful && m.Distance > 0 {
		f.Detail = fmt.Sprintf("E‖Δg‖²/‖Δx‖² grows %s-fold as ‖Δx‖ shrinks from %s to %s. It stays put for smooth samples, and grows %d-fold for those that jump.",
			text.Digits(m.Growth, 2), text.Digits(m.Distance, 2), text.Digits(m.Distance/closer, 2), closer)
	}
	return f
}
