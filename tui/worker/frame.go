package worker

import (
	"time"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/presets"
)

// Status is what a run is doing.
type Status int

// The statuses.
const (
	Building Status = iota // making a problem; the last run, if there is one, stands still
	Running
	Seeking // replaying from a checkpoint, after a fork or an undo
	Paused
	Waiting // at an event that waits for a key
	Finished
	Failed // the problem stopped the run, or the first scenario could not be built and the Notice says why
)

// Frame is a run at one moment. Neither it nor anything it points to ever changes.
type Frame struct {
	Applied  Ticket
	Status   Status
	Building string // what is being built, and how far it is
	Failure  string // why the problem stopped the run: a line, then any traceback
	Notice   Notice

	// The rest is zero until a scenario has loaded.

	Run      int               // changes when the run starts again from 0
	Replay   bool              // it is the last run over again
	Loaded   *presets.Scenario // as it was given to Load
	Scenario *presets.Scenario // with the events so far, and at least the next few; Worker.Scenario has all
	Settings *presets.Scenario // as they are in force at K
	Built    *presets.Built
	Stage    *core.Stage // in force at K
	Stages   []*core.Stage
	Plane    *core.Plane // on which the points' positions lie

	K, Last    int
	Horizon    int     // the later of Last and the ghost's end
	Pace       float64 // updates a second aimed at; +Inf is flat out
	Rate       float64 // updates a second measured; 0 when not known yet
	Lanes      []Lane
	Standings  [2]*Standings // by judge.Statistic
	Marks      []Mark        // the events up to K
	Narration  *Narration
	Menu       *Menu // nil unless one is open
	NoiseSince int   // the iteration at which the noise last changed
	GhostFrom  int   // where the lanes' ghosts part from the present run
	CanUndo    bool
	Unsaved    bool // the scenario has changes that no file of the user's has
	Forkable   bool // see Options.Forkable

	whole      func() *presets.Scenario
	start      string
	checkpoint *core.Snapshot // the latest, if the run is forkable
}

// Refused reports whether the notice is the refusal of this command.
func (f *Frame) Refused(ticket Ticket) bool { return f.Notice.Bad && f.Notice.Ticket == ticket }

// StageAt is the stage in force at an iteration.
func (f *Frame) StageAt(k int) *core.Stage { return core.StageAt(f.Stages, k) }

// Lane is one lane of a frame.
type Lane struct {
	core.Report
	Label  string
	Theory *theory.Assessment
	// Ghost is the history that the lane would have had without the latest changes, from GhostFrom on.
	Ghost []*core.Point
}

// Mark is an event that has fired.
type Mark struct {
	K     int
	Text  string // what it changed; empty if nothing
	Say   string // its caption, as the scenario has it
	User  bool
	Pause bool
}

// Notice is the latest remark on a command, or its refusal.
type Notice struct {
	Seq    int // grows with each notice; 0 is none
	Ticket Ticket
	Text   string
	Bad    bool
}

func (s *session) status() Status {
	switch {
	case s.building != "":
		return Building
	case s.run == nil && s.notice.Bad, s.failure != "":
		return Failed
	case s.run == nil:
		return Building
	case s.seeking():
		return Seeking
	case s.run.Done():
		return Finished
	case s.waiting():
		return Waiting
	case s.paused:
		return Paused
	}
	return Running
}

func (s *session) snapshot() *Frame {
	f := &Frame{Applied: s.applied, Status: s.status(), Building: s.building, Failure: s.failure, Notice: s.notice}
	if s.run != nil {
		s.describe(f)
		s.dropRefuted(f)
	}
	return f
}

func (s *session) publish() {
	if s.delayed != nil {
		s.delayed.Stop()
	}
	s.frames.Store(s.snapshot())
}

// showWithin publishes the present frame after a delay, unless a newer one has come by then. A
// quick replay thus shows no flicker, and one that is stuck in a huge batch still answers.
func (s *session) showWithin(delay time.Duration) {
	last, present := s.frames.Load(), s.snapshot()
	if s.delayed != nil && s.delayed.Stop() {
		delay = min(delay, time.Until(s.nextFrame))
	}
	s.nextFrame = time.Now().Add(delay)
	s.delayed = time.AfterFunc(delay, func() { s.frames.replace(last, present) })
}

func (s *session) describe(f *Frame) {
	f.Run, f.Scenario, f.Built, f.Plane = s.runs, s.branch.built.Scenario, s.branch.built, s.plane
	f.K, f.Last, f.Stage = s.run.K(), s.run.Expected(), s.run.StageAt(s.run.K())
	f.Horizon = f.Last
	if ghost := s.shadow.run; ghost != nil && s.shadow.of == s.ghost() {
		f.Horizon = max(f.Last, ghost.Expected())
	}
	f.Stages, f.whole = s.run.Stages(), s.branch.whole
	f.Loaded, f.start = s.branch.playing.loaded, s.branch.playing.start
	if f.Forkable = s.forkable; f.Forkable {
		f.checkpoint = s.branch.checkpoints.latest(f.K)
	}
	f.Pace, f.Rate, f.CanUndo = s.pacer.rate, s.pacer.measured, len(s.undo) > 0
	f.Replay, f.Unsaved = s.isReplay, s.branch.playing.unsaved() && !s.options.Record

	f.Narration, f.Menu = s.narration(), s.trying.Menu

	s.log.catchUp(f.Scenario, s.run.Stages(), f.K)
	f.Settings, f.Marks, f.NoiseSince = s.log.settings, s.log.marks, s.log.latest().noiseSince
	if s.assessed.stage != f.Stage {
		s.assessed.stage, s.assessed.lanes = f.Stage, make([]theory.Assessment, len(f.Stage.Lanes))
		for i := range f.Stage.Lanes {
			s.assessed.lanes[i] = theory.AssessAt(s.run.Stages(), f.Built.Plan.Stride, i, f.K)
		}
	}
	for i, named := range f.Settings.Lanes() {
		f.Lanes = append(f.Lanes, Lane{Report: s.run.Report(i), Label: named.Label, Theory: &s.assessed.lanes[i]})
	}
	s.describeStandings(f, s.describeGhost(f))
}
