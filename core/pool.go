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
	parent  *Pool // whose turns a share also needs, or nil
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

// Share returns a pool of at most this many of p's workers. Its runs take turns with each other,
// and with all others of p.
func (p *Pool) Share(workers int) *Pool {
	share := NewPool(max(1, min(workers, p.size)))
	share.parent = p
	return share
}

// Size is the number of workers.
func (p *Pool) Size() int { return p.size }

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

// take gets a worker of p and of the pools that it is a share of. It reports false if ctx ends
// first, or if it would have to wait and is told not to.
func (p *Pool) take(ctx context.Context, wait bool) bool {
	taken := p.slots.TryAcquire(1)
	if !taken && wait {
		p.waiting.Add(1)
		taken = p.slots.Acquire(ctx, 1) == nil
		p.waiting.Add(-1)
	}
	if taken && p.parent != nil && !p.parent.take(ctx, wait) {
		p.slots.Release(1)
		return false
	}
	return taken
}

func (p *Pool) wanted() bool { return p != nil && (p.waiting.Load() > 0 || p.parent.wanted()) }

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
	t.held, t.since = t.pool.take(t.ctx, false), time.Now()
	return t.held
}

func (t *turn) acquire() bool {
	if t.tryAcquire() {
		return true
	}
	asked := t.since
	t.held, t.since = t.pool.take(t.ctx, true), time.Now()
	t.waited += t.since.Sub(asked)
	return t.held
}

func (t *turn) release() {
	if t.held {
		t.held = false
		for p := t.pool; p != nil; p = p.parent {
			p.slots.Release(1)
		}
	}
}

func (t *turn) interrupted() bool {
	if t.held && t.pool.wanted() && time.Since(t.since) > timeSlice {
		t.release()
		t.acquire()
	}
	return t.ctx.Err() != nil
}
