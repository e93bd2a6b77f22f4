// Package tui is driftscope's explorer: a bubbletea model that draws a worker's
// frames and turns keys into the worker's commands.
//
// The model computes no numerics and opens no file. Whatever touches the host
// is handed to it in [Options], so a model that is handed none of it can be
// given to an SSH visitor.
package tui

import (
	"context"
	"errors"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/tui/internal/captions"
	"driftscope/tui/internal/charts"
	"driftscope/tui/internal/editor"
	"driftscope/tui/internal/landscape"
	"driftscope/tui/internal/panel"
	"driftscope/tui/internal/prompt"
	"driftscope/tui/internal/scene"
	"driftscope/tui/internal/stability"
	"driftscope/tui/internal/theme"
	"driftscope/tui/internal/tuner"
	"driftscope/tui/worker"
)

// Options are what an explorer plays, and what it may do.
type Options struct {
	// Worker runs the scenarios. The caller starts and closes it; the explorer quits if it ends.
	// If nil, the explorer starts one that ends with its context.
	Worker *worker.Worker
	// Scenarios, of which there must be one or more (see [Model.Err]), are played in turn.
	Scenarios []*presets.Scenario
	Loop      bool // start again after the last

	Mono  bool // start without colour
	ASCII bool // write nothing but ASCII
	// Style is that of the charts, "fine" or "lines". If empty, the scenario or the terminal decides.
	Style string
	// Suspend lets ctrl+z stop the whole process, as suits one that runs in its user's own shell.
	Suspend bool

	// Present makes this explorer the one that a lecture's followers see. Follow makes it one of
	// them, which plays Scenarios only if asked to. Set one at most.
	Present, Follow *Lecture

	// Save writes a scenario. Unless told to overwrite, it must refuse a file
	// that exists with [io/fs.ErrExist]. If nil, w shows the scenario instead.
	Save func(path string, s *presets.Scenario, overwrite bool) error
	// Open reads a scenario, a data file or a model. If nil, no file can be opened.
	Open func(ctx context.Context, path string) (*presets.Scenario, error)
	// Watch waits until the file that a scenario came from changes, and reads it again. It returns
	// neither a scenario nor an error if there is no such file, or once ctx ends. It may be nil.
	Watch func(ctx context.Context, s *presets.Scenario) (*presets.Scenario, error)
	// Export writes charts in the format of the path's extension, and refuses
	// as Save does. If nil, there is no exporting.
	Export func(path string, c Charts, overwrite bool) error
}

// Charts are what is on screen at the moment of an export: the lanes that are not hidden, and each chart.
type Charts = report.Curves

// Model is the explorer. It routes messages and lays its components out.
type Model struct {
	ctx     context.Context
	options Options
	worker  *worker.Worker
	keys    []group

	scene     *scene.Scene
	deck      *charts.Deck
	landscape *landscape.Map // or nil
	captions  *captions.Board
	stability *stability.Panel // it keeps its map while it is closed
	tuner     *tuner.Tuner
	playlist  playlist
	follower  follower
	file      file
	queue     queue
	overdue   []worker.Ticket // commands that have had time to be carried out
	panel     panel.Panel     // or nil
	behind    panel.Panel     // a view over which a list has opened, or nil
	opener    *binding        // the key that opened the panel
	rule      *editor.Rule    // the last one opened, which may hold a draft

	width, height int
	layout        layout
	received      *worker.Frame // the latest of its own worker
	attendance    *attendance
	companion     bool // the worker has been asked for it
	noticeSeen    int
	wantsCopy     bool
}

var _ tea.Model = (*Model)(nil)

// New returns an explorer, which stops waiting for frames when ctx ends.
func New(ctx context.Context, options Options) *Model {
	if options.Worker == nil {
		options.Worker = worker.Start(ctx, worker.Options{})
	}
	s := &scene.Scene{
		Theme:  theme.New(theme.Mode{Mono: options.Mono, ASCII: options.ASCII, Style: options.Style}),
		Frame:  new(worker.Frame),
		Cursor: worker.Now,
	}
	options.Scenarios = slices.Clone(options.Scenarios) // a file that changes replaces its entry
	m := &Model{
		ctx: ctx, options: options, worker: options.Worker, keys: keyTable(),
		scene: s, deck: charts.New(s), captions: captions.New(s),
	}
	m.stability = stability.New(ctx, s, m.worker, func(lane int) { s.Selected = lane })
	m.tuner = tuner.New(ctx, s, m.worker, m.captions.Notify)
	return m
}

// WantsCopy reports whether the user asked to save where there was no
// [Options.Save], and was told that the scenario would be printed on exit.
func (m *Model) WantsCopy() bool { return m.wantsCopy }

