package core

import (
	"context"
	"runtime"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
)

// timeSlice is how long a goroutine computes before it lets a waiting run have its turn.
const timeSlice = 4 * time.Millisecond

// Pool limits how many goroutines compute at once. Runs that share a pool take turns of a few
// milliseconds, first come first served.
type Pool struct {
	size    int
	slots   *semaphore.Weighted
	waiting atomic.Int32
}

// NewPool returns a pool of this many workers, or of one for each core if workers is 0.
func NewPool(workers int) *Pool {
	if workers <= 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	return &Pool{size: workers, slots: semaphore.NewWeighted(int64(workers))}
}

// Size is the number of workers.
func (p *Pool) Size() int { return p.size }

// Waiting is the number of goroutines that are waiting for a turn.
func (p *Pool) Waiting() int { return int(p.waiting.Load()) }

// Do runs work in one of the pool's turns, for computing that is not a run. Long work should call
// interrupted often: it gives way to others, and reports whether ctx has ended.
func (p *Pool) Do(ctx context.Context, work func(interrupted func() bool)) error {
	t := p.turn(ctx)
	defer t.release()
	if t.acquire() {
		work(t.interrupted)
	}
	return ctx.Err()
}

// turn is one goroutine's claim on a pool.
type turn struct {
	pool   *Pool
	ctx    context.Context
	held   bool
	since  time.Time
	waited time.Duration
}

func (p *Pool) turn(ctx context.Context) *turn { return &turn{pool: p, ctx: ctx} }

func (t *turn) tryAcquire() bool {
	t.held, t.since = t.pool.slots.TryAcquire(1), time.Now()
	return t.held
}

func (t *turn) acquire() bool {
	if t.tryAcquire() {
		return true
	}
	asked := t.since
	t.pool.waiting.Add(1)
	t.held, t.since = t.pool.slots.Acquire(t.ctx, 1) == nil, time.Now()
	t.pool.waiting.Add(-1)
	t.waited += t.since.Sub(asked)
	return t.held
}

func (t *turn) release() {
	if t.held {
		t.held = false
		t.pool.slots.Release(1)
	}
}

func (t *turn) interrupted() bool {
	if t.held && t.pool.waiting.Load() > 0 && time.Since(t.since) > timeSlice {
		t.release()
		t.acquire()
	}
	return t.ctx.Err() != nil
}
