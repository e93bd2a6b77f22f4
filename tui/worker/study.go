package worker

import (
	"context"

	"driftscope/core"
	"driftscope/presets"
)

// Study runs background work of the session, such as a sweep, within the session's limits, and
// blocks until it ends. The work must build with this builder and compute on this pool, with at
// most pool.Size() runs alive at once. One study runs at a time: the next waits for it. Its context
// also ends with the worker.
func (w *Worker) Study(ctx context.Context, work func(ctx context.Context, builder *presets.Builder, pool *core.Pool) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(w.ctx, cancel)()
	select {
	case w.studying <- struct{}{}:
		defer func() { <-w.studying }()
	case <-ctx.Done():
		return ctx.Err()
	}
	return work(ctx, w.options.Builder.Beside(w.memoryHeld(w.frames.Load().Built)), w.options.Pool)
}

// memoryHeld is the bytes that a run on screen may take, which is nil if there is none.
func (w *Worker) memoryHeld(built *presets.Built) int64 {
	if built == nil {
		return w.options.checkpointMemory(nil)
	}
	run, snapshot := built.Plan.Memory()
	return w.options.checkpointMemory(built) + run + snapshot
}

// Pool is the session's share of the processor, for work that needs no memory to speak of.
// Anything that builds or runs a scenario goes through Study.
func (w *Worker) Pool() *core.Pool { return w.options.Pool }
