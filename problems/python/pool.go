package python

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

// pollInterval is how often a waiting caller asks whether it was interrupted.
const pollInterval = 2 * time.Millisecond

// A pool hands each call to the first process that is free, and starts another while all are busy.
type pool struct {
	timeout time.Duration
	start   func(context.Context) (*process, error)
	calls   chan *call
	waiting atomic.Int32 // callers whom no process has taken yet

	mu             sync.Mutex
	most           int
	live, starting int
	ctx            context.Context // ends when the pool is stopped
	cancel         context.CancelFunc
	servers        sync.WaitGroup
}

func (p *pool) init(most int, timeout time.Duration, start func(context.Context) (*process, error)) {
	p.most, p.timeout, p.start, p.calls = most, timeout, start, make(chan *call)
	p.ctx, p.cancel = context.WithCancel(context.Background())
}

func (p *pool) stop() {
	p.mu.Lock()
	p.cancel()
	p.mu.Unlock()
	p.servers.Wait()
}

func (p *pool) adopt(processes ...*process) {
	p.live = len(processes)
	for _, process := range processes {
		p.servers.Go(func() { p.serve(process) })
	}
}

// do makes a call. If interrupted or stopped, it returns context.Canceled at once, and the call must not be
// used again: a process cannot be stopped halfway, so it finishes unheard.
func (p *pool) do(c *call, interrupted func() bool) error {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	if p.send(c, poll.C, interrupted) {
		return c.await(poll.C, interrupted)
	}
	return context.Canceled
}

func (p *pool) send(c *call, poll <-chan time.Time, interrupted func() bool) bool {
	p.waiting.Add(1)
	defer p.waiting.Add(-1)
	for !interrupted() && p.ctx.Err() == nil {
		select {
		case p.calls <- c:
			return true
		case <-poll:
			p.grow()
		}
	}
	return false
}

func (c *call) await(poll <-chan time.Time, interrupted func() bool) error {
	for !interrupted() {
		select {
		case err := <-c.done:
			return err
		case <-poll:
		}
	}
	return context.Canceled
}

// grow starts a process, if there is room and a caller for it.
func (p *pool) grow() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil || p.live+p.starting >= p.most || p.starting >= int(p.waiting.Load()) {
		return
	}
	p.starting++
	p.servers.Go(func() {
		process, err := p.start(p.ctx)
		p.mu.Lock()
		p.starting--
		if err == nil {
			p.live++
		} else {
			p.most = max(1, p.live) // there may be no memory for another
		}
		alone := p.live == 0
		p.mu.Unlock()
		switch {
		case err == nil:
			p.serve(process)
		case alone && p.ctx.Err() == nil:
			p.refuseWaiting(err)
		}
	})
}

func (p *pool) refuseWaiting(err error) {
	for {
		select {
		case c := <-p.calls:
			c.done <- err
		case <-time.After(5 * pollInterval):
			return
		}
	}
}

// serve answers calls until the process or the pool ends.
func (p *pool) serve(process *process) {
	defer func() {
		process.exit()
		p.mu.Lock()
		defer p.mu.Unlock()
		p.live--
	}()
	defer context.AfterFunc(p.ctx, process.exit)()
	for {
		select {
		case <-process.exited:
			return
		case c := <-p.calls:
			err := process.within(cmp.Or(c.timeout, p.timeout), func() error { return process.exchange(c) })
			c.done <- cmp.Or(p.ctx.Err(), err)
			if _, refused := errors.AsType[refusal](err); err != nil && !refused {
				return
			}
		}
	}
}
