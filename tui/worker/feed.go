package worker

import (
	"context"
	"sync"
)

// A Feed holds the latest value for any number of subscribers. It keeps nothing for each of them,
// so a slow one misses some and holds up nobody.
type Feed[T any] struct {
	mu       sync.Mutex
	latest   *T
	replaced chan struct{} // closed when latest is; nil while nobody waits
}

// Load gives the latest value, or nil.
func (f *Feed[T]) Load() *T {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.latest
}

// replace makes next the latest value, unless old no longer is.
func (f *Feed[T]) replace(old, next *T) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.latest != old {
		return false
	}
	if f.latest = next; f.replaced != nil {
		close(f.replaced)
		f.replaced = nil
	}
	return true
}

// Store makes next the latest value.
func (f *Feed[T]) Store(next *T) {
	for !f.replace(f.Load(), next) {
	}
}

// after gives the latest value unless that is seen, and else a channel that closes at the next.
func (f *Feed[T]) after(seen *T) (*T, <-chan struct{}) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.latest != nil && f.latest != seen {
		return f.latest, nil
	}
	if f.replaced == nil {
		f.replaced = make(chan struct{})
	}
	return nil, f.replaced
}

// Next gives the latest value, waiting for another if that is the one already seen. It returns
// false once ctx has ended.
func (f *Feed[T]) Next(ctx context.Context, seen *T) (*T, bool) { return f.next(ctx, seen, nil) }

func (f *Feed[T]) next(ctx context.Context, seen *T, stopped <-chan struct{}) (*T, bool) {
	for {
		value, replaced := f.after(seen)
		if value != nil {
			return value, true
		}
		select {
		case <-replaced:
		case <-stopped:
			return nil, false
		case <-ctx.Done():
			return nil, false
		}
	}
}

// Next gives the latest frame, waiting for another if that is the one already seen. None comes
// while the run is at rest. It returns false once the worker or ctx has ended.
func (w *Worker) Next(ctx context.Context, seen *Frame) (*Frame, bool) {
	return w.frames.next(ctx, seen, w.stopped)
}
