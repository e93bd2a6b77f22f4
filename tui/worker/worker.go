// Package worker owns a live run. It takes commands without blocking, keeps the pace, records
// every change in the scenario, rewinds from checkpoints, and publishes immutable frames.
package worker

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"driftscope/core"
	"driftscope/presets"
)

// Options set a worker up. The zero value suits one user on a machine of their own.
type Options struct {
	Builder *presets.Builder
	Pool    *core.Pool // on which the run and its studies compute

	// FrameInterval is the time between two frames of a moving run. It is asked anew each time.
	FrameInterval func() time.Duration
	// Burst is how long to compute before looking at the clock and the commands.
	Burst time.Duration
	// CheckpointMemory bounds the bytes kept for rewinding. With less, a fork replays more. Left at 0,
	// it follows the run's size and the builder's limit.
	CheckpointMemory int64
	// UndoDepth is how many changes can be taken back. Each may keep a history in memory.
	UndoDepth int
	// Record keeps every scenario that was changed, for Recording.
	Record bool
	// Resumed is a scenario that counts as unsaved as soon as it is loaded.
	Resumed *presets.Scenario
	// Forkable says whether other workers may fork a scenario's run. Such a run is computed on one
	// core, as theirs are, so that its checkpoints suit them. If nil, none may.
	Forkable func(*presets.Scenario) bool
}

// patience is how long a command lets a burst go on before the burst is thrown away. Only a huge
// batch or a crowded pool makes one last that long.
const patience = 15 * time.Millisecond

// closingTime is how long a worker that is ending goes on with its queue.
const closingTime = 100 * time.Millisecond

// Worker is the handle on a run's goroutine. Its methods are safe for concurrent use.
type Worker struct {
	options Options
	ctx     context.Context
	stop    context.CancelFunc
	stopped chan struct{}
	err     error

	wake     chan struct{}
	studying chan struct{} // full while a study runs
	changes  chan struct{}
	frames   Feed[Frame]

	mu      sync.Mutex
	queue   []command
	tickets Ticket
	played  []*playing // the live one last
	abandon func()     // gives up the latest burst
}

// Ticket numbers a command. It has been carried out, or refused, once Frame.Applied reaches it.
type Ticket int

type command struct {
	ticket Ticket
	do     func(*session) error
	// supersedes says that a build under way is no longer wanted.
	supersedes bool
}

// SpareThreads gives the process threads beyond those that the pool keeps busy, so that a key does
// not wait for one to be preempted. It returns the former GOMAXPROCS.
func SpareThreads(pool *core.Pool) int {
	return runtime.GOMAXPROCS(pool.Size() + runtime.GOMAXPROCS(0))
}

// Start starts a worker with nothing loaded. It ends with ctx, or at Close.
func Start(ctx context.Context, options Options) *Worker {
	if options.Builder == nil {
		options.Builder = new(presets.Builder)
	}
	if options.Pool == nil {
		options.Pool = core.NewPool(0)
	}
	if options.FrameInterval == nil {
		options.FrameInterval = func() time.Duration { return time.Second / 25 }
	}
	if options.Forkable == nil {
		options.Forkable = func(*presets.Scenario) bool { return false }
	}
	options.Burst = cmp.Or(options.Burst, 5*time.Millisecond)
	options.UndoDepth = cmp.Or(options.UndoDepth, 50)

	w := &Worker{
		options: options, stopped: make(chan struct{}),
		wake: make(chan struct{}, 1), studying: make(chan struct{}, 1), changes: make(chan struct{}, 1),
	}
	w.ctx, w.stop = context.WithCancel(ctx)
	go func() {
		defer close(w.stopped)
		defer func() {
			if cause := recover(); cause != nil {
				w.err = fmt.Errorf("the run panicked: %v\n%s", cause, debug.Stack())
			}
		}()
		(&session{Worker: w}).serve()
	}()
	return w
}

// Close stops the worker and waits for it. Commands sent just before are still recorded in
// Scenario, unless they need a problem built; a longer queue is dropped.
func (w *Worker) Close() {
	w.stop()
	<-w.stopped
}

// Err is the panic that ended the worker, if one did.
func (w *Worker) Err() error {
	select {
	case <-w.stopped:
		return w.err
	default:
		return nil
	}
}

func (w *Worker) send(c command) Ticket {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.tickets++
	c.ticket = w.tickets
	w.queue = append(w.queue, c)
	if w.abandon != nil {
		time.AfterFunc(patience, w.abandon)
		w.abandon = nil
	}
	signal(w.wake)
	return c.ticket
}

// Sent is the ticket of the latest command.
func (w *Worker) Sent() Ticket {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.tickets
}

func (w *Worker) take() (command, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.queue) == 0 {
		return command{}, false
	}
	c := w.queue[0]
	w.queue = w.queue[1:]
	return c, true
}

func anyCommand(command) bool { return true }

func (w *Worker) queued(matches func(command) bool) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.ContainsFunc(w.queue, matches)
}

// interruptible runs work with a context that ends soon after a command arrives.
func (w *Worker) interruptible(ctx context.Context, work func(context.Context) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	w.mu.Lock()
	w.abandon = cancel
	if len(w.queue) > 0 {
		defer time.AfterFunc(patience, cancel).Stop()
	}
	w.mu.Unlock()
	return work(ctx)
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
