package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// Advice is the papers' regime that fits, and what its theorem prescribes. It declares no constant,
// so it switches no guarantee on.
type Advice struct {
	Regime string               // a few words
	Reason string               // a sentence or two
	Method string               // of the lane, or "" where no theorem applies
	Set    []presets.Assignment // its other keys
}

// Settings are the lane's keys, as TOML.
func (a Advice) Settings() (lines []string) {
	if a.Method != "" {
		lines = []string{fmt.Sprintf("method = %q", a.Method)}
	}
	for _, set := range a.Set {
		lines = append(lines, set.Key+" = "+set.Value.TOML())
	}
	return lines
}

// Lane is the lines to paste into a scenario.
func (a Advice) Lane() []string {
	if a.Method == "" {
		return nil
	}
	return append([]string{"[[lane]]"}, a.Settings()...)
}

// AddTo returns the scenario with the lane added.
func (a Advice) AddTo(s *presets.Scenario) (*presets.Scenario, error) {
	s, err := s.AddLane(a.Method)
	if err != nil {
		return nil, err
	}
	set := slices.Clone(a.Set)
	for i := range set {
		set[i].Key = fmt.Sprintf("lane.%d.%s", len(s.Lanes()), set[i].Key)
	}
	return s.With(set...)
}

// TOML is the advice as one text, to paste into a scenario.
func (a Advice) TOML() string {
	return strings.Join(append([]string{"# " + a.Regime + ". " + a.Reason}, a.Lane()...), "\n") + "\n"
}

func advise(r *Result) Advice {
	n, s := r.Noise, r.Smoothness
	outside := func(needs string) Advice {
		return Advice{Regime: "Outside both papers", Reason: "Every theorem needs " + needs + "."}
	}
	switch {
	case s.Verdict == Kinked:
		return outside("a continuous gradient")
	case s.Verdict == Steeper:
		return outside("a curvature within L₀ + L₁‖∇f‖^α, with α ≤ 1")
	case n.Verdict == Outgrows:
		return outside("a variance that grows no faster than the drift")
	case n.Verdict == Unsettled:
		return Advice{Regime: "Outside both papers if the variance is infinite", Reason: "Methods that clip or normalize are the usual remedy."}
	}
	growing, storm, generalized := n.Grows || n.Verdict == Unclear, r.MeanSquare.Verdict == Smooth, s.Verdict != Lipschitz
	alpha := max(0.01, math.Round(100*s.Alpha.Value)/100)
	momentumTheorem, stormTheorem, curvature := "Thm 3", "Thm 5(i)", "L-smooth"
	if generalized {
		stormTheorem, curvature = "Thm 5(iii)", fmt.Sprintf("generalized smooth with α = %g", alpha)
		if alpha < 1 {
			momentumTheorem, stormTheorem = "Thm 4", "Thm 5(ii)"
		}
	}
	var a Advice
	switch {
	case n.Verdict == Exact:
		a = prescribe("No noise", "nsgdm", "deterministic", "Cor 4.5–4.7", "1/2")
	case growing && storm && generalized:
		a = prescribe("BG-0 noise, mean-square smooth", "nstorm", "bg0-alpha", stormTheorem, fmt.Sprintf("1/%.3g", 4+alpha))
		a.Set = append(a.Set, presets.Assignment{Key: "alpha", Value: catalogue.Number(alpha)})
	case growing && storm:
		a = prescribe("BG-0 noise, mean-square smooth", "nstorm", "bg0-mss", stormTheorem, "1/4")
	case growing:
		a = prescribe("BG-0 noise", "nsgdm", "bg0-momentum", momentumTheorem, "1/6")
	case storm:
		a = prescribe("Bounded variance, mean-square smooth", "nstorm", "bounded-storm", stormTheorem, "1/3")
	default:
		a = prescribe("Bounded variance", "nsgdm", "bounded-momentum", momentumTheorem, "1/4")
	}
	switch {
	case n.Verdict == Unclear:
		a.Regime = "Perhaps " + a.Regime
		a.Reason += " It assumes BG-0 noise, which includes bounded variance."
	case growing || generalized || n.Verdict == Exact:
	case storm:
		a.Reason += " If you can declare L, Jiang Thm 1 applies too: storm with average-smooth."
	default:
		a.Reason += " If you can declare L and f*, Jiang Thm 3 applies too: storm with fixed-beta."
	}
	if s.Verdict == Uneven {
		curvature = "smoothness unclear"
		a.Reason += " It assumes α = 1, which includes every smaller α."
	}
	if generalized && alpha == 1 {
		a.Reason += " That α also caps step_scale at a fraction of 1/L₁."
	}
	a.Regime += ", " + curvature
	return a
}

func prescribe(regime, method, schedule, source, rate string) Advice {
	return Advice{
		Regime: regime,
		Reason: fmt.Sprintf("This lane has the worst-case rate N^(−%s) in the mean of ‖∇f‖ (Upadhyay %s).", rate, source),
		Method: method,
		Set:    []presets.Assignment{{Key: "schedule", Value: presets.Text(schedule)}, {Key: "step_scale", Value: presets.Text("auto")}},
	}
}
