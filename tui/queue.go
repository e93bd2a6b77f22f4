package tui

import (
	tea "charm.land/bubbletea/v2"

	"driftscope/tui/worker"
)

// A queue holds what is typed before the screen is ready for it: before the first run, or while a
// list waits for the worker. So a fast typist gets what a slow one does.
type queue struct {
	typed   []tea.Msg // keys and pastes
	awaited worker.Ticket
	then    func() tea.Cmd // is due once that command has been carried out; nil if nothing is
}

const mostTypedAhead = 256

func (q *queue) add(msg tea.Msg) {
	q.typed = append(q.typed[:min(len(q.typed), mostTypedAhead-1)], msg)
}

// after holds the keys until the frame shows a command's effect, and then does something.
func (m *Model) after(ticket worker.Ticket, then func() tea.Cmd) tea.Cmd {
	if m.scene.Frame.Applied >= ticket && m.follower.forking == 0 {
		return then()
	}
	m.queue.awaited, m.queue.then = ticket, then
	return nil
}

// whenCurrent is after for every command sent so far, unless that would mean waiting for a build.
func (m *Model) whenCurrent(then func() tea.Cmd) tea.Cmd {
	if m.Following() || m.scene.Frame.Status == worker.Building {
		return then()
	}
	return m.after(m.worker.Sent(), then)
}

func (m *Model) starting() bool {
	return !m.scene.Ready() && m.scene.Frame.Status != worker.Failed && !m.Following()
}

// catchUp does what was waiting for a frame, if this is the one.
func (m *Model) catchUp() tea.Cmd {
	q := m.queue
	if q.then == nil && m.starting() || m.scene.Frame.Applied < q.awaited || q.then == nil && q.typed == nil {
		return nil
	}
	m.queue = queue{}
	if m.scene.Ready() {
		defer m.recordView(m.lasting())
	}
	var cmds []tea.Cmd
	if q.then != nil {
		cmds = append(cmds, q.then())
	}
	for _, msg := range q.typed {
		cmds = append(cmds, m.route(msg))
	}
	return tea.Batch(cmds...)
}
