package worker

import (
	"cmp"
	"slices"

	"driftscope/core"
	"driftscope/presets"
)

const (
	mostCheckpoints = 40
	firstSpacing    = 256
	// leastCheckpointMemory is for checkpoints whatever the run takes.
	leastCheckpointMemory = 128 << 20
)

// checkpoints are snapshots of one branch of a run, in order. They start close together and are
// thinned as the run grows, so that a fork replays a small share of what has been run, however far
// off the end is. A value is never changed in place, so an undo step can keep one.
type checkpoints struct {
	spacing, most int
	saved         []*core.Snapshot
}

// checkpointMemory is the bytes for the checkpoints of a run, which may be nil. A large one gets half of
// what the limit leaves, and the other half is for a ghost or a study.
func (o Options) checkpointMemory(built *presets.Built) int64 {
	if o.CheckpointMemory > 0 || built == nil {
		return cmp.Or(o.CheckpointMemory, leastCheckpointMemory)
	}
	_, size := built.Plan.Memory()
	return max(leastCheckpointMemory, min(2*mostCheckpoints*size, built.SpareMemory()/2))
}

// newCheckpoints allows as many as let two branches fit in memory: the present one and the one
// that undo would bring back.
func newCheckpoints(plan *core.Plan, last int, memory int64) checkpoints {
	_, size := plan.Memory()
	most := int(min(mostCheckpoints, memory/2/size))
	return checkpoints{spacing: min(last/(most+1)+1, firstSpacing), most: most}
}

// nextAfter is the first iteration after k at which one is wanted.
func (c checkpoints) nextAfter(k int) int { return (k/c.spacing + 1) * c.spacing }

// offer saves the run if it stands where a checkpoint is wanted.
func (c checkpoints) offer(run *core.Run) checkpoints {
	if run.K() == 0 || run.K()%c.spacing != 0 || run.Done() {
		return c
	}
	if c = c.with(run); len(c.saved) > c.most {
		c.spacing *= 2
		c.saved = slices.DeleteFunc(slices.Clone(c.saved), func(s *core.Snapshot) bool { return s.K()%c.spacing != 0 })
	}
	return c
}

// with adds the run as it stands, unless there is no room, or a checkpoint as late already.
func (c checkpoints) with(run *core.Run) checkpoints {
	if n := len(c.saved); c.most == 0 || n > 0 && c.saved[n-1].K() >= run.K() {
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
