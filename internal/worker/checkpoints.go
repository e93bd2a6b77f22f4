package worker

import (
	"slices"

	"driftscope/core"
)

// mostCheckpoints makes a fork replay at most a fortieth of the run.
const mostCheckpoints = 40

// checkpoints are snapshots of the present branch of a run, in order. A value is never changed in
// place, so an undo step can keep one.
type checkpoints struct {
	spacing int
	saved   []*core.Snapshot
}

// newCheckpoints spaces them so that two branches fit in memory: the present one and the one that
// undo would bring back.
func newCheckpoints(plan *core.Plan, last int, memory int64) checkpoints {
	_, size := core.Memory(plan.Problem.Dim(), len(plan.Lanes)*max(1, plan.Trials))
	count := int(min(mostCheckpoints, memory/2/size))
	return checkpoints{spacing: last/(count+1) + 1}
}

// nextAfter is the first iteration after k at which one is wanted.
func (c checkpoints) nextAfter(k int) int { return (k/c.spacing + 1) * c.spacing }

// offer saves the run if it stands where a checkpoint is wanted and there is none yet.
func (c checkpoints) offer(run *core.Run) checkpoints {
	k := run.K()
	if k == 0 || k%c.spacing != 0 || run.Done() || len(c.upTo(k-1).saved) < len(c.saved) {
		return c
	}
	snapshot := new(core.Snapshot)
	run.Save(snapshot)
	c.saved = append(slices.Clip(c.saved), snapshot)
	return c
}

// upTo keeps the checkpoints that a change at k leaves true.
func (c checkpoints) upTo(k int) checkpoints {
	if i := slices.IndexFunc(c.saved, func(s *core.Snapshot) bool { return s.K() > k }); i >= 0 {
		c.saved = slices.Clone(c.saved[:i])
	}
	return c
}

// latest is the last checkpoint at or before k, or nil.
func (c checkpoints) latest(k int) *core.Snapshot {
	if saved := c.upTo(k).saved; len(saved) > 0 {
		return saved[len(saved)-1]
	}
	return nil
}
