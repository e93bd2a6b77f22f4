package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
	"driftscope/tui/internal/chooser"
	"driftscope/tui/internal/diagnosis"
	"driftscope/tui/internal/editor"
	"driftscope/tui/internal/landscape"
	"driftscope/tui/internal/picker"
	"driftscope/tui/internal/sweep"
	"driftscope/tui/internal/theory"
	"driftscope/tui/worker"
)

func (m *Model) showTheory() tea.Cmd { return m.open(theory.New(m.scene)) }

func (m *Model) showDiagnosis() tea.Cmd { return m.open(diagnosis.New(m.ctx, m.scene, m.worker)) }

func (m *Model) showMap() tea.Cmd { return m.open(m.stability) }

func (m *Model) tune() tea.Cmd { return m.tuner.Toggle() }

func (m *Model) showRates() tea.Cmd { return m.open(sweep.New(m.ctx, m.scene, m.worker)) }

// toggleLandscape puts the landscape beside the charts, or takes it away.
func (m *Model) toggleLandscape() {
	if !m.watching() { // a panel hides the charts
		if m.closePanel(); m.deck.ShowsLandscape() {
			return
		}
	}
	m.deck.ToggleLandscape()
}

// followLandscape keeps the landscape up to date while the deck has a place for it.
func (m *Model) followLandscape() tea.Cmd {
	width, height, shown := m.deck.LandscapeSize()
	if !shown || !m.scene.Ready() {
		if m.landscape != nil {
			m.landscape.Close()
			m.landscape = nil
		}
		return nil
	}
	if m.landscape == nil {
		m.landscape = landscape.New(m.ctx, m.scene, m.worker)
	}
	m.deck.Landscape = m.landscape.View
	return m.landscape.Follow(width, height)
}

func (m *Model) edit() tea.Cmd {
	return m.open(editor.New(m.scene, func(set []presets.Assignment) worker.Ticket {
		at := m.scene.Cursor
		m.scene.Cursor = now
		if slices.ContainsFunc(set, func(a presets.Assignment) bool { return strings.HasPrefix(a.Key, "view.") }) {
			m.playlist.viewing = m.worker.Set(set, at)
			return m.playlist.viewing
		}
		return m.worker.Set(set, at)
	}))
}

// writeMethod opens the selected lane's rule, or the draft that was left unfinished.
func (m *Model) writeMethod() tea.Cmd {
	if m.rule == nil || !m.rule.Unfinished() {
		m.rule = editor.NewRule(m.scene, func(source string) worker.Ticket {
			defer m.putCursor(now)
			return m.worker.WriteMethod(source, m.scene.Selected, m.scene.Cursor)
		})
	}
	return m.open(m.rule)
}

// choose is the action of a pair of keys that swap, and list the other choices beside the charts.
// Under another view they only swap.
func choose(noun string, swaps ...presets.Swap) action {
	return func(m *Model, i int) tea.Cmd {
		if m.panel != nil {
			m.swap(swaps[i])
			return nil
		}
		b, _ := m.named("next-" + noun)
		kind := chooser.Kind{Noun: noun, Next: b.keys[0], Previous: b.keys[1], OfLane: swaps[0] != presets.NextNoise}
		ticket := m.worker.OpenMenu(swaps[i], m.scene.Selected, m.scene.Cursor)
		m.scene.Cursor = now
		return m.open(chooser.New(m.scene, m.worker, kind, ticket, m.closePanel))
	}
}

// playable lists the user's own scenarios, then the presets.
func (m *Model) playable() []*presets.Scenario {
	var own []*presets.Scenario
	all := presets.Presets()
	for _, s := range m.options.Scenarios {
		if i := slices.IndexFunc(all, func(p *presets.Scenario) bool { return p.Name() == s.Name() && p.Title() == s.Title() }); i >= 0 {
			all[i] = s // it may carry --set
		} else {
			own = append(own, s)
		}
	}
	return append(own, all...)
}

func (m *Model) pick() tea.Cmd {
	return m.open(picker.New(m.scene, m.playable(), func(s *presets.Scenario) {
		m.closePanel()
		m.play(s)
	}))
}
