package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
	"driftscope/tui/internal/diagnosis"
	"driftscope/tui/internal/editor"
	"driftscope/tui/internal/landscape"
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

// set changes settings at the cursor.
func (m *Model) set(set []presets.Assignment) worker.Ticket {
	ticket := m.worker.Set(set, m.takeCursor())
	if slices.ContainsFunc(set, func(a presets.Assignment) bool { return strings.HasPrefix(a.Key, "view.") }) {
		m.playlist.viewing = ticket
	}
	return ticket
}

func (m *Model) edit() tea.Cmd { return m.editSetting("", "") }

// editSetting opens the editor on a key, as [editor.Editor.Change] takes it.
func (m *Model) editSetting(key, typed string) tea.Cmd {
	return m.whenCurrent(func() tea.Cmd {
		e := editor.New(m.scene, m.set)
		e.Change(key, typed)
		return m.open(e)
	})
}

// writeMethod opens the selected lane's rule, or the draft that was left unfinished.
func (m *Model) writeMethod() tea.Cmd {
	return m.whenCurrent(func() tea.Cmd {
		if m.rule == nil || !m.rule.Unfinished() {
			m.rule = editor.NewRule(m.scene, m.watching, func(source string) worker.Ticket {
				defer m.endWait()
				return m.worker.WriteMethod(source, m.scene.Selected, m.takeCursor())
			})
		}
		return m.open(m.rule)
	})
}
