package tui

import (
	"strings"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/panel"
)

// projecting reports whether the screen is given to the charts and the caption. A view that
// covers them has the usual layout.
func (m *Model) projecting() bool {
	return m.deck.Projector && m.scene.Ready() && (m.panel == nil || m.placed(panel.Captions) || m.placed(panel.Side))
}

func (m *Model) toggleProjector() {
	if m.deck.Projector = !m.deck.Projector; m.deck.Projector {
		m.notify("For a projector. Every key still works, and P goes back.")
	}
}

// legend stands in for the lane table: the visible lanes, on as many lines as they need.
func (m *Model) legend(width int) []string {
	const gap = 4
	s, th := m.scene, m.scene.Theme
	lines := []string{""}
	for _, lane := range s.Rows() {
		if s.Hidden[lane] {
			continue
		}
		ink := th.Lane(lane)
		if lane == s.Selected {
			ink += th.Title
		}
		entry, last := th.Lane(lane).Render(string(th.Head(lane)))+" "+th.Swatch(lane)+" "+ink.Render(s.Label(lane)), &lines[len(lines)-1]
		if *last != "" && text.Width(*last+entry) > width {
			lines = append(lines, entry+text.Spaces(gap))
		} else {
			*last += entry + text.Spaces(gap)
		}
	}
	for i, line := range lines {
		lines[i] = text.Center(strings.TrimRight(line, " "), width)
	}
	return lines
}
