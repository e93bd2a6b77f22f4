package tui

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/tui/internal/landscape"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// A follower is an explorer's place in a lecture.
type follower struct {
	attached atomic.Bool
	slide    *slide // the latest that has come as a message
	awaiting bool   // a command waits for the next
	style    string // the presenter's, as last taken up
	// forking is the ticket of a fork. The slide stays on screen until the fork has caught up with it.
	forking worker.Ticket

	mu      sync.Mutex
	counted attendance // its part in the head count
}

// Following reports whether the explorer shows the presenter's run, in place of one of its own.
// Any goroutine may ask.
func (m *Model) Following() bool { return m.follower.attached.Load() }

// attend joins the lecture, until the explorer's context ends.
func (m *Model) attend() tea.Cmd {
	context.AfterFunc(m.ctx, m.recount)
	return m.rejoin()
}

func (m *Model) recount() {
	f := &m.follower
	f.mu.Lock()
	defer f.mu.Unlock()
	var now attendance
	switch {
	case m.ctx.Err() != nil:
	case m.Following():
		now.following = 1
	default:
		now.detached = 1
	}
	m.options.Follow.count(attendance{now.following - f.counted.following, now.detached - f.counted.detached})
	f.counted = now
}

func (m *Model) setFollowing(attached bool) {
	m.closePanels()
	if m.tuner.Stop(); m.landscape != nil {
		m.landscape.Close()
		m.landscape = nil
	}
	m.follower.attached.Store(attached)
	m.recount()
}

func (m *Model) toggleFollowing() tea.Cmd {
	switch {
	case m.options.Follow == nil:
		m.notify("There is no presenter to follow.")
	case !m.Following():
		m.worker.Pause(true) // and kept, so that u returns to it from the next fork
		return m.rejoin()
	default:
		m.detach()
	}
	return nil
}

func (m *Model) rejoin() tea.Cmd {
	m.follower.forking, m.playlist.loading, m.playlist.waiting, m.queue = 0, 0, false, queue{}
	m.setFollowing(true)
	return m.nextSlide()
}

// mayAct detaches a follower for an action that needs a run of their own, and reports whether it
// can go ahead.
func (m *Model) mayAct(b *binding) bool {
	private := slices.ContainsFunc(m.keys, func(g group) bool {
		return g.anyTime && slices.ContainsFunc(g.bindings, func(other binding) bool { return other.names == b.names })
	})
	return !m.Following() || private || b.names != "close" && m.detach()
}

// detach goes on from the presenter's run with a fork of it, if it can be forked.
func (m *Model) detach() bool {
	f := m.scene.Frame
	if !m.scene.Ready() {
		return false
	}
	if !f.Forkable {
		m.notify("This run can be followed, but not copied: it uses the host's files, or is too large. Press p for a run of your own.")
		return false
	}
	m.setFollowing(false)
	if m.follower.forking = m.worker.Fork(f); f.Status == worker.Running {
		m.worker.Pause(false)
	}
	m.playlist.opening = m.lasting()
	m.notify("This is your own copy now. Press F to follow the presenter again.")
	return true
}

// walkOut leaves the lecture with nothing, for a scenario of the user's own choice.
func (m *Model) walkOut() {
	m.setFollowing(false)
	*m.scene = scene.Scene{Theme: m.scene.Theme, Frame: new(worker.Frame), Cursor: now}
}

// withholds reports whether a frame of the explorer's own worker is to stay off the screen.
func (m *Model) withholds(f *worker.Frame) (bool, tea.Cmd) {
	forking := m.follower.forking
	switch {
	case m.Following():
		m.noticeSeen = f.Notice.Seq
	case forking == 0:
		return false, nil
	case f.Applied < forking || f.Status == worker.Building || f.Status == worker.Seeking:
	case f.Scenario == nil || f.Refused(forking):
		m.captions.Notify(panel.Notice{Text: "This run cannot be copied. " + f.Notice.Text, Bad: true})
		return true, m.rejoin()
	default:
		m.follower.forking = 0
		return false, nil
	}
	return true, nil
}

func (m *Model) nextSlide() tea.Cmd {
	f := &m.follower
	if f.awaiting || !m.Following() {
		return nil
	}
	f.awaiting = true
	seen := f.slide
	return func() tea.Msg {
		if s, ok := m.options.Follow.slides.Next(m.ctx, seen); ok {
			return s
		}
		return nil
	}
}

func (m *Model) receive(s *slide) tea.Cmd {
	f := &m.follower
	if f.slide, f.awaiting = s, false; s.view.Style != f.style && m.Following() {
		f.style = s.view.Style
		m.setMode(func(mode *theme.Mode) { mode.Style = f.style })
	}
	return m.nextSlide()
}

// adopt makes the presenter's scene and view the explorer's own.
func (m *Model) adopt(s *slide) {
	if s == nil {
		return
	}
	th := m.scene.Theme
	*m.scene = s.scene
	m.scene.Theme = th
	m.deck.Apply(s.view)
	m.playlist.run, m.playlist.viewed, m.playlist.detour = s.scene.Frame.Run, s.scene.Frame.K, true
}

// followerScreen draws the latest slide, unless a follower with the same terminal has done so.
func (m *Model) followerScreen() string {
	l, key := m.options.Follow, display{m.width, m.height, m.scene.Theme.Mode, m.captions.Notice()}
	s := l.slides.Load()
	if s == nil {
		return m.draw()
	}
	if drawn, ok := s.screens.Load(key); ok && m.panel == nil {
		return drawn.(func() string)()
	}
	l.turns <- struct{}{}
	defer func() { <-l.turns }()
	s = l.slides.Load() // there may be a later one by now
	draw := func() string {
		began := time.Now()
		defer func() { s.spent.Add(int64(time.Since(began))) }()
		return m.drawSlide(s)
	}
	if m.panel != nil { // the follower's own
		return draw()
	}
	drawn, _ := s.screens.LoadOrStore(key, sync.OnceValue(draw))
	return drawn.(func() string)()
}

func (m *Model) drawSlide(s *slide) string {
	m.adopt(s)
	if m.panel == nil && s.panel.Panel != nil {
		borrowed := s.panel
		borrowed.theme, m.panel = m.scene.Theme, &borrowed
		defer func() { m.panel, m.layout.panel = nil, box{} }()
	}
	m.arrange()
	if width, height, shown := m.deck.LandscapeSize(); shown && m.scene.Ready() {
		if m.landscape == nil {
			m.landscape = landscape.New(m.ctx, m.scene, m.worker)
		}
		m.landscape.Borrow(s.landscape, width, height)
		m.deck.Landscape = m.landscape.View
	}
	return m.draw()
}

// followerHints replace the footer's while the explorer follows.
func (m *Model) followerHints() []panel.Hint {
	hints := []panel.Hint{{Key: "F", Does: "your own copy of this run"}, {Key: "p", Does: "presets"}, {Key: "o", Does: "colour"}, {Key: "?", Does: "help"}, {Key: "q", Does: "quit"}}
	if !m.scene.Frame.Forkable {
		return hints[1:]
	}
	return hints
}

// role heads the screen: the program's name, or where a visitor stands in a lecture.
func (m *Model) role() string {
	switch th := m.scene.Theme; {
	case m.Following():
		return th.Good.Render("following")
	case m.options.Follow != nil:
		return th.Warn.Render("on your own")
	default:
		return th.Accent.Render("driftscope")
	}
}
