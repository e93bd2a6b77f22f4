package tui

import (
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
)

// quit asks first if that would end a lecture, or lose a rule that no scenario has yet.
func (m *Model) quit() tea.Cmd {
	switch present := m.attendance; {
	case present != nil && present.following+present.detached > 0:
		return m.open(&farewell{m, "Quit, and end the lecture for " + text.Plural(present.following+present.detached, "follower") + "?"})
	case m.rule != nil && m.rule.Unfinished():
		return m.open(&farewell{m, "Quit, and lose the rule that you began to write? W opens it again."})
	}
	return tea.Quit
}

// A farewell asks whether to quit.
type farewell struct {
	model    *Model
	question string
}

func (*farewell) Place() panel.Place         { return panel.Captions }
func (*farewell) SetSize(_, _ int)           {}
func (*farewell) Takes(tea.KeyPressMsg) bool { return true }

func (f *farewell) Update(msg tea.Msg) tea.Cmd {
	key, pressed := msg.(tea.KeyPressMsg)
	switch {
	case key.Text == "y" || key.Text == "q":
		return tea.Quit
	case pressed:
		f.model.closePanel()
	}
	return nil
}

func (f *farewell) View() []string { return []string{f.model.scene.Theme.Warn.Render(f.question)} }

func (*farewell) Hints() []panel.Hint {
	return []panel.Hint{{Key: "y", Does: "quit"}, {Key: "n", Does: "go on"}}
}
