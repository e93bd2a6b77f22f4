package tui

import (
	"cmp"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/tui/internal/captions"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

const (
	shotInterval = 100 * time.Millisecond
	lastShot     = 3 * time.Second
)

// Film plays the first scenario with no terminal and no clock, in place of a [tea.Program]. It
// gives show each screen with the time for which it stays, until that returns false. Where the
// scenario waits for a key, the screen stays for as long as its caption takes to read.
func (m *Model) Film(width, height int, light bool, show func(screen string, lasts time.Duration) bool) error {
	if err := m.Err(); err != nil {
		return err
	}
	m.width, m.height = width, height
	m.setMode(func(mode *theme.Mode) { mode.Light = light })
	m.worker.Pause(true)
	m.play(m.options.Scenarios[0])
	for ticket, due := m.playlist.loading, 0.0; ; ticket = m.worker.SeekTo(int(due)) {
		f, err := m.awaitRest(ticket)
		if err != nil {
			return err
		}
		m.finish(m.show(f))
		m.arrange()
		if sample := m.followLandscape(); sample != nil {
			m.landscape.Patient = true
			m.finish(sample)
		}
		caption, _ := m.captions.Caption()
		lasts := shotInterval
		switch f.Status {
		case worker.Waiting:
			lasts, due = captions.ReadingTime(caption).Round(shotInterval), float64(f.K)
		case worker.Finished:
			lasts = max(lastShot, captions.ReadingTime(caption).Round(shotInterval))
		default:
		}
		if !show(m.draw(), lasts) || f.Status == worker.Finished {
			return nil
		}
		due += f.Pace * shotInterval.Seconds()
	}
}

// awaitRest gives the frame in which the worker has carried a command out, as if the run were under way.
func (m *Model) awaitRest(ticket worker.Ticket) (*worker.Frame, error) {
	for f := m.received; f == nil || f.Applied < ticket || f.Status == worker.Building || f.Status == worker.Seeking; f = m.received {
		var ok bool
		if m.received, ok = m.worker.Next(m.ctx, f); !ok {
			return nil, cmp.Or(m.ctx.Err(), m.worker.Err(), errors.New("the worker was closed"))
		}
	}
	f := *m.received
	switch f.Status {
	case worker.Failed:
		return nil, errors.New(cmp.Or(f.Failure, f.Notice.Text))
	case worker.Paused:
		f.Status, f.Rate = worker.Running, 0
	default:
	}
	return &f, nil
}

// finish runs a command, and all that follow from it, to their end. They run side by side, as in a
// program, since one may wait for another.
func (m *Model) finish(cmd tea.Cmd) {
	answers, pending := make(chan tea.Msg), 0
	start := func(cmds ...tea.Cmd) {
		for _, cmd := range cmds {
			if cmd != nil {
				pending++
				go func() { answers <- cmd() }()
			}
		}
	}
	for start(cmd); pending > 0; pending-- {
		switch msg := (<-answers).(type) {
		case nil:
		case tea.BatchMsg:
			start(msg...)
		default:
			start(m.route(msg))
		}
	}
}
