package tui

import (
	"context"
	"slices"

	tea "charm.land/bubbletea/v2"

	"driftscope/presets"
	"driftscope/tui/internal/panel"
	"driftscope/tui/worker"
)

// A file is the explorer's tie to the file that its scenario came from.
type file struct {
	watched *presets.Scenario
	stop    context.CancelFunc // nil unless a watch is under way
	// fault is what is wrong with the file as it now is. It stays on screen until that is mended.
	fault     panel.Notice
	reloading worker.Ticket
}

// opened is the answer to the user's request for a file.
type opened struct {
	scenario *presets.Scenario
	err      error
}

// reread is a file that has changed on disk.
type reread struct {
	was *presets.Scenario
	opened
}

func (m *Model) openFile(path string) tea.Cmd {
	if path == "" {
		return m.find(typing("open ")...)
	}
	m.closePanel()
	m.notify("Opening " + path + "…") // choosing a race's steps takes a while
	return func() tea.Msg {
		s, err := m.options.Open(m.ctx, path)
		return opened{s, err}
	}
}

func typing(words string) (keys []tea.KeyPressMsg) {
	for _, r := range words {
		keys = append(keys, tea.KeyPressMsg{Code: r, Text: string(r)})
	}
	return keys
}

func (m *Model) playOpened(o opened) {
	if o.err != nil {
		m.captions.Notify(panel.Notice{Text: o.err.Error(), Bad: true})
		return
	}
	m.notify("")
	m.play(o.scenario)
}

// followFile watches the file of the scenario on screen.
func (m *Model) followFile() tea.Cmd {
	f, loaded := &m.file, m.scene.Frame.Loaded
	if loaded != f.watched {
		if f.stop != nil {
			f.stop()
		}
		if m.captions.Notice() == f.fault {
			m.captions.Notify(panel.Notice{})
		}
		*f = file{watched: loaded, reloading: f.reloading}
	}
	if loaded == nil || f.stop != nil || m.options.Watch == nil {
		return nil
	}
	ctx, stop := context.WithCancel(m.ctx)
	f.stop = stop
	return func() tea.Msg {
		s, err := m.options.Watch(ctx, loaded)
		if s == nil && err == nil {
			return nil
		}
		return reread{loaded, opened{s, err}}
	}
}

func (m *Model) reload(r reread) {
	f := &m.file
	if r.was.Source() != m.scene.Frame.Loaded.Source() {
		return
	}
	if f.stop != nil {
		f.stop()
	}
	f.stop, f.fault = nil, panel.Notice{}
	if r.err != nil {
		m.blameFile(r.err.Error())
		return
	}
	sameFile := func(s *presets.Scenario) bool { return s.Source() == r.was.Source() }
	if i := slices.IndexFunc(m.options.Scenarios, sameFile); i >= 0 {
		m.options.Scenarios[i] = r.scenario
	}
	f.reloading = m.worker.Reload(r.scenario)
	if before, after := r.was.View(), r.scenario.View(); !after.Since(before).IsZero() || !before.Since(after).IsZero() {
		m.playlist.viewing = f.reloading
	}
}

// followReload keeps in sight the reason that a file which was read could not be built.
func (m *Model) followReload() {
	if frame := m.scene.Frame; m.file.reloading != 0 && frame.Refused(m.file.reloading) {
		m.file.reloading = 0
		m.blameFile(frame.Notice.Text)
	}
}

func (m *Model) blameFile(words string) {
	m.file.fault = panel.Notice{Text: "Not reloaded: " + words, Bad: true}
	m.captions.Notify(m.file.fault)
}
