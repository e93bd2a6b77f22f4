package grid

import (
	"cmp"
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"driftscope/core"
	"driftscope/presets"
)

// A pass is one call of [Runner.Run].
type pass struct {
	Runner
	ctx       context.Context
	group     *errgroup.Group
	done      func(i int, result Result)
	cells     int
	mostLanes int // in one plan
	runs      int // at once

	mu       sync.Mutex // guards the rest, and the calls of done and Progress
	finished float64    // cells, and shares of those under way
	panicked string
}

// A task is a cell that has been built.
type task struct {
	Result
	index       int
	fingerprint string
}

// deal builds the cells with these indices in turn. It answers from the cache what it can, and
// starts the others in batches that can be the lanes of one plan.
func (p *pass) deal(s *presets.Scenario, cells []Cell, indices []int) error {
	var (
		batch  []task
		shared presets.Identity // of the batch
	)
	own := make([]Cell, len(indices))
	for dealt, i := range indices {
		own[dealt] = cells[i]
	}
	err := p.buildEach(p.ctx, s, own, nil, func(dealt int, c builtCell) error {
		t := task{Result: Result{Built: c.Built, Lane: own[dealt].Lane}, index: indices[dealt]}
		if p.Cache != nil {
			t.fingerprint = c.identity.OfLane(t.Lane).Fingerprint()
		}
		if p.Cache.load(t.fingerprint, &t.Report) {
			p.advance(1)
			return p.deliver(t)
		}
		wanted := c.identity.Shared()
		if len(batch) == p.mostLanes || len(batch) > 0 && !slices.Equal(shared, wanted) {
			p.start(batch, len(indices)-dealt)
			batch = nil
		}
		batch, shared = append(batch, t), wanted
		return nil
	})
	if err == nil && len(batch) > 0 {
		p.start(batch, 0)
	}
	return err
}

// workersFor is how many workers a batch takes when so many cells are still to come. One worker
// shares its draws among most lanes, so it takes more only where others would be left idle.
func (p *pass) workersFor(batch []task, later int) int {
	if p.runs == p.Workers && later >= (p.Workers-1)*p.mostLanes && later > 0 {
		return 1
	}
	fullPacks := len(batch) * batch[0].Built.Plan.Trials / len(core.Scalars{})
	return min(p.Workers, max(1, fullPacks, p.Workers*len(batch)/p.cells))
}

// start runs a batch once there is room.
func (p *pass) start(batch []task, later int) {
	options, told := core.Options{Pool: p.Pool, Workers: p.workersFor(batch, later), Reads: p.Reads}, 0.0
	options.Progress = func(k, n int) {
		now := float64(len(batch)) * float64(k) / float64(max(n, 1))
		p.advance(now - told)
		told = now
	}
	p.group.Go(func() (err error) {
		defer func() {
			if cause := recover(); cause != nil {
				p.mu.Lock()
				defer p.mu.Unlock()
				p.panicked, err = fmt.Sprintf("%v\n%s", cause, debug.Stack()), context.Canceled
			}
		}()
		run, err := core.Simulate(p.ctx, planOf(batch), options)
		for i := 0; err == nil && i < len(batch); i++ {
			t := batch[i]
			t.Report = run.Report(i)
			err = cmp.Or(p.Cache.store(t.fingerprint, t.Report), p.deliver(t))
		}
		return err
	})
}

// planOf joins the lanes of a batch.
func planOf(batch []task) core.Plan {
	plan := batch[0].Built.Plan
	plan.Lanes, plan.Changes = nil, nil
	for _, c := range batch[0].Built.Plan.Changes {
		plan.Changes = append(plan.Changes, core.Change{At: c.At, Noise: c.Noise, Lanes: map[int]core.Lane{}})
	}
	for i, t := range batch {
		plan.Lanes = append(plan.Lanes, t.Built.Plan.Lanes[t.Lane])
		for j, c := range t.Built.Plan.Changes {
			if changed, ok := c.Lanes[t.Lane]; ok {
				plan.Changes[j].Lanes[i] = changed
			}
		}
	}
	return plan
}

func (p *pass) deliver(t task) error {
	if err := t.Built.Refuted(t.Report); err != nil {
		return err
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done(t.index, t.Result)
	return nil
}

func (p *pass) advance(cells float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.finished += cells
	if p.Progress != nil {
		p.Progress(min(1, p.finished/float64(p.cells)))
	}
}
