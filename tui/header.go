package tui

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/internal/render/text"
	"driftscope/tui/worker"
)

// header says what is running, and under that how far it has come.
func (m *Model) header(width int) []string {
	s, th := m.scene, m.scene.Theme
	name := m.role()
	if !s.Ready() {
		return []string{name}
	}
	title := s.Say(cmp.Or(s.Frame.Scenario.Title(), s.Frame.Scenario.Name()))
	if n := len(m.options.Scenarios); n > 1 && !m.playlist.detour {
		title = fmt.Sprintf("%d/%d %s", m.playlist.index+1, n, title)
	}
	mark := ""
	if s.Frame.Unsaved && !m.Following() {
		mark = th.Warn.Render("unsaved") + "  "
	}
	name += "  " + mark
	room := width - text.Width(name)
	facts := m.facts(room - min(text.Width(title), 34) - 3)
	return []string{name + text.Between(th.Title.Render(title), " "+facts, room), m.progress(width)}
}

// facts describes the problem and the noise, at the greatest length that fits.
func (m *Model) facts(width int) string {
	s, th := m.scene, m.scene.Theme
	pair := func(name, value string) string { return th.Muted.Render(name) + " " + value }
	entry := s.Settings().Noise()
	noise := entry.Name
	model := s.Frame.StageAt(s.K()).Model
	noisy := model.B != 0 || model.G != 0 || len(entry.Parameters) > 0
	if noisy && (!math.IsNaN(model.B) || !math.IsNaN(model.G)) {
		noise += "  " + pair("B", text.Trim(text.Digits(model.B, 3))) + "  " + pair("G", text.Trim(text.Digits(model.G, 3)))
	}
	problem, dim := s.Settings().Problem().Name, pair("d", text.Int(s.Frame.Built.Plan.Problem.Dim()))
	formula := strings.Join(strings.Fields(s.Settings().Get("problem.f").String()), " ")
	if formula != "" { // it matters more than the dimension, the trials and the seed
		problem = text.Truncate(s.Say("f = "+formula), max(width-text.Width(noise)-3, 16))
	}
	trials := text.Plural(s.Frame.Scenario.Trials(), "trial")
	for _, parts := range [][]string{
		{problem + "  " + dim, pair("noise", noise), trials, pair("seed", fmt.Sprint(s.Frame.Scenario.Seed()))},
		{problem + "  " + dim, pair("noise", noise), trials},
		{problem, noise, trials},
		{problem, noise},
	} {
		if facts := strings.Join(parts, th.Faint.Render(" · ")); text.Width(facts) <= width {
			return facts
		}
	}
	return noise
}

func (m *Model) progress(width int) string {
	s, th, f := m.scene, m.scene.Theme, m.scene.Frame
	sign, ink, state := m.state()
	last := text.Int(f.Last)
	left := ink.Render(sign) + " " + text.PadLeft(text.Int(s.K()), len(last)) + th.Muted.Render(" / "+last) + " "
	state = " " + text.PadLeft(ink.Render(state), max(text.Width(state), 9))

	cells := max(width-text.Width(left)-text.Width(state), 0)
	at := func(k int) int { return int(float64(cells) * min(float64(k)/float64(max(f.Last, 1)), 1)) }
	bar := slices.Concat(slices.Repeat([]rune("━"), at(f.K)), slices.Repeat([]rune("─"), cells-at(f.K)))
	if captions := f.Narration.Captions; len(captions) > 1 && len(captions) <= cells/2 {
		for _, c := range captions {
			if i := min(at(c.K), cells-1); !f.Narration.Mutes(c.K) {
				bar[i] = ticked[bar[i]]
			}
		}
	}
	seen := at(s.K())
	return left + th.Bar.Render(string(bar[:seen])) + th.Faint.Render(string(bar[seen:])) + state
}

// ticked is the bar where a caption stands.
var ticked = map[rune]rune{'━': '┿', '┿': '┿', '─': '┼', '┼': '┼'}

func (m *Model) state() (sign string, ink text.Ink, words string) {
	th, f := m.scene.Theme, m.scene.Frame
	if m.lookingBack() || m.scene.InPast() && f.Status == worker.Running { // a caption's cursor does not hide that the run has stopped
		return "◀", th.Warn, "looking back"
	}
	if late := len(m.unapplied()); late > 0 && f.Status != worker.Building {
		return "·", th.Warn, "applying" + strings.Repeat(".", min(late, mostDots))
	}
	switch f.Status {
	case worker.Building:
		return "·", th.Muted, text.Truncate(m.scene.Say("setting up "+f.Building), 30)
	case worker.Seeking:
		return "·", th.Muted, "catching up"
	case worker.Paused:
		return "‖", th.Warn, "paused (" + pace(f.Pace, 0) + ")"
	case worker.Waiting:
		if m.Following() {
			return "‖", th.Warn, "paused"
		}
		return "‖", th.Warn, "press a key"
	case worker.Finished:
		if m.playlist.waiting {
			return "■", th.Good, "finished; the next follows"
		}
		return "■", th.Good, "finished"
	case worker.Failed:
		return "■", th.Bad, "failed"
	case worker.Running:
	}
	return "▶", th.Muted, pace(f.Pace, f.Rate)
}

// pace is the one asked for, and the one kept if that falls well short.
func pace(asked, kept float64) string {
	switch flatOut := math.IsInf(asked, 1); {
	case flatOut && kept > 0:
		return "flat out, " + text.Count(kept) + "/s"
	case flatOut:
		return "flat out"
	case kept > 0 && kept < asked/2:
		return text.Count(kept) + " of " + text.Count(asked) + "/s"
	}
	return text.Count(asked) + "/s"
}
