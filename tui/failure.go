package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/help"
	"driftscope/tui/internal/panel"
)

// A failureView shows why the problem stopped the run, with its traceback.
type failureView struct{ help.Pager }

// followFailure opens the view when a failure comes, unless the user is busy with another, and
// closes it when the failure goes.
func (m *Model) followFailure(before string) tea.Cmd {
	_, showing := m.panel.(*failureView)
	switch failure := m.scene.Frame.Failure; {
	case failure == "" && showing:
		m.closePanel()
	case failure != "" && failure != before && m.watching():
		return m.open(&failureView{help.Pager{
			Content: m.failureLines,
			Extra:   []panel.Hint{{Key: "r", Does: "reload and replay"}, {Key: "space", Does: "try again"}, {Key: "w", Does: "save"}},
		}})
	}
	return nil
}

func (m *Model) failureLines(width int) []string {
	s := m.scene
	headline, details, _ := strings.Cut(s.Frame.Failure, "\n")
	lines := append(panel.Paragraph(s.Theme.Bad, s.Say(headline), width), "")
	for line := range strings.Lines(details) {
		lines = append(lines, text.Wrap(s.Say(line), width)...)
	}
	return lines
}
