package presets

import "context"

// Progress is told what a slow build is doing, and how much of that is done,
// from 0 to 1.
type Progress func(doing string, done float64)

// A Builder turns scenarios into plans, and keeps the latest problems for
// reuse. Its zero value is ready, and goroutines may share it. It must not be
// copied after use.
type Builder struct {
	Limits Limits

	problems cache
}

// Check refuses a scenario that is past the limits, as far as that shows
// without building its problem.
func (b *Builder) Check(s *Scenario) error {
	return inFile(s.file, b.Limits.inForce().checkScenario(s))
}

// Build makes the scenario's plan; progress may be nil. Unless ctx has ended,
// an error is an [*Error].
func (b *Builder) Build(ctx context.Context, s *Scenario, progress Progress) (*Built, error) {
	if err := b.Check(s); err != nil {
		return nil, err
	}
	if progress == nil {
		progress = func(string, float64) {}
	}
	w, limits := &workshop{ctx: ctx, dataPath: s.dataPath(), progress: progress}, b.Limits.inForce()
	made, err := b.problems.get(ctx, s.problemKey(), func() (*instance, error) { return w.make(s.problem) })
	if err == nil {
		err = limits.checkSize(s, made.problem.Dim(), made.bytes)
	}
	if err != nil {
		return nil, inFile(s.file, err)
	}
	return assemble(s, made, limits)
}

func (l Limits) checkScenario(s *Scenario) error {
	if len(s.events) > l.Events {
		return tooManyEvents(s.events[l.Events].line, len(s.events), l.Events)
	}
	for _, p := range s.parts() {
		if err := l.check(p.arguments(*p.table)); err != nil {
			return err
		}
	}
	a := problemSection.arguments(s.problem)
	return l.checkSize(s, a.whole("dim"), problemOf(s.problem).estimate(a))
}
