package tui

import (
	"fmt"
	"strings"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/tui/internal/help"
	"driftscope/tui/internal/lanes"
	"driftscope/tui/internal/panel"
	"driftscope/tui/worker"
)

// The smallest window that the explorer draws in.
const (
	leastWidth  = 48
	leastHeight = 16
)

const (
	margin      = 1  // at the left and the right
	leastCharts = 8  // the lines that the table leaves them
	leastStage  = 24 // the lines that a panel on the stage needs to leave the lane table in sight
	leastSide   = 34 // the cells of a panel beside the charts, unless the window is very narrow

	// The least window in which a panel of half the width leaves the charts in sight.
	halfWidth, halfHeight = 100, 30
	widestHalf            = 76
	// The least room in which a view stays in sight behind a list.
	leastViewWidth, leastViewHeight = leastWidth - 2*margin, leastHeight - 3
)

// A box is a band of the screen between its margins.
type box struct{ top, width, height int }

func (b box) holds(y int) bool { return y >= b.top && y < b.top+b.height }

type layout struct {
	header, body, charts, lanes, verdict, stage, captions box
	panel                                                 box // as the panel was last told
}

func (m *Model) tooSmall() bool { return m.width < leastWidth || m.height < leastHeight }

// place is where the open panel stands in this window.
func (m *Model) place() panel.Place {
	switch place := m.panel.Place(); {
	case place != panel.Half:
		return place
	case m.width >= halfWidth && m.height >= halfHeight:
		return panel.Side
	}
	return panel.Body
}

// border parts a panel from the charts beside it.
const border = " │ "

// arrange shares the window out. The charts get all that the rest do not need.
func (m *Model) arrange() {
	width, height := max(m.width, leastWidth)-2*margin, max(m.height, leastHeight)
	air, least := 0, 2 // blank lines between the parts, and lines of captions
	if height >= 30 {
		air, least = 1, 3
	}
	l := &m.layout
	l.header = box{0, width, 2}
	if m.options.Present != nil {
		l.header.height++
	}
	footer, table := 1, len(m.scene.Frame.Lanes)+1
	if m.projecting() {
		l.header.height, table = l.header.height-1, len(m.legend(width))
		if m.panel == nil && !m.Following() { // a visitor still needs to know the keys
			footer = 0
		}
	}
	l.body = box{l.header.height + air, width, height - l.header.height - air - footer}
	l.captions = box{0, width, min(max(m.captions.Height(width), least), max(height/4, least))}
	l.captions.top = height - footer - l.captions.height
	l.verdict = box{0, width, 0}
	if m.scene.Ready() && lanes.HasVerdict(m.scene) {
		l.verdict.height = 1
	}
	l.verdict.top = l.captions.top - air - l.verdict.height
	l.lanes = box{0, width, min(table, max(l.body.height-l.captions.height-l.verdict.height-leastCharts, 2))}
	if m.deck.Full && m.panel == nil {
		l.lanes.height = min(l.lanes.height, max(height/5, 2))
	}
	l.lanes.top = l.verdict.top - l.lanes.height
	l.charts = box{l.body.top, width, l.lanes.top - l.body.top}
	if height >= 40 {
		l.charts.height--
	}
	side := l.charts
	side.width = min(max(width*3/10, leastSide), width/2+8) - 2
	if m.panel != nil && m.panel.Place() == panel.Half {
		side.width = min(width/2, widestHalf)
	}
	if m.placed(panel.Side) {
		l.charts.width -= side.width + text.Width(border)
	}
	m.deck.SetSize(l.charts.width, l.charts.height)
	if l.stage = l.charts; l.charts.height < leastStage {
		l.stage.height = l.captions.top - air - l.stage.top
	}

	if m.panel == nil {
		return
	}
	if room := [...]box{panel.Body: l.body, panel.Charts: l.charts, panel.Stage: l.stage, panel.Captions: l.captions, panel.Side: side}[m.place()]; room != l.panel {
		l.panel = room
		m.panel.SetSize(room.width, room.height)
	}
}

// stageView is the view behind a list, if that has room, and otherwise the charts.
func (m *Model) stageView() []string {
	room := m.layout.charts
	if m.behind == nil || room.width < leastViewWidth || room.height < leastViewHeight {
		return m.deck.View()
	}
	m.behind.SetSize(room.width, room.height)
	return text.Block(m.behind.View(), room.width, room.height)
}

// covers reports whether the panel stands where a box begins.
func (m *Model) covers(b box) bool {
	return m.panel != nil && !m.placed(panel.Side) && m.layout.panel.holds(b.top)
}

