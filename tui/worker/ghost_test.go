package worker_test

import (
	"fmt"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
	"driftscope/tui/worker"
)

// course spells out the gradient norms of a history from iteration k on.
func course(history []*core.Point, k int) string {
	var text strings.Builder
	for _, p := range history {
		if p.K >= k {
			fmt.Fprintln(&text, p.K, p.Stat(core.GradNorm), p.Stat(core.Calls))
		}
	}
	return text.String()
}

func TestAGhostIsTheRunWithoutTheChange(t *testing.T) {
	t.Parallel()
	const (
		own     = "[[event]]\nat = 300\nset = { noise.g = 2 }\n"
		rougher = "[[event]]\nat = 50\nset = { noise.b = 3 }\n"
	)
	change := func(d *driver) { d.set(worker.Now, "lane.1.step=0.05") }
	for name, c := range map[string]struct {
		do     func(*driver) // from iteration 50
		from   int
		events string // of the baseline, beside the scenario's own
		shared bool   // the second lane has a ghost too
	}{
		"one change":       {do: change, from: 50},
		"several":          {do: func(d *driver) { change(d); d.steps(9); d.Choose(presets.MethodMenu, "adam", 0, worker.Now) }, from: 50},
		"the noise":        {do: func(d *driver) { d.set(worker.Now, "noise.b=3") }, from: 50, shared: true},
		"under new noise":  {do: func(d *driver) { d.set(worker.Now, "noise.b=3"); d.steps(9); change(d) }, from: 59, events: rougher},
		"a fork":           {do: func(d *driver) { d.set(worker.Now, "noise.b=3"); d.set(20, "lane.1.step=0.05") }, from: 20},
		"a later fork":     {do: func(d *driver) { change(d); d.steps(99); d.set(70, "lane.1.step=0.1") }, from: 50},
		"an undo":          {do: func(d *driver) { change(d); d.steps(9); d.set(worker.Now, "noise.b=3"); d.steps(9); d.Undo() }, from: 50},
		"a replay":         {do: func(d *driver) { change(d); d.play(); d.Replay() }, from: 50},
		"after the end":    {do: func(d *driver) { d.play(); change(d); d.set(worker.Now, "lane.1.step=0.1") }},
		"raced from start": {do: func(d *driver) { change(d); d.steps(9); d.RaceGhost() }},
	} {
		t.Run(name, func(t *testing.T) {
			d := start(t, race+own)
			d.steps(50)
			c.do(d)
			f := d.play()
			baseline := start(t, race+c.events+own).play()
			if got := course(f.Lanes[0].Ghost, 0); got != course(baseline.Lanes[0].History, c.from) || f.GhostFrom != c.from {
				t.Errorf("the ghost parts at %d, and is\n%.300s", f.GhostFrom, got)
			}
			if (len(f.Lanes[1].Ghost) > 0) != c.shared {
				t.Errorf("the second lane's ghost has %d points", len(f.Lanes[1].Ghost))
			}
		})
	}
}

func TestAGhostKeepsLevelAndGoesWithItsChange(t *testing.T) {
	d := start(t, race)
	d.steps(50)
	d.set(worker.Now, "lane.1.step=0.05")
	if ghost := d.steps(7).Lanes[0].Ghost; len(ghost) == 0 || ghost[len(ghost)-1].K != 57 {
		t.Errorf("the ghost has %d points", len(ghost))
	}
	if f := d.settle(d.RaceGhost()); events(f) != "" || f.Scenario.Get("lane.1.step").String() != "0.05" {
		t.Errorf("the race is\n%s", f.Scenario.TOML(""))
	}
	d.Pause(true)
	d.Undo()
	d.Undo()
	if f := d.steps(7); len(f.Lanes[0].Ghost) > 0 {
		t.Error("the ghost outlived its change")
	}
}

// A change to a finished run must not be overruled by the events that led the lane there.
func TestAChangeAfterTheEndIsOfTheLaneAsItEnded(t *testing.T) {
	d := start(t, race+"[[event]]\nat = 10\nset = { lane.1.step = 0.1 }\n")
	d.play()
	f := d.settle(d.Swap(presets.RaiseStep, 0, worker.Now))
	if step, was := f.Lanes[0].Now.Stat(core.Step).Mean, f.Lanes[0].Ghost[0].Stat(core.Step).Mean; step != 0.2 || was != 0.1 {
		t.Errorf("it ends with the step %g, beside a ghost that began with %g", step, was)
	}
}

