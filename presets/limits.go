package presets

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"driftscope/core"
	"driftscope/problems"
)

const (
	maxEvents        = 10_000
	maxScenarioBytes = 1 << 20
	maxFormulaBytes  = 4 << 10
	maxMemory        = 2 << 30
)

var errNoFiles = errors.New("files cannot be read here")

// Limits lower what a [Builder] accepts. A zero field leaves the limit where
// the format puts it.
type Limits struct {
	Iterations int
	Dim        int
	Trials     int
	Events     int
	Batch      float64 // the largest batch that a setting may ask for
	Memory     int64   // bytes for the problem, the run's state and one checkpoint

	NoFiles bool // refuse problems that read a file
}

func lowered[T int | int64 | float64](limit, standard T) T {
	return min(cmp.Or(limit, standard), standard)
}

// inForce fills in the format's own limits.
func (l Limits) inForce() Limits {
	l.Iterations = lowered(l.Iterations, core.MaxIterations)
	l.Dim = lowered(l.Dim, problems.MaxDim)
	l.Trials = lowered(l.Trials, core.MaxTrials)
	l.Events = lowered(l.Events, maxEvents)
	l.Batch = lowered(l.Batch, core.MaxBatch)
	l.Memory = lowered(l.Memory, maxMemory)
	return l
}

// check refuses one part of a scenario if it asks for too much.
func (l Limits) check(a arguments) error {
	for _, p := range a.parameters {
		v, most := a.value(p.Name), 0.0
		switch p.Name {
		case "iterations":
			most = float64(l.Iterations)
		case "trials":
			most = float64(l.Trials)
		case "dim":
			most = float64(l.Dim)
		case "batch", "refresh_batch", "first_batch":
			most = l.Batch
		}
		switch {
		case most > 0 && v.number > most:
			return a.blame(p.Name, fmt.Errorf("%s is past the limit of %s", v, formatNumber(most)))
		case p.Kind == KindPath && l.NoFiles:
			return a.blame(p.Name, errNoFiles)
		}
	}
	return nil
}

// checkSize refuses a run whose problem has this dimension and memory.
func (l Limits) checkSize(s *Scenario, dim int, problemBytes int64) error {
	if dim > l.Dim {
		return problemSection.arguments(s.problem).blame("dim", fmt.Errorf("%d is past the limit of %d", dim, l.Dim))
	}
	run, snapshot := core.Memory(dim, s.Trials()*len(s.lanes))
	need := problemBytes + run + snapshot
	if need <= l.Memory {
		return nil
	}
	err := fmt.Errorf("the run needs about %s of memory, and the limit is %s; lower the dimension, the problem's size, the trials or the lanes",
		humanize.IBytes(uint64(need)), humanize.IBytes(uint64(l.Memory)))
	if problemBytes < run && s.run.has("trials") {
		return runSection.arguments(s.run).blame("trials", err)
	}
	return problemSection.arguments(s.problem).blame("dim", err)
}
