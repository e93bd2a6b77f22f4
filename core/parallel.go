package core

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
)

// Each calls work(i) for i = 0 … n − 1, on this goroutine and on those of up to workers − 1 that are free.
// It is for short pieces of work.
func (p *Pool) Each(ctx context.Context, n, workers int, work func(i int)) {
	t := p.turn(ctx)
	defer t.release()
	t.each(n, workers, func(_ *turn, i int) { work(i) })
}

// each calls work(t, i) for i = 0 … n − 1, on this goroutine and on as many helpers, up to
// workers − 1, as the pool has room for. A helper's panic is raised again on this goroutine, where
// its owner can restore the terminal or end one session.
func (t *turn) each(n, workers int, work func(t *turn, i int)) {
	var (
		next     atomic.Int64
		helpers  sync.WaitGroup
		panicked atomic.Pointer[string]
		helped   bool
	)
	drain := func(t *turn) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(t, i)
		}
	}
	for range min(n, workers) - 1 {
		helper := t.pool.turn(t.ctx)
		if !helper.tryAcquire() {
			break
		}
		helped = true
		helpers.Go(func() {
			defer helper.release()
			defer func() {
				if cause := recover(); cause != nil {
					panicked.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
				}
			}()
			drain(helper)
		})
	}
	drain(t)
	if !helped {
		return
	}
	// A helper that gave way needs a slot to finish, so waiting must not hold one.
	t.release()
	helpers.Wait()
	if cause := panicked.Load(); cause != nil {
		panic(*cause)
	}
	t.acquire()
}
