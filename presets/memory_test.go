package presets

import (
	"fmt"
	"strings"
	"testing"
)

func TestAStudyGetsWhatTheRunOnScreenLeaves(t *testing.T) {
	s := formulaScenario(t, "problem.name=cosh", "problem.dim=100000", "trials=48")
	onScreen := build(t, s)
	run, snapshot := onScreen.Plan.Memory()
	if beside := must(sharedBuilder.Beside(run+snapshot).Build(t.Context(), s, nil))(t); beside.Plan.Problem != onScreen.Plan.Problem {
		t.Error("the study has a problem of its own")
	}
	if _, err := sharedBuilder.Beside(MaxMemory-run).Build(t.Context(), s, nil); err == nil || !strings.Contains(err.Error(), "the run on screen leaves") {
		t.Errorf("with no room for the problem: %v", err)
	}
}

func TestATypedMethodsStateCountsAsMemory(t *testing.T) {
	source := "format = 1\ntrials = 48\nproblem = {name = 'cosh', dim = 100000}\n[[lane]]\nmethod = 'sgd'\n[method.hoard]\n"
	for i := range 20 {
		source += fmt.Sprintf("state.m%d = 'x'\n", i)
	}
	source += "move = 'x = x - step*v"
	for i := range 20 {
		source += fmt.Sprintf("; m%d = m%[1]d + x", i)
	}
	s := must(parseText(source + "'"))(t)
	b, hoard := build(t, s), assignments(t, "lane.1.method=hoard")
	_, atStart := sharedBuilder.Build(t.Context(), must(s.With(hoard...))(t), nil)
	_, later := b.WithEvents(Event{At: 5, Set: hoard})
	for _, err := range []error{atStart, later} {
		if err == nil || !strings.Contains(err.Error(), "of memory") {
			t.Errorf("got %v", err)
		}
	}
}

func TestARefusalNamesTheMemoryThatServes(t *testing.T) {
	s := formulaScenario(t, "problem.name=cosh", "problem.dim=100000", "trials=200")
	err := sharedBuilder.Check(s)
	_, advice, _ := strings.Cut(fmt.Sprint(err), "--memory ")
	var gibibytes int64
	if _, failed := fmt.Sscanf(advice, "%dGiB", &gibibytes); failed != nil {
		t.Fatalf("no advice in %v", err)
	}
	within := func(l Limits) error { return (&Builder{Limits: l}).Check(s) }
	if less, advised := within(Limits{Memory: (gibibytes - 1) << 30}), within(Limits{Memory: gibibytes << 30}); less == nil || advised != nil {
		t.Errorf("%d GiB gives %v, and one less gives %v", gibibytes, advised, less)
	}
	if err := within(Limits{NoFiles: true}); err == nil || strings.Contains(err.Error(), "--memory") {
		t.Errorf("a visitor is told: %v", err)
	}
}