func TestAScenarioCanAskForGhosts(t *testing.T) {
	const event = "[[event]]\nat = 100\nset = { lane.2.step_scale = 2 }\n"
	want := course(start(t, race).play().Lanes[1].History, 100)
	if got := course(start(t, race+"[view]\nghost = true\n"+event).play().Lanes[1].Ghost, 0); got != want {
		t.Errorf("the ghost is\n%.300s", got)
	}
	if f := start(t, race+event).play(); len(f.Lanes[1].Ghost) > 0 {
		t.Error("there is a ghost unasked")
	}
}

func TestACheaperUpdateLengthensARunUnderABudget(t *testing.T) {
	t.Parallel()
	const source = "format = 1\nbudget = 900\ntrials = 4\nproblem.name = 'convex'\nnoise.name = 'gaussian'\n[[lane]]\nmethod = 'sgd'\nstep = 0.05\nbatch = 10\n"
	d := start(t, source)
	d.steps(20)
	d.set(worker.Now, "lane.1.batch=1")
	f := d.play()
	saved := start(t, source+"[[event]]\nat = 20\nset = { lane.1.batch = 1 }\n").play()
	if got := f.Lanes[0].Now; f.Last != 710 || got.Stat(core.Calls).Mean != 900 || got.Stat(core.Gap) != saved.Lanes[0].Now.Stat(core.Gap) {
		t.Errorf("the run ends at %d with %v calls", f.Last, got.Stat(core.Calls).Mean)
	}
	if ghost := f.Lanes[0].Ghost; ghost[len(ghost)-1].K != 89 {
		t.Errorf("the ghost ends at %d", ghost[len(ghost)-1].K)
	}
	if f = d.settle(d.Undo()); f.Last != 89 || d.play().Lanes[0].Now.K != 89 {
		t.Errorf("after an undo the run ends at %d", f.Last)
	}
}

func TestARunEndsWithItsBudgetAndASpentLaneStartsAgain(t *testing.T) {
	t.Parallel()
	d := start(t, "format = 1\nbudget = 2000\nproblem.name = 'convex'\nnoise.name = 'gaussian'\n"+
		"lane = [{ method = 'sgd', batch = 100 }, { method = 'page', batch = 10 }]")
	if f := d.steps(30); f.Last > 500 {
		t.Errorf("the run is expected to last until %d", f.Last)
	}
	ticket := d.Set([]presets.Assignment{{Key: "lane.1.step", Value: catalogue.Number(0.01)}}, worker.Now)
	if f := d.until(func(f *worker.Frame) bool { return f.Applied >= ticket }); !strings.Contains(f.Notice.Text, "started again") {
		t.Errorf("a change to a spent lane gives %q", f.Notice.Text)
	}
	if f := d.play(); f.K != f.Lanes[1].Now.K || f.Last != f.K {
		t.Errorf("the run ends at %d of %d, and its longest lane at %d", f.K, f.Last, f.Lanes[1].Now.K)
	}
}

func TestAChangeThatALaneCannotPayForStartsAgain(t *testing.T) {
	t.Parallel()
	d := start(t, "format = 1\nbudget = 100\nproblem.name = 'convex'\nnoise.name = 'gaussian'\nlane = [{ method = 'sgd' }]")
	d.steps(70)
	ticket := d.Set([]presets.Assignment{{Key: "lane.1.batch", Value: catalogue.Number(40)}}, worker.Now)
	if f := d.until(func(f *worker.Frame) bool { return f.Applied >= ticket }); !strings.Contains(f.Notice.Text, "started again") {
		t.Errorf("the change gives %q", f.Notice.Text)
	}
	if f := d.play(); f.Horizon != 99 || f.Last != 1 {
		t.Errorf("the run ends at %d, and its charts at %d", f.Last, f.Horizon)
	}
}

func TestAnEndThatOnlyTheBudgetTellsIsShownAndReturnedTo(t *testing.T) {
	t.Parallel()
	d := start(t, "format = 1\nbudget = 400\ntrials = 4\nproblem.name = 'convex'\nnoise.name = 'gaussian'\nlane = [{ method = 'page' }]")
	for range 12 {
		d.Faster()
	}
	d.Slower() // so that bursts are short
	end := d.settle(d.Pause(false)).K
	d.Set([]presets.Assignment{{Key: "lane.1.step", Value: catalogue.Number(0.01)}}, worker.Now)
	if f := d.settle(d.Undo()); f.Status != worker.Finished || f.K != end {
		t.Errorf("after an undo the run is %v at %d, and had ended at %d", f.Status, f.K, end)
	}
}
