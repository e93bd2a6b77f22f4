package lanes

import (
	"fmt"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/tui/internal/scene"
)

// HasVerdict reports whether there is a [Verdict].
func HasVerdict(s *scene.Scene) bool {
	_, changed := s.Changed()
	return changed || s.HasResult()
}

// Verdict is the line under the table: the effect of a change, or else the result of the race.
func Verdict(s *scene.Scene, width int) string {
	th, standings := s.Theme, s.Standings()
	metric := heading(s, standings.Race().Metric)
	if s.Median {
		metric = "median " + metric
	}
	lane, changed := s.Changed()
	if !changed {
		return "  " + result(s, metric, width-2)
	}
	sample := text.Spaces(prefixWidth-3) + th.Ghost(lane).Render(th.GhostStroke().Sample(2)) + " "
	effect := s.Say(standings.Effects[lane]())
	if effect == "" {
		return sample + th.Muted.Render(fmt.Sprintf("lane %d's ghost runs on unchanged, on the same noise", lane+1))
	}
	if !standings.Final {
		metric += " at " + text.Int(standings.K)
	}
	for _, subject := range []string{fmt.Sprintf("lane %d, %s: ", lane+1, metric), fmt.Sprintf("lane %d: ", lane+1)} {
		if text.Width(sample+subject+effect) <= width {
			return sample + th.Muted.Render(subject) + th.Title.Render(effect)
		}
	}
	return th.Title.Render(effect)
}

// result names the best lane, and what its lead over the nearest rival is worth.
func result(s *scene.Scene, metric string, width int) string {
	th, race := s.Theme, s.Standings().Race()
	best, found := race.Best()
	if !found {
		return th.Warn.Render("No lane is best: each lost all its trials, or ends above f(x0).")
	}
	rival := race.Places[1]
	ink, verdict := th.Warn, string(rival.Behind.Verdict)
	if rival.Behind.Verdict == judge.BeyondNoise {
		ink = th.Good
	}
	ahead := " ahead of "
	if size := rival.Behind.Size(); size != "" {
		ahead = " " + size + ahead
	}
	sentence := func(name func(lane int) string, by string) string {
		return th.Lane(best.Lane).Render(name(best.Lane)) + " is best" + by + "," + ahead + th.Lane(rival.Lane).Render(name(rival.Lane)) + ": " + ink.Render(verdict)
	}
	for _, line := range []string{sentence(s.Label, " by "+metric), sentence(s.Label, "")} {
		if text.Width(line) <= width {
			return line
		}
	}
	return sentence(func(lane int) string { return fmt.Sprint("lane ", lane+1) }, "")
}
