package tui

import (
	tea "charm.land/bubbletea/v2"

	"driftscope/tui/internal/panel"
)

// open shows a panel in place of any other.
func (m *Model) open(p panel.Panel) tea.Cmd {
	m.closePanel()
	m.panel = p
	m.arrange()
	return m.tell(panel.Changed{})
}

func (m *Model) closePanel() {
	if p, ok := m.panel.(interface{ Close() }); ok {
		p.Close()
	}
	m.panel, m.opener, m.layout.panel = nil, nil, box{}
}

// tell passes a message to the panel, if one is open.
func (m *Model) tell(msg tea.Msg) tea.Cmd {
	if m.panel == nil {
		return nil
	}
	return signed(m.panel, m.panel.Update(msg))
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