// Err says what is wrong with the explorer's options. If anything is, it quits as soon as it starts.
func (m *Model) Err() error {
	if len(m.options.Scenarios) == 0 || slices.Contains(m.options.Scenarios, nil) {
		return errors.New("tui: Options.Scenarios must hold one or more scenarios, and no nil")
	}
	return nil
}

// Init implements [tea.Model].
func (m *Model) Init() tea.Cmd {
	if m.Err() != nil {
		return tea.Quit
	}
	if m.options.Follow != nil {
		return tea.Batch(m.attend(), m.nextFrame(), tea.RequestBackgroundColor)
	}
	m.play(m.options.Scenarios[0])
	return tea.Batch(m.nextFrame(), m.nextAttendance(), tea.RequestBackgroundColor)
}

func (m *Model) nextFrame() tea.Cmd {
	seen := m.received
	return func() tea.Msg {
		if frame, ok := m.worker.Next(m.ctx, seen); ok {
			return frame
		}
		return tea.Quit()
	}
}

// Update implements [tea.Model].
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if m.options.Present != nil {
		return m, m.present(msg)
	}
	return m, m.update(msg)
}

func (m *Model) update(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case *slide:
		return m.receive(msg)
	case *worker.Frame: // the views of its events are not the user's choice
	default:
		if m.Following() {
			m.adopt(m.options.Follow.slides.Load())
		} else if m.scene.Ready() {
			defer m.recordView(m.lasting())
		}
	}
	sent := m.worker.Sent()
	cmd := m.route(msg)
	if m.arrange(); m.Following() {
		return cmd
	}
	cmd = tea.Batch(cmd, m.expect(sent))
	m.followCompanion()
	return tea.Batch(cmd, m.tuner.Update(msg), m.followLandscape(), m.followFile(), m.awaitNextScenario())
}

func (m *Model) route(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case *worker.Frame:
		m.received = msg
		if withheld, cmd := m.withholds(msg); withheld {
			return tea.Batch(cmd, m.nextFrame())
		}
		return tea.Batch(m.show(msg), m.catchUp(), m.nextFrame())
	case tea.KeyPressMsg:
		return m.press(msg)
	case tea.PasteMsg:
		return m.paste(msg)
	case opened:
		m.playOpened(msg)
	case reread:
		m.reload(msg)
	case tea.MouseMsg:
		return m.point(msg)
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.arrange()
		return m.tell(panel.Changed{})
	case tea.BackgroundColorMsg:
		return m.restyle(func(mode *theme.Mode) { mode.Light = !msg.IsDark() })
	case tea.ColorProfileMsg:
		return m.restyle(func(mode *theme.Mode) { mode.Mono = mode.Mono || msg.Profile <= colorprofile.ASCII })
	case overdue:
		m.overdue = append(m.unapplied(), worker.Ticket(msg))
	case waitOver:
		m.moveOn(msg)
	case panel.Notice:
		m.captions.Notify(msg)
	case closing:
		if msg.panel == m.panel {
			m.closePanel()
		}
	case prompt.Written:
		if m.panel != panel.Panel(msg.From) {
			return m.route(msg.Notice)
		}
		return m.tell(msg)
	case tea.EnvMsg:
		return m.restyle(func(mode *theme.Mode) { mode.Console = strings.HasPrefix(msg.Getenv("TERM"), "linux") })
	default:
		if m.landscape != nil {
			return tea.Batch(m.landscape.Update(msg), m.tell(msg))
		}
		return m.tell(msg)
	}
	return nil
}

// An answerer is a panel that shows the refusal of its own commands.
type answerer interface{ Answers(worker.Ticket) bool }

// show makes a frame the scene's.
func (m *Model) show(frame *worker.Frame) tea.Cmd {
	lanesBefore, failureBefore := len(m.scene.Frame.Lanes), m.scene.Frame.Failure
	m.scene.Show(frame)
	m.followLanes(lanesBefore)
	m.captions.Follow()
	m.followMenu()
	cmd := m.followViews()
	if n := frame.Notice; n.Seq != m.noticeSeen {
		m.noticeSeen = n.Seq
		if e, editing := m.panel.(answerer); !editing || !n.Bad || !e.Answers(n.Ticket) {
			m.captions.Notify(panel.Notice{Text: n.Text, Bad: n.Bad})
		}
	}
	m.followReload()
	m.arrange()
	return tea.Batch(cmd, m.followFailure(failureBefore), m.tell(panel.Changed{}))
}

func (m *Model) restyle(change func(*theme.Mode)) tea.Cmd {
	m.setMode(change)
	return m.tell(panel.Changed{})
}

func (m *Model) setMode(change func(*theme.Mode)) {
	mode := m.scene.Theme.Mode
	change(&mode)
	m.scene.Theme = theme.New(mode)
}

func (m *Model) notify(words string) { m.captions.Notify(panel.Notice{Text: words}) }
