package worker

import (
	"context"
	"errors"
	"strings"
	"time"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/presets"
)

// quietly is how long a replay or a build may take before frames show it under way.
const quietly = 80 * time.Millisecond

// session is the state that only the worker's goroutine touches.
type session struct {
	*Worker

	branch    branch
	undo      []branch
	run       *core.Run
	runs      int
	editions  int  // how many there have been
	isReplay  bool // the run was started again by Replay
	plane     *core.Plane
	forkable  bool            // the run is laid out for one worker
	companion bool            // histories have core.Companion
	lastBuild <-chan struct{} // closed when it has ended, wanted or not

	paused    bool
	released  int  // events up to this iteration no longer wait for a key
	unstarted bool // v_0 has yet to be formed
	seekTo    int  // replay to here before anything else
	steps     int  // single updates asked for and not yet made
	pacer     pacer
	lastBurst time.Duration
	rollback  core.Snapshot
	shadow    shadow
	scripted  scripted

	applied, current  Ticket
	notice            Notice
	building, failure string
	refutedRun        int
	log               eventLog
	narrated          *Narration
	trying            trying
	judged            judged
	assessed          struct {
		stage *core.Stage
		lanes []theory.Assessment
	}
	nextFrame, restUntil, closesAt time.Time
	delayed                        *time.Timer
}

func (s *session) serve() {
	for s.obey(); s.ctx.Err() == nil; s.obey() {
		var alarm <-chan time.Time
		if s.moving() {
			rest := time.Until(s.restUntil)
			if rest <= 0 || s.seeking() {
				s.work()
				continue
			}
			alarm = time.After(rest)
		}
		select {
		case <-alarm:
		case <-s.wake:
		case <-s.ctx.Done():
		}
	}
}

// obey carries out the waiting commands, and shows their effect.
func (s *session) obey() {
	before := s.applied
	for c, ok := s.take(); ok && !s.closed(); c, ok = s.take() {
		s.current = c.ticket
		running, rate, built := s.status() == Running, s.pacer.rate, s.branch.built
		if err := c.do(s); err != nil && !errors.Is(err, errAbandoned) {
			s.remark(err.Error(), true)
		}
		if s.branch.built != built {
			s.failure = ""
			if s.trying.movedBy != c.ticket { // any other change closes the menu
				s.trying = trying{}
			}
		}
		if !running || rate != s.pacer.rate {
			s.pacer.resume(time.Now())
			s.restUntil = time.Time{}
		}
		s.applied = c.ticket
	}
	switch {
	case s.applied == before:
	case s.seeking():
		s.showWithin(quietly)
	default:
		s.publish()
	}
}

// closed reports whether the worker has been ending for longer than its closing time.
func (s *session) closed() bool {
	if s.ctx.Err() != nil && s.closesAt.IsZero() {
		s.closesAt = time.Now().Add(closingTime)
	}
	return s.ctx.Err() != nil && time.Now().After(s.closesAt)
}

func (s *session) remark(text string, bad bool) {
	if text != "" {
		s.notice = Notice{Seq: s.notice.Seq + 1, Ticket: s.current, Text: text, Bad: bad}
	}
}

func (s *session) moving() bool {
	status := s.status()
	return status == Running || status == Seeking
}

// position is the iteration at which a change applies: where the run is, or is replaying to.
func (s *session) position() int { return max(s.run.K(), s.seekTo) }

// seeking reports whether there is work to do at full speed, paused or not.
func (s *session) seeking() bool { return s.run != nil && (s.behind() || s.ghostLags()) }

// behind reports whether the run itself has such work.
func (s *session) behind() bool {
	return !s.run.Done() && s.failure == "" && (s.unstarted || s.steps > 0 || s.run.K() < s.seekTo)
}

func (s *session) waiting() bool { return s.nextPause() == s.position() }

// nextPause is the iteration of the next event that waits for a key, or one past the end.
func (s *session) nextPause() int {
	for _, at := range s.branch.pauses {
		if at > s.released && at >= s.position() && at < s.run.Last() {
			return at
		}
	}
	return s.run.Last() + 1
}

// work computes one burst, and publishes a frame if one is due.
func (s *session) work() {
	if s.seeking() {
		s.seek()
		return
	}
	began, from := time.Now(), s.run.K()
	goal := min(from+s.pacer.due(began), s.nextPause())
	if goal > from {
		s.burst(goal)
		s.advanceGhost()
	}
	s.pacer.paid(max(0, s.run.K()-from), time.Now())
	caughtUp := s.run.K() >= goal
	if s.run.Done() || s.run.K() > from && (caughtUp || !s.moving() || time.Now().After(s.nextFrame)) {
		s.publish()
		s.nextFrame = began.Add(s.options.FrameInterval())
	}
	// A frame's updates are made together, so keys pressed within a frame meet at one iteration.
	if caughtUp {
		s.restUntil = began.Add(max(s.nextFrame.Sub(began), s.pacer.untilNext()))
	}
}

func (s *session) seek() {
	if s.behind() {
		s.seekRun()
	}
	if !s.behind() {
		s.advanceGhost()
	}
	s.pacer.resume(time.Now())
	if !s.seeking() || time.Now().After(s.nextFrame) {
		s.publish()
		s.nextFrame = time.Now().Add(s.options.FrameInterval())
	}
}

// seekRun is one burst of a replay, or else of the single updates that were asked for.
func (s *session) seekRun() {
	from := s.run.K()
	if s.unstarted || from < s.seekTo {
		s.burst(s.position())
		return
	}
	s.burst(from + s.steps)
	s.steps = max(0, s.steps-(s.run.K()-from))
}

// burst advances towards k, or not at all if a command cannot wait for it.
func (s *session) burst(k int) {
	k = min(k, s.horizon(), s.branch.checkpoints.nextAfter(s.run.K()))
	began := time.Now()
	if err := s.advance(s.ctx, s.run, k, &s.rollback); err != nil {
		if !errors.Is(err, context.Canceled) {
			s.fail(err)
		}
		return
	}
	s.unstarted, s.lastBurst = false, time.Since(began)
	s.branch.checkpoints = s.branch.checkpoints.offer(s.run)
}

// advance takes a run towards k for one burst. After an error the run is as it was.
func (s *session) advance(ctx context.Context, run *core.Run, k int, rollback *core.Snapshot) error {
	run.Save(rollback)
	err := s.interruptible(ctx, func(ctx context.Context) error { return run.AdvanceFor(ctx, k, s.options.Burst) })
	if err != nil {
		run.Restore(rollback)
	}
	return err
}

// dropRefuted starts again without a declared f* or minimizer, once the lanes of a frame refute it.
func (s *session) dropRefuted(f *Frame) {
	for _, lane := range f.Lanes {
		refutation, refuted := errors.AsType[*presets.Refutation](f.Built.Refuted(lane.Report))
		if !refuted || s.refutedRun == f.Run {
			continue
		}
		s.refutedRun = f.Run
		s.onRun(func(s *session) error {
			if s.runs != f.Run {
				return nil
			}
			s.remark(refutation.Error(), false)
			edition := s.branch.edition
			err := s.rewrite(refutation.Drop)
			s.branch.edition = edition // it is no work of the user's
			s.record(s.branch)
			return err
		})
	}
}

// fail brings the run to rest where it stands. A change, a restart or a resume tries again.
func (s *session) fail(err error) {
	s.failure, s.seekTo, s.steps = err.Error(), 0, 0
	headline, _, _ := strings.Cut(s.failure, "\n")
	s.remark(headline, true)
	s.publish()
}
