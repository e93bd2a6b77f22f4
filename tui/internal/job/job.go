// Package job runs a study in the background, within the session's limits, and brings its progress
// to the screen.
package job

import (
	"context"
	"errors"
	"time"

	tea "charm.land/bubbletea/v2"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/presets"
	"driftscope/tui/worker"
)

// interval is the least time between two reports. Each costs a redraw, and over SSH a key's turn.
const interval = 100 * time.Millisecond

// A State is how far a job has come.
type State[R any] struct {
	Result R       // the last that was posted
	Done   float64 // as the runner last told it, from 0 to 1
	Over   bool
	Err    error
}

// Stopped reports whether the job was cancelled.
func (s State[R]) Stopped() bool { return errors.Is(s.Err, context.Canceled) }

// A Job is one study. The zero Job has not been started.
type Job[R any] struct {
	State[R]

	stop    context.CancelFunc
	mailbox chan State[R] // holds only the latest state, so that the work never waits for the screen
}

type report[R any] struct {
	from chan State[R]
	State[R]
}

// Work is a study. It may post partial results, and calls post and the runner's Progress one at a time.
type Work[R any] func(ctx context.Context, runner grid.Runner, post func(R)) error

// Start runs work in place of any that is under way.
func (j *Job[R]) Start(ctx context.Context, w *worker.Worker, work Work[R]) tea.Cmd {
	j.Stop()
	ctx, stop := context.WithCancel(ctx)
	mailbox := make(chan State[R], 1)
	*j = Job[R]{stop: stop, mailbox: mailbox}
	return tea.Batch(j.listen(0), func() tea.Msg {
		defer stop()
		defer close(mailbox)
		var s State[R]
		send := func() {
			select {
			case <-mailbox:
			default:
			}
			mailbox <- s
		}
		s.Err = w.Study(ctx, func(ctx context.Context, builder *presets.Builder, pool *core.Pool) error {
			runner := grid.Runner{Builder: builder, Pool: pool, Progress: func(done float64) { s.Done = done; send() }}
			return work(ctx, runner, func(result R) { s.Result = result; send() })
		})
		s.Over = true
		send()
		return nil
	})
}

func (j *Job[R]) listen(after time.Duration) tea.Cmd {
	mailbox := j.mailbox
	return func() tea.Msg {
		time.Sleep(after)
		if s, open := <-mailbox; open {
			return report[R]{mailbox, s}
		}
		return nil
	}
}

// Update takes in a message, and reports whether it was this job's.
func (j *Job[R]) Update(msg tea.Msg) (tea.Cmd, bool) {
	r, ok := msg.(report[R])
	if !ok || r.from != j.mailbox {
		return nil, false
	}
	if j.State = r.State; j.Over {
		return nil, true
	}
	return j.listen(interval), true
}

// Running reports whether the job has started, and has not been seen to end.
func (j *Job[R]) Running() bool { return j.mailbox != nil && !j.Over }

// Stop cancels the job. It ends at once, and keeps the result so far.
func (j *Job[R]) Stop() {
	if j.Running() {
		j.stop()
		j.mailbox, j.Over, j.Err = nil, true, context.Canceled
	}
}
