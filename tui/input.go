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
	if m.panel != before && m.panel != nil {
		m.opener = b
	}
	return cmd
}

// mostTypedAhead is how many keys wait for the first run.
const mostTypedAhead = 256

// catchUp presses the keys that came before there was a run, or a failure, to answer them.
func (m *Model) catchUp() tea.Cmd {
	keys := m.typedAhead
	if m.starting() {
		return nil
	}
	m.typedAhead = nil
	cmds := make([]tea.Cmd, len(keys))
	for i, key := range keys {
		cmds[i] = m.press(key)
	}
	return tea.Batch(cmds...)
}

func (m *Model) starting() bool {
	return !m.scene.Ready() && m.scene.Frame.Status != worker.Failed && !m.Following()
}

func (m *Model) press(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	if name == "ctrl+c" || (name == "q" && m.tooSmall()) {
		return tea.Quit
	}
	if name == "ctrl+z" && m.options.Suspend {
		return tea.Suspend
	}
	m.playlist.waiting = false
	m.captions.Notify(panel.Notice{})
	g, b, i := m.lookup(name)
	if m.panel == nil && m.starting() && (!g.anyTime || m.typedAhead != nil) && name != "q" {
		m.typedAhead = append(m.typedAhead[:min(len(m.typedAhead), mostTypedAhead-1)], key)
		return nil
	}
	if m.panel != nil {
		switch {
		case m.panel.Takes(key):
			return m.tell(key)
		case m.placed(panel.Side):
			m.closePanel()
		case name == "esc" && !m.watching(), name == "q" && !m.watching(), b != nil && b == m.opener:
			m.closePanel()
			return nil
		}
	}

	return m.perform(g, b, i)
}

// perform answers the i-th key of a binding, or a key that has none.
func (m *Model) perform(g group, b *binding, i int) tea.Cmd {
	// Keys that only look around leave a scenario's pause as it is.
	goOn := m.scene.Frame.Status == worker.Waiting && (b == nil || g.steers || b.names == "pause")
	var cmds []tea.Cmd
	if b != nil && (g.anyTime || m.scene.Ready()) {
		cmds = append(cmds, m.act(b, i))
	}
	if goOn && !m.Following() {
		m.worker.Pause(false)
	}
	return tea.Batch(append(cmds, m.tell(panel.Changed{}))...)
}

// watching reports whether the panel, if any, leaves the run in sight.
func (m *Model) watching() bool {
	return m.panel == nil || m.placed(panel.Charts) || m.placed(panel.Side)
}

// placed reports whether there is a panel in this place.
func (m *Model) placed(place panel.Place) bool { return m.panel != nil && m.panel.Place() == place }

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
			m.scene.Selected, m.browsing = lane, true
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
	add(past, "m s n b g [ ]", "fork here")
	add(past, "esc", "present")
	add(m.captionToCome() && status != worker.Waiting, "enter", "next caption")
	add(m.deck.LeftOut() > 0, "c", text.Plural(m.deck.LeftOut(), "more chart"))
	add(m.deck.Full, "f", "all charts")
	add(status == worker.Running || status == worker.Seeking, "space", "pause")
	add(status == worker.Paused || status == worker.Waiting, "space", "go on")
	add(status == worker.Paused, ".", "one update")
	add(status == worker.Finished, "r", "restart")
	add(status == worker.Finished && !past, "←", "rewind")
	if s.Ready() {
		add(len(s.Frame.Lanes) > 1, "tab", "lane")
		add(!past, "m", "method")
		add(!past, "n", "noise")
		add(!past, "[ ]", "step")
		add(s.Frame.CanUndo, "u", "undo")
	}
	add(true, "p", "presets")
	add(s.Ready(), "e", "edit")
	add(s.Ready(), "t", "theory")
	add(true, ":", "find")
	add(true, "?", "help")
	add(true, "q", "quit")
	return hints
}
