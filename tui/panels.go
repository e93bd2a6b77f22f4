package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/worker"
	"driftscope/presets"
	"driftscope/tui/internal/editor"
	"driftscope/tui/internal/landscape"
	"driftscope/tui/internal/picker"
	"driftscope/tui/internal/sweep"
	"driftscope/tui/internal/theory"
)

func (m *Model) showTheory() tea.Cmd { return m.open(theory.New(m.scene)) }

func (m *Model) showRates() tea.Cmd { return m.open(sweep.New(m.ctx, m.scene, m.worker)) }

// toggleLandscape puts the landscape in the place of the charts, or the charts back.
func (m *Model) toggleLandscape() {
	m.mapped = !m.mapped || !m.watching()
	m.closePanel()
}

// followLandscape shows the landscape whenever it is wanted and no other panel is open.
func (m *Model) followLandscape() tea.Cmd {
	switch {
	case m.mapped && m.panel == nil && m.scene.Ready():
		return m.open(landscape.New(m.ctx, m.scene, m.worker))
	case !m.mapped && m.watching():
		m.closePanel()
	}
	return nil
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

// pick lists the user's own scenarios, then the presets.
func (m *Model) pick() tea.Cmd {
	var own []*presets.Scenario
	all := presets.Presets()
	for _, s := range m.options.Scenarios {
		if i := slices.IndexFunc(all, func(p *presets.Scenario) bool { return p.Name() == s.Name() && p.Title() == s.Title() }); i >= 0 {
			all[i] = s // it may carry --set
		} else {
			own = append(own, s)
		}
	}
	return m.open(picker.New(m.scene, append(own, all...), func(s *presets.Scenario) {
		m.closePanel()
		m.play(s)
	}))
}
