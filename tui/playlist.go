package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
	"driftscope/tui/internal/captions"
	"driftscope/tui/internal/panel"
	"driftscope/tui/worker"
)

// timeOnScreen is how long a finished run stays on screen before the next one.
const timeOnScreen = 4 * time.Second

// A playlist is the explorer's place among the scenarios it was given.
type playlist struct {
	index  int
	detour bool // a preset from outside the list is playing
	// A scenario's view is taken up with the first frame after its ticket.
	loading worker.Ticket
	viewing worker.Ticket // likewise, after the editor has changed it
	// The views of this run's events have been taken up as far as iteration viewed.
	run, viewed int
	changed     presets.View // what they have set
	opening     presets.View // the view with which the run began
	// Each wait after a finished run has a number, and a key calls the wait off.
	waiting bool
	wait    int
}

// waitOver says that a wait is over.
type waitOver struct{ wait int }

// play starts a scenario.
func (m *Model) play(s *presets.Scenario) {
	if m.Following() {
		m.walkOut()
	}
	p := &m.playlist
	i := slices.Index(m.options.Scenarios, s)
	if p.detour = i < 0; i >= 0 && m.options.Scenarios[p.index] != s {
		p.index = i
	}
	p.loading = m.worker.Load(s)
}

// skip plays the scenario that many places on.
func (m *Model) skip(places int) {
	n := len(m.options.Scenarios)
	if n == 1 && !m.options.Loop {
		m.notify("There is no other scenario in the playlist. Press p for the presets.")
		return
	}
	m.playlist.index = (m.playlist.index + places + n) % n
	m.play(m.options.Scenarios[m.playlist.index])
}

// awaitNextScenario starts the wait once a run has finished and the user is not looking into it.
// The wait is long enough to read the last caption.
func (m *Model) awaitNextScenario() tea.Cmd {
	p, status := &m.playlist, m.scene.Frame.Status
	due := (status == worker.Finished || status == worker.Failed) && p.loading == 0 &&
		(m.options.Loop || !p.detour && p.index+1 < len(m.options.Scenarios)) &&
		m.watching() && !m.placed(panel.Side) && !m.lookingBack()
	wasWaiting := p.waiting
	if p.waiting = due; !due || wasWaiting {
		return nil
	}
	p.wait++
	over := waitOver{p.wait}
	caption, _ := m.captions.Caption()
	return tea.Tick(max(timeOnScreen, captions.ReadingTime(caption)), func(time.Time) tea.Msg { return over })
}

func (m *Model) moveOn(over waitOver) {
	if m.playlist.waiting && over.wait == m.playlist.wait {
		m.skip(1)
	}
}
