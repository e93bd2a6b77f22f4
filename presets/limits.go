package presets

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/dustin/go-humanize"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
	"driftscope/problems"
)

const (
	maxEvents        = 10_000
	maxScenarioBytes = 8 << 20
)

// MaxMemory is the bytes that a problem, its run and a study beside it may take together,
// unless [Limits] give another number.
const MaxMemory = 2 << 30

var (
	errNoFiles = errors.New("files cannot be read here")
	errTooLong = errors.New("the scenario is past the limit of 8 MiB")
)

// Limits lower what a [Builder] accepts, and may raise its Memory. A zero field leaves the limit
// where the format puts it.
type Limits struct {
	Iterations int
	Dim        int
	Trials     int
	Events     int
	Batch      float64 // the largest batch that a setting may ask for
	Memory     int64   // bytes for the problem, the run's state, one checkpoint and any study beside it

	NoFiles bool // refuse problems that read a file

	beside bool  // the runs are a study's, which keeps no checkpoint
	held   int64 // by the run on screen, and so taken off Memory
}

func lowered[T int | int64 | float64](limit, standard T) T {
	return min(cmp.Or(limit, standard), standard)
}

// inForce fills in the format's own limits.
func (l Limits) inForce() Limits {
	l.Iterations = lowered(l.Iterations, core.MaxIterations)
	l.Dim = lowered(l.Dim, problems.MaxModelDim)
	l.Trials = lowered(l.Trials, core.MaxTrials)
	l.Events = lowered(l.Events, maxEvents)
	l.Batch = lowered(l.Batch, core.MaxBatch)
	l.Memory = cmp.Or(l.Memory, MaxMemory)
	return l
}

// check refuses one part of a scenario if it asks for too much.
func (l Limits) check(a schema.Args) error {
	for _, p := range a.Parameters {
		v, most := a.Value(p.Name), 0.0
		switch {
		case p.Name == "iterations" && a.Prefix == "":
			most = float64(l.Iterations)
		case p.Name == "trials" && a.Prefix == "":
			most = float64(l.Trials)
		case p.Role == catalogue.RoleDim:
			most = float64(l.Dim)
		case p.Role == catalogue.RoleBatch:
			most = l.Batch
		}
		switch {
		case most > 0 && a.Number(p.Name) > most:
			return a.Blame(p.Name, fmt.Errorf("%s is past the limit of %s", v, literal.Number(most)))
		case p.Kind == catalogue.KindPath && !v.IsZero() && l.NoFiles:
			return a.Blame(p.Name, fmt.Errorf("%w, so %s is refused", errNoFiles, literal.Cite(v.String())))
		}
	}
	return nil
}

// checkSize refuses a run whose problem has this dimension and memory.
func (l Limits) checkSize(s *Scenario, dim int, problemBytes int64) error {
	if dim > l.Dim {
		return s.blameSize(fmt.Errorf("a dimension of %d is past the limit of %d", dim, l.Dim))
	}
	run, snapshot := core.Memory(dim, s.Trials()*len(s.settings.Lanes))
	return l.checkMemory(s, problemBytes, run, snapshot)
}

func (l Limits) checkMemory(s *Scenario, problemBytes, run, snapshot int64) error {
	need := problemBytes + run
	if !l.beside {
		need += snapshot
	}
	switch {
	case need <= l.Memory:
		return nil
	case l.beside:
		return fmt.Errorf("the study needs about %s of memory, and the run on screen leaves %s; %slower the trials, or save the scenario and study it with a command",
			humanize.IBytes(uint64(need)), humanize.IBytes(uint64(l.Memory)), l.remedy(need))
	}
	err := fmt.Errorf("the run needs about %s of memory, and the limit is %s; %slower the dimension, the problem's size, the trials or the lanes",
		humanize.IBytes(uint64(need)), humanize.IBytes(uint64(l.Memory)), l.remedy(need))
	if problemBytes < run && s.settings.Run.Has("trials") {
		return schema.Run.Args(s.settings.Run).Blame("trials", err)
	}
	return s.blameSize(err)
}

// remedy names the least whole --memory that serves, except to a server's visitor, who has no such flag.
func (l Limits) remedy(need int64) string {
	if l.NoFiles {
		return ""
	}
	return fmt.Sprintf("pass --memory %dGiB, or ", (need+l.held-1)/humanize.GiByte+1)
}

// blameSize blames the key that decides the problem's dimension.
func (s *Scenario) blameSize(err error) error {
	a := schema.Problem.Args(s.settings.Problem)
	return a.Blame(cmp.Or(schema.KeyFor(a.Parameters, catalogue.RoleDim), cmp.Or(s.pathKeys()...), "name"), err)
}

// SpareMemory is what the limit leaves beside the problem, the run and one checkpoint.
func (b *Built) SpareMemory() int64 {
	run, snapshot := b.Plan.Memory()
	return b.limits.Memory - b.ProblemBytes - run - snapshot
}
