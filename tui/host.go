package tui

import (
	tea "charm.land/bubbletea/v2"

	"driftscope/tui/internal/panel"
)

// open shows a panel in place of any other.
func (m *Model) open(p panel.Panel) tea.Cmd {
	m.closePanels()
	return m.openOver(p)
}

// openOver shows a panel for a while; any that is open stays behind it.
func (m *Model) openOver(p panel.Panel) tea.Cmd {
	if m.panel != nil {
		m.behind = m.panel
	}
	m.panel, m.layout.panel = p, box{}
	m.arrange()
	return m.tell(panel.Changed{})
}

// closePanel closes the panel in front.
func (m *Model) closePanel() {
	if p, ok := m.panel.(interface{ Close() }); ok {
		p.Close()
	}
	m.panel, m.behind, m.layout.panel = m.behind, nil, box{}
	if m.panel == nil {
		m.opener = nil
	}
}

func (m *Model) closePanels() {
	for m.panel != nil {
		m.closePanel()
	}
}

// tell passes a message to the panel, if one is open. The one behind it gets all but the user's input.
func (m *Model) tell(msg tea.Msg) tea.Cmd {
	front, behind := m.panel, m.behind
	if front == nil {
		return nil
	}
	switch msg.(type) {
	case tea.KeyPressMsg, tea.PasteMsg, tea.MouseMsg:
		behind = nil
	}
	cmd := signed(front, front.Update(msg))
	if behind != nil {
		cmd = tea.Batch(cmd, signed(behind, behind.Update(msg)))
	}
	return cmd
}

// closing is a panel's request to be closed.
type closing struct{ panel panel.Panel }

// signed makes a panel's request to be closed name the panel. Commands run
// apart from the keys, so another may have been opened by the time it arrives.
func signed(p panel.Panel, cmd tea.Cmd) tea.Cmd {
	if cmd == nil {
		return nil
	}
	return func() tea.Msg {
		switch msg := cmd().(type) {
		case panel.CloseMsg:
			return closing{p}
		case tea.BatchMsg:
			for i := range msg {
				msg[i] = signed(p, msg[i])
			}
			return msg
		default:
			return msg
		}
	}
}
