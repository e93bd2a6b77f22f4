package worker

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"driftscope/presets"
)

// build makes a scenario's problem on another goroutine, since that can take seconds and not all
// of it can be cancelled. Frames report its progress meanwhile; commands wait, except one that
// makes the build pointless.
func (s *session) build(scenario *presets.Scenario) (*presets.Built, error) {
	type outcome struct {
		built *presets.Built
		err   error
		panic string
	}
	ctx, cancel := context.WithCancel(s.ctx)
	defer cancel()
	var doing atomic.Pointer[string]
	doing.Store(new("building the problem"))
	done := make(chan outcome, 1)
	previous, ended := s.lastBuild, make(chan struct{})
	s.lastBuild = ended
	go func() {
		defer close(ended)
		if previous != nil {
			<-previous // an abandoned build may still be computing, and a session gets one core
		}
		if ctx.Err() != nil {
			return
		}
		defer func() {
			if cause := recover(); cause != nil {
				done <- outcome{panic: fmt.Sprintf("%v\n%s", cause, debug.Stack())}
			}
		}()
		built, err := s.options.Builder.Build(ctx, scenario, func(what string, share float64) {
			if share > 0 {
				what = fmt.Sprintf("%s: %.0f%%", what, 100*share)
			}
			doing.Store(&what)
		})
		if err == nil {
			built.Prefit()
		}
		done <- outcome{built: built, err: err}
	}()

	ticker := time.NewTicker(quietly)
	defer ticker.Stop()
	defer func() { s.building = "" }()
	for !s.queued(func(c command) bool { return c.supersedes }) && ctx.Err() == nil {
		select {
		case o := <-done:
			if o.panic != "" {
				panic(o.panic)
			}
			return o.built, o.err
		case <-ticker.C:
			s.building = *doing.Load()
			s.publish()
		case <-s.wake:
		case <-ctx.Done():
		}
	}
	return nil, errAbandoned
}

// errAbandoned is a build that nobody is waiting for any more.
var errAbandoned = errors.New("the build was abandoned")
