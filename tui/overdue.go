package tui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/tui/worker"
)

// promptly is how long a command may take before the header shows that it was heard. A change to a
// large model copies its state, and may wait for a gradient.
const promptly = 40 * time.Millisecond

// mostDots bounds the header's dots, of which there is one for each such command.
const mostDots = 8

// overdue says that a command has had that long.
type overdue worker.Ticket

// expect looks again at the latest command, if there has been one since this.
func (m *Model) expect(since worker.Ticket) tea.Cmd {
	latest := m.worker.Sent()
	if latest == since {
		return nil
	}
	return tea.Tick(promptly, func(time.Time) tea.Msg { return overdue(latest) })
}

// unapplied lists the overdue commands whose effect is yet to be shown.
func (m *Model) unapplied() []worker.Ticket {
	return slices.DeleteFunc(slices.Clone(m.overdue), func(t worker.Ticket) bool { return m.received != nil && m.received.Applied >= t })
}
