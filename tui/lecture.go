package tui

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui/internal/landscape"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// A Lecture passes what one explorer shows ([Options.Present]) to any number of others
// ([Options.Follow]). They share its run, and those with like terminals share the drawing too. It
// keeps only the latest slide, so a slow follower misses some and holds up nobody.
type Lecture struct {
	// Invitation tells the room how to join. Set it before the presenter starts.
	Invitation string

	slides     worker.Feed[slide]
	attendance worker.Feed[attendance]
	turns      chan struct{} // at drawing: one for each core
	presenter  sync.Mutex    // held while the presenter's model is in use

	mu      sync.Mutex
	present attendance
	held    *slide // waits for its time
	shownAt time.Time
	timer   *time.Timer
}

// NewLecture returns a lecture that has yet to begin.
func NewLecture() *Lecture {
	return &Lecture{turns: make(chan struct{}, min(runtime.NumCPU(), runtime.GOMAXPROCS(0)))}
}

type attendance struct{ following, detached int }

// A slide is what the presenter sees at one moment, apart from any terminal.
type slide struct {
	scene     scene.Scene
	view      presets.View
	landscape landscape.Sample
	panel     borrowedPanel // its Panel is nil if none is open

	screens sync.Map     // from a display to its func() string
	spent   atomic.Int64 // nanoseconds of drawing
}

// A display is all that makes one follower's screen differ from another's.
type display struct {
	width, height int
	mode          theme.Mode
	notice        panel.Notice
}

func (l *Lecture) count(change attendance) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.present.following += change.following
	l.present.detached += change.detached
	l.attendance.Store(new(l.present))
}

// show hands a slide out. One that only carries a run forward waits until the class has had time
// to draw the last, which leaves the cores free for the presenter's next change.
func (l *Lecture) show(s *slide, urgent bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.timer != nil {
		l.timer.Stop()
	}
	const perFollower = time.Millisecond // to send a screen
	rest := time.Duration(l.present.following) * perFollower
	if last := l.slides.Load(); last != nil {
		rest += 2 * time.Duration(last.spent.Load())
	}
	if wait := min(rest, time.Second) - time.Since(l.shownAt); wait > 0 && !urgent {
		l.held, l.timer = s, time.AfterFunc(wait, l.showHeld)
		return
	}
	l.held, l.shownAt = nil, time.Now()
	l.slides.Store(s)
}

func (l *Lecture) showHeld() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held != nil {
		l.slides.Store(l.held)
		l.held, l.shownAt = nil, time.Now()
	}
}

// present is Update for the presenter.
func (m *Model) present(msg tea.Msg) tea.Cmd {
	l := m.options.Present
	if counted, ok := msg.(*attendance); ok {
		m.attendance = counted
		return m.nextAttendance()
	}
	l.presenter.Lock()
	defer l.presenter.Unlock()
	was := m.scene.Frame
	cmd := m.update(msg)
	s := &slide{scene: *m.scene, view: m.viewState()}
	if m.landscape != nil {
		s.landscape = m.landscape.Sample()
	}
	// What is being typed at a prompt is not for the class, nor is a traceback of the host's code.
	if _, failed := m.panel.(*failureView); m.panel != nil && !m.placed(panel.Captions) && !failed {
		s.panel = borrowedPanel{Panel: m.panel, presenter: m, place: m.panel.Place()}
	}
	f, urgent := m.scene.Frame, false
	switch msg.(type) {
	case tea.KeyPressMsg, tea.MouseMsg, closing:
		urgent = true
	case *worker.Frame:
		urgent = f.Applied != was.Applied || f.Status != was.Status || len(f.Marks) != len(was.Marks)
	}
	l.show(s, urgent)
	return cmd
}

func (m *Model) nextAttendance() tea.Cmd {
	if m.options.Present == nil {
		return nil
	}
	seen := m.attendance
	return func() tea.Msg {
		if counted, ok := m.options.Present.attendance.Next(m.ctx, seen); ok {
			return counted
		}
		return nil
	}
}

// joinLine is the presenter's extra line of the header, and nobody else's.
func (m *Model) joinLine(width int) []string {
	if m.options.Present == nil {
		return nil
	}
	var present attendance
	if m.attendance != nil {
		present = *m.attendance
	}
	th, count := m.scene.Theme, text.Int(present.following)+" following"
	if present.detached > 0 {
		count += ", " + text.Int(present.detached) + " on their own"
	}
	return []string{text.Between(th.Muted.Render("Join with ")+th.Title.Render(m.scene.Say(m.options.Present.Invitation)), " "+th.Accent.Render(count), width)}
}

// A borrowedPanel is the presenter's own, drawn in a follower's room and colours. Whatever it
// computes is thus computed once.
type borrowedPanel struct {
	panel.Panel
	presenter     *Model
	place         panel.Place
	theme         *theme.Theme
	width, height int
}

func (b *borrowedPanel) Place() panel.Place        { return b.place }
func (b *borrowedPanel) SetSize(width, height int) { b.width, b.height = width, height }

func (b *borrowedPanel) View() []string {
	p := b.presenter
	p.options.Present.presenter.Lock()
	defer p.options.Present.presenter.Unlock()
	if p.panel != b.Panel {
		return nil // the next slide is on its way
	}
	defer func(own *theme.Theme) {
		p.scene.Theme = own
		p.panel.SetSize(p.layout.panel.width, p.layout.panel.height)
	}(p.scene.Theme)
	p.scene.Theme = b.theme
	p.panel.SetSize(b.width, b.height)
	return p.panel.View()
}