// panelLeft is the number of cells between the margin and the panel.
func (m *Model) panelLeft() int { return m.layout.body.width - m.layout.panel.width }

// View implements [tea.Model].
func (m *Model) View() tea.View {
	if err := m.Err(); err != nil {
		return tea.NewView(err.Error() + "\n") // not on the alternate screen, so that it stays
	}
	if l := m.options.Present; l != nil {
		l.presenter.Lock()
		defer l.presenter.Unlock()
	}
	draw := m.draw
	if m.Following() {
		draw = m.followerScreen
	}
	view := tea.NewView(draw())
	view.AltScreen = true
	if _, copying := m.panel.(*copyView); !copying { // there the terminal needs the mouse, to select
		view.MouseMode = tea.MouseModeCellMotion
	}
	return view
}

func (m *Model) draw() string {
	lines := m.sizeWarning
	if !m.tooSmall() {
		lines = m.screen
	}
	return m.scene.Theme.Finish(strings.Join(lines(), "\n"))
}

func (m *Model) screen() []string {
	l, lines := &m.layout, make([]string, m.height)
	put := func(b box, content []string) {
		for i, line := range content[:min(len(content), b.height)] {
			lines[b.top+i] = text.Spaces(margin) + text.Truncate(line, b.width)
		}
	}
	header := m.header(l.body.width)
	if m.projecting() {
		header = header[1:]
	}
	put(l.header, append(m.joinLine(l.body.width), header...))
	if !l.body.holds(m.height - 1) {
		put(box{m.height - 1, m.width - margin, 1}, []string{m.footer(m.width - margin)})
	}
	if m.panel != nil && !m.placed(panel.Side) {
		put(l.panel, m.panel.View())
	}
	aside := ""
	if m.projecting() {
		put(l.lanes, m.legend(l.lanes.width))
	} else if m.scene.Ready() && !m.covers(l.lanes) {
		table := lanes.New(m.scene, l.lanes.width)
		put(l.lanes, table.View(l.lanes.height))
		aside = table.WhyLost()
	}
	if l.verdict.height > 0 && !m.covers(l.verdict) {
		put(l.verdict, []string{lanes.Verdict(m.scene, l.verdict.width)})
	}
	switch {
	case m.covers(l.charts):
	case m.scene.Ready():
		for i, line := range m.stageView() { // exact already, and too many to measure again
			lines[l.charts.top+i] = text.Spaces(margin) + line
		}
	default:
		put(l.charts, m.placeholder(l.charts))
	}
	if m.placed(panel.Side) {
		for i, line := range text.Block(m.panel.View(), l.panel.width, l.panel.height) {
			lines[l.panel.top+i] = text.Pad(lines[l.panel.top+i], margin+l.charts.width) + m.scene.Theme.Faint.Render(border) + line
		}
	}
	if !m.covers(l.captions) {
		put(l.captions, m.captions.View(l.captions.width, l.captions.height, aside, m.invitation(), m.watching()))
	}
	return lines
}

// placeholder stands for the charts until there is a run.
func (m *Model) placeholder(b box) []string {
	words := "Setting the problem up… " + m.scene.Frame.Building
	if m.scene.Frame.Status == worker.Failed {
		words = "This scenario cannot run. " + m.scene.Frame.Notice.Text
	}
	return centered(m.scene.Say(words), b.width, b.height)
}

func (m *Model) sizeWarning() []string {
	words := fmt.Sprintf("The window is too small: driftscope needs %d×%d, and has %d×%d. q quits.", leastWidth, leastHeight, m.width, m.height)
	return centered(words, m.width, m.height)
}

func centered(words string, width, height int) []string {
	wrapped := text.Wrap(words, width)
	lines := make([]string, max(height-len(wrapped), 0)/2)
	for _, line := range wrapped {
		lines = append(lines, text.Center(line, width))
	}
	return lines[:min(len(lines), max(height, 0))]
}

func (m *Model) footer(width int) string {
	b, _ := m.named("tune")
	status := m.tuner.Status(b.keys[0])
	return status + m.keyLine(width-text.Width(status))
}

func (m *Model) keyLine(width int) string {
	if _, borrowed := m.panel.(*borrowedPanel); borrowed {
		return help.Footer(m.scene.Theme, m.hints(), 3, width)
	}
	if m.placed(panel.Charts) {
		return help.Footer(m.scene.Theme, append(m.panel.Hints(), m.hints()...), 3, width)
	}
	if m.panel != nil {
		return help.Footer(m.scene.Theme, m.panel.Hints(), 1, width)
	}
	return help.Footer(m.scene.Theme, m.hints(), 3, width)
}
