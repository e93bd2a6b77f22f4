package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/help"
	"driftscope/tui/internal/lanes"
	"driftscope/tui/internal/panel"
	"driftscope/tui/worker"
)

// lookup finds a key in the table. The binding is nil if it is not there.
func (m *Model) lookup(key string) (g group, b *binding, i int) {
	for _, g := range m.keys {
		for j := range g.bindings {
			if i := slices.Index(g.bindings[j].keys, key); i >= 0 {
				return g, &g.bindings[j], i
			}
		}
	}
	return group{}, nil, 0
}

// named finds an action in the table. The binding is nil if it is not there.
func (m *Model) named(name string) (b *binding, i int) {
	for _, g := range m.keys {
		for j := range g.bindings {
			if i := slices.Index(strings.Fields(g.bindings[j].names), name); i >= 0 {
				return &g.bindings[j], i
			}
		}
	}
	return nil, 0
}

// act runs the action of a binding's i-th key.
func (m *Model) act(b *binding, i int) tea.Cmd {
	if !m.mayAct(b) {
		return nil
	}
	before := m.panel
	cmd := b.run(m, i)
	if m.panel != before && m.panel != nil && m.behind == nil {
		m.opener = b
	}
	return cmd
}

func (m *Model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if name == "ctrl+c" || (name == "q" && m.tooSmall() && m.options.Present == nil) {
		return tea.Quit
	}
	if name == "ctrl+z" && m.options.Suspend {
		return tea.Suspend
	}
	m.playlist.waiting = false
	g, b, i := m.lookup(name)
	if m.queue.then != nil || m.panel == nil && m.starting() && (!g.anyTime || m.queue.typed != nil) && name != "q" {
		m.queue.add(key)
		return nil
	}
	m.captions.Notify(m.file.fault)
	switch {
	case m.panel == nil:
	case m.panel.Takes(key):
		return m.tell(key)
	case name == "esc" && m.panel.Place() != panel.Charts, name == "q" && !m.watching(), b != nil && b == m.opener && m.behind == nil:
		m.closePanel()
		return nil
	case m.placed(panel.Side):
		m.closePanel()
	}
	return m.perform(g, b, i)
}

func (m *Model) paste(msg tea.PasteMsg) tea.Cmd {
	if m.queue.then != nil {
		m.queue.add(msg)
		return nil
	}
	return m.tell(msg)
}

// perform answers the i-th key of a binding, or a key that has none.
func (m *Model) perform(g group, b *binding, i int) tea.Cmd {
	var cmd tea.Cmd
	if b != nil && (g.anyTime || m.scene.Ready()) {
		cmd = m.act(b, i)
	}
	if b == nil || g.steers || b.names == "pause" { // keys that only look around leave a scenario's pause as it is
		m.endWait()
	}
	return tea.Batch(cmd, m.tell(panel.Changed{}))
}

// endWait goes on from an event that waits for a key.
func (m *Model) endWait() {
	if m.scene.Frame.Status == worker.Waiting && !m.Following() {
		m.worker.Pause(false)
	}
}

// watching reports whether the panel, if any, leaves the run in sight.
func (m *Model) watching() bool {
	return m.panel == nil || m.placed(panel.Charts) || m.placed(panel.Side)
}

// placed reports whether there is a panel in this place.
func (m *Model) placed(place panel.Place) bool { return m.panel != nil && m.place() == place }

// point handles the mouse: it moves the cursor on a chart, and selects a lane in the table.
func (m *Model) point(msg tea.MouseMsg) tea.Cmd {
	at, l := msg.Mouse(), &m.layout
	if m.panel != nil && l.panel.holds(at.Y) && at.X >= m.panelLeft() {
		return m.tell(moved(msg, -margin-m.panelLeft(), -l.panel.top))
	}
	if _, released := msg.(tea.MouseReleaseMsg); released || m.Following() || m.tooSmall() || !m.scene.Ready() {
		return nil
	}
	switch {
	case at.Button == tea.MouseWheelUp && l.charts.holds(at.Y):
		m.moveCursor(-1)
	case at.Button == tea.MouseWheelDown && l.charts.holds(at.Y):
		m.moveCursor(1)
	case at.Button != tea.MouseLeft:
	case l.charts.holds(at.Y):
		if k, ok := m.deck.CursorAt(at.X-margin, at.Y-l.charts.top); ok {
			m.putCursor(k)
		}
	default:
		if lane, ok := lanes.New(m.scene, l.lanes.width).LaneAt(at.Y-l.lanes.top, l.lanes.height); ok {
			m.scene.Selected = lane
		}
	}
	return m.tell(panel.Changed{})
}

func moved(msg tea.MouseMsg, dx, dy int) tea.Msg {
	at := msg.Mouse()
	at.X, at.Y = at.X+dx, at.Y+dy
	switch msg.(type) {
	case tea.MouseClickMsg:
		return tea.MouseClickMsg(at)
	case tea.MouseReleaseMsg:
		return tea.MouseReleaseMsg(at)
	case tea.MouseWheelMsg:
		return tea.MouseWheelMsg(at)
	}
	return tea.MouseMotionMsg(at)
}

// helpGroups is the key table as people read it.
func helpGroups(table []group) []help.Group {
	groups := make([]help.Group, len(table))
	for i, g := range table {
		groups[i].Title = g.title
		for _, b := range g.bindings {
			groups[i].Keys = append(groups[i].Keys, panel.Hint{Key: cmp.Or(b.label, strings.Join(b.keys, " ")), Does: b.does})
		}
	}
	return groups
}

// hints are the keys worth knowing just now, the most useful first.
func (m *Model) hints() []panel.Hint {
	if m.Following() {
		return m.followerHints()
	}
	s := m.scene
	var hints []panel.Hint
	add := func(wanted bool, key, does string) {
		if wanted {
			hints = append(hints, panel.Hint{Key: key, Does: does})
		}
	}
	past, status := m.lookingBack(), s.Frame.Status
	add(m.options.Follow != nil, "F", "follow")
	add(past, "← →", "move")
	add(past, "m s n [ ]", "fork here")
	add(past, "esc", "present")
	add(m.captionToCome() && status != worker.Waiting, "enter", "next caption")
	add(status == worker.Paused || status == worker.Waiting, "space", "go on")
	add(m.deck.LeftOut() > 0, "c", text.Plural(m.deck.LeftOut(), "more chart"))
	add(m.deck.Full, "f", "all charts")
	if s.Ready() {
		_, changed := s.Changed()
		add(!past, "m", "method")
		add(!past, "s", "schedule")
		add(!past, "n", "noise")
		add(s.Frame.CanUndo, "u", "undo")
		add(changed && s.Frame.GhostFrom > 0, "U", "race from 0")
		add(status == worker.Finished, "r", "replay")
		add(len(s.Frame.Lanes) > 1, "tab", "lane")
		add(status == worker.Running || status == worker.Seeking, "space", "pause")
		add(!past, "[ ]", "step")
		add(s.Frame.Unsaved, "w", "save")
		add(status == worker.Paused, ".", "one update")
		add(status == worker.Finished && !past, "←", "rewind")
	}
	add(true, "p", "presets")
	add(s.Ready(), "e", "edit")
	add(s.Ready(), "t", "theory")
	add(true, ":", "find")
	add(true, "?", "help")
	add(true, "q", "quit")
	return hints
}
