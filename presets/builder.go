package presets

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/instance"
	"driftscope/presets/internal/schema"
)

// Progress is told what a slow build is doing, and how much of that is done,
// from 0 to 1.
type Progress func(doing string, done float64)

// A Builder turns scenarios into plans, and keeps the latest problems for
// reuse. Its zero value is ready, and goroutines may share it. It must not be
// copied after use.
type Builder struct {
	Limits Limits
	// Python names the interpreter for python problems and optimizers, and is the consent to run their code.
	// While it is "", they are refused.
	Python string
	// Processes is the most interpreters that a problem runs at once, or 0 for one on each core.
	Processes int
	// Output, unless nil, takes what that code prints, from any goroutine.
	Output io.Writer
	// Frozen keeps a problem as it was first built when its files change, so that a study sees one
	// version of it.
	Frozen bool
	// Admit, unless nil, may refuse a problem for the files that it has read beside those that its settings name.
	Admit func(files []string) error

	problems   instance.Cache
	optimizers optimizerHost
	lender     *Builder // whose problems it uses instead, or nil
}

// Beside returns a builder for studies, which shares b's problems and leaves this many bytes of
// its memory limit to a run on screen.
func (b *Builder) Beside(held int64) *Builder {
	limits := b.Limits.inForce()
	limits.Memory, limits.beside, limits.held = max(1, limits.Memory-held), true, held
	return &Builder{Limits: limits, Python: b.Python, Processes: b.Processes, Output: b.Output, Frozen: b.Frozen, Admit: b.Admit, lender: cmp.Or(b.lender, b)}
}

// Check refuses a scenario that is past the limits, as far as that shows
// without building its problem.
func (b *Builder) Check(s *Scenario) error {
	return schema.InFile(s.file, b.Limits.inForce().checkScenario(s))
}

// Build makes the scenario's plan; progress may be nil. Unless ctx has ended,
// an error is an [*Error].
func (b *Builder) Build(ctx context.Context, s *Scenario, progress Progress) (*Built, error) {
	return Settle(s, func(s *Scenario) (*Built, error) { return b.build(ctx, s, progress) })
}

func (b *Builder) build(ctx context.Context, s *Scenario, progress Progress) (*Built, error) {
	if err := b.Check(s); err != nil {
		return nil, err
	}
	if progress == nil {
		progress = func(string, float64) {}
	}
	limits := b.Limits.inForce()
	problems := &cmp.Or(b.lender, b).problems
	get := problems.Get
	if b.Frozen {
		get = problems.GetFrozen
	}
	made, err := get(ctx, s.locatedProblem(), catalogue.Host{Progress: progress, Python: b.Python, Processes: b.Processes, Output: b.Output})
	if err == nil && b.Admit != nil {
		err = schema.Blame(0, "", b.Admit(made.Files))
	}
	if err == nil {
		err = limits.checkSize(s, made.Problem.Dim(), made.Bytes)
	}
	if err != nil {
		return nil, schema.InFile(s.file, s.respellError(err))
	}
	if err := refute(s, made, made.Lowest); err != nil {
		return nil, err
	}
	if made.Problem.Rows() > 0 && s.impliesSampling() {
		if s, err = s.With(Assignment{Key: "noise.name", Value: Text("sampling")}); err != nil {
			return nil, err
		}
	}
	loaded, err := b.loadOptimizers(ctx, s, made.Problem, progress)
	if err != nil {
		return nil, err
	}
	return assemble(s, made, loaded, limits)
}

// Close releases what the problems that it keeps hold outside Go's memory, such as processes. Call
// it when their runs are over. A problem that it no longer keeps is closed once nothing uses it.
func (b *Builder) Close() error { return errors.Join(b.problems.Close(), b.optimizers.close()) }

func (l Limits) checkScenario(s *Scenario) error {
	if len(s.events) > l.Events {
		return tooManyEvents(s.events[l.Events].line, len(s.events), l.Events)
	}
	for _, p := range s.settings.Parts() {
		if err := l.check(p.Args(*p.Table)); err != nil {
			return err
		}
	}
	a := schema.Problem.Args(s.settings.Problem)
	return l.checkSize(s, a.Whole(schema.KeyFor(a.Parameters, catalogue.RoleDim)), instance.Estimate(a.Given))
}

// impliesSampling reports whether the file names no noise, and yet gives a lane a batch, or some to search.
func (s *Scenario) impliesSampling() bool {
	setsBatch := func(e Event) bool {
		return !e.User && slices.ContainsFunc(e.Set, func(a Assignment) bool { return strings.HasSuffix(a.Key, ".batch") })
	}
	hasBatch := func(lane schema.Table) bool { return lane.Has("batch") || lane.Has(schema.SearchPrefix+"batch") }
	return !s.settings.Noise.Has("name") && (slices.ContainsFunc(s.settings.Lanes, hasBatch) || slices.ContainsFunc(s.events, setsBatch))
}
