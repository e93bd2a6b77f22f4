package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/internal/charts"
	"driftscope/tui/internal/theme"
)

// viewState is all that the user has chosen to look at. Given to applyView, it brings that back.
func (m *Model) viewState() presets.View {
	s, v := m.scene, m.deck.State()
	v.XAxis, v.Statistic, v.Cursor, v.Open = "iterations", "mean", presets.Text("now"), m.openView()
	v.Lane, v.Style = s.Selected+1, s.Theme.Style
	if s.InEpochs {
		v.XAxis = "epochs"
	} else if s.ByCalls {
		v.XAxis = "calls"
	}
	if s.Median {
		v.Statistic = "median"
	}
	if s.InPast() {
		v.Cursor = catalogue.Number(float64(s.Cursor))
	}
	var hidden []catalogue.Value
	for lane, hide := range s.Hidden {
		if hide {
			hidden = append(hidden, catalogue.Number(float64(lane+1)))
		}
	}
	v.Hide = catalogue.List(hidden...)
	return v
}

// lasting is the part of the view that a recording keeps.
func (m *Model) lasting() presets.View {
	v := m.viewState()
	if v.Cursor = (catalogue.Value{}); v.Open == "help" {
		v.Open = "none"
	}
	return v
}

// recordView tells the worker what the user has changed about the view.
func (m *Model) recordView(before presets.View) {
	if !m.Following() && m.playlist.loading == 0 {
		m.worker.Look(before, m.lasting(), m.scene.Frame.K)
	}
}

// openView names the panel if a scenario could open it, and is otherwise "none".
func (m *Model) openView() string {
	if m.opener != nil && slices.Contains(presets.Views(), m.opener.name(0)) {
		return m.opener.name(0)
	}
	return "none"
}

// applyView changes what a view names. A lane that the run lacks is ignored.
func (m *Model) applyView(v presets.View) tea.Cmd {
	s := m.scene
	m.deck.Apply(v)
	if v.XAxis != "" {
		s.ByCalls, s.InEpochs = v.XAxis != "iterations", v.XAxis == "epochs"
	}
	if v.Statistic != "" {
		s.Median = v.Statistic == "median"
	}
	if v.Style != "" && m.options.Style == "" {
		m.setMode(func(mode *theme.Mode) { mode.Style = v.Style })
	}
	if v.Lane > 0 && v.Lane <= len(s.Frame.Lanes) {
		s.Selected = v.Lane - 1
	}
	if hidden, ok := v.Hide.List(); ok {
		for lane := range s.Hidden {
			s.Hidden[lane] = slices.ContainsFunc(hidden, catalogue.Number(float64(lane+1)).Equal)
		}
	}
	if k, ok := v.Cursor.Number(); ok && k <= float64(s.Frame.K) {
		s.Cursor = int(k)
	} else if !v.Cursor.IsZero() {
		s.Cursor = now
	}
	return m.openByName(v.Open)
}

// openByName opens a view or, for "none", closes one. It leaves a panel in which the user is at work.
func (m *Model) openByName(name string) tea.Cmd {
	open := m.openView()
	if name == "" || name == open || m.panel != nil && open == "none" || !m.scene.Ready() {
		return nil
	}
	m.closePanels()
	if b, i := m.named(name); b != nil {
		return m.act(b, i)
	}
	return nil
}

// followViews sets the view as the scenario asks: when it has just loaded, and at its events.
func (m *Model) followViews() tea.Cmd {
	s, p, f := m.scene, &m.playlist, m.scene.Frame
	var view presets.View
	reset := func() {
		projector := m.deck.Projector // the room is the same
		m.deck, s.ByCalls, s.InEpochs, s.Median = charts.New(s), false, false, false
		m.deck.Projector, p.opening = projector, presets.View{}
		view = f.Scenario.View().Over(view)
	}
	if p.loading != 0 && f.Applied >= p.loading {
		refused := f.Refused(p.loading)
		if p.loading = 0; !refused && s.Ready() {
			view, p.viewed, p.changed = presets.View{Lane: 1, Hide: catalogue.List()}.Over(undoing(p.changed)), -1, presets.View{}
			reset()
		}
	}
	if p.viewing != 0 && f.Applied >= p.viewing {
		p.viewing = 0
		reset()
	}
	if f.Run != p.run {
		// Back to how the run began, unless a change has stopped the narration that would lead on from there.
		if !p.changed.IsZero() && s.Ready() && f.Narration.Until >= 0 {
			view, p.changed = undoing(p.changed).Over(view), presets.View{}
			reset()
		}
		if !p.opening.IsZero() && !f.Replay { // the user's view outlives the restart; a replay keeps the first take's
			m.worker.Look(p.opening, m.lasting(), 0)
		}
		p.run, p.viewed = f.Run, -1
	}
	for _, e := range s.Events() {
		if e.At > p.viewed && e.At <= f.K && !e.View.IsZero() && !f.Narration.Mutes(e.At) {
			view, p.changed = e.View.Over(view), e.View.Over(p.changed)
		}
	}
	if p.viewed = f.K; view.IsZero() {
		return nil
	}
	cmd := m.applyView(view)
	if p.opening.IsZero() {
		p.opening = m.lasting()
	}
	return cmd
}

// undoing takes back what a view did beside the charts.
func undoing(v presets.View) (back presets.View) {
	if v.Lane != 0 {
		back.Lane = 1
	}
	if !v.Hide.IsZero() {
		back.Hide = catalogue.List()
	}
	if v.Open != "" {
		back.Open = "none"
	}
	return back
}
