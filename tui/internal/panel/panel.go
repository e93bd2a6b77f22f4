// Package panel is how the explorer hosts its other views, one at a time.
package panel

import (
	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
)

// A Panel is a view that stands between the explorer's header and its footer.
type Panel interface {
	// Place says how much of the screen the panel covers.
	Place() Place
	// SetSize gives the panel's room, before the first View and whenever it changes.
	SetSize(width, height int)
	// Takes reports whether the panel wants a key. Any other key does what it
	// always does; esc, q and the key that opened the panel then close it.
	Takes(key tea.KeyPressMsg) bool
	// Update receives the keys that the panel takes, the mouse in the panel's
	// own coordinates, [Changed], and every message that the explorer does not know.
	Update(msg tea.Msg) tea.Cmd
	// View returns the panel's lines. The explorer cuts and pads them to size.
	View() []string
	// Hints lists the panel's keys for the footer, the most useful first.
	// The last one, which should say how to leave, is always shown.
	Hints() []Hint
}

// Place is the part of the screen that a panel covers.
type Place int

// The places for a panel.
const (
	Body     Place = iota // the charts, the lane table and the captions
	Charts                // the charts alone
	Stage                 // the charts, and the lane table too unless the window is tall
	Captions              // the few lines under the lane table
	Side                  // a column beside the charts; any key that the panel does not take closes it
	Half                  // a wide Side where the window has room, and otherwise Body
)

// A Hint names a key and what it does, in a word or two.
type Hint struct{ Key, Does string }

// Changed tells a panel that there is a new frame, size, theme, selected lane or
// cursor. It is also the first message that a panel gets, after SetSize.
type Changed struct{}

// CloseMsg asks the explorer to close the panel. A panel that has work in the
// background also has a method Close(), which the explorer calls however the
// panel goes away.
type CloseMsg struct{}

// Close is the command that closes the panel, alone or in a [tea.Batch]. To
// close on esc, do not take that key: the next key then finds the panel gone.
func Close() tea.Msg { return CloseMsg{} }

// A Notice is a line for the explorer to show briefly under the lanes.
type Notice struct {
	Text string
	Bad  bool // it reports a failure
}

// Paragraph wraps plain words to a width, in one ink.
func Paragraph(ink text.Ink, words string, width int) []string {
	lines := text.Wrap(words, width)
	for i, line := range lines {
		lines[i] = ink.Render(line)
	}
	return lines
}

// Clip keeps the first lines, and shows that there were more.
func Clip(lines []string, width, height int) []string {
	if len(lines) <= height {
		return lines
	}
	lines = lines[:max(height, 0)]
	if height > 0 {
		lines[height-1] = text.Truncate(lines[height-1]+" …", width)
	}
	return lines
}
