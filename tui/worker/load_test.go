package worker_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/tui/worker"
)

func TestLeavingAChangedRunCanBeUndone(t *testing.T) {
	d := start(t, race)
	d.steps(30)
	left := d.set(worker.Now, "noise.b=3")
	other := strings.Replace(race, "dim = 3", "dim = 4", 1)
	if f := d.settle(d.Load(parse(t, other+"[view]\nseconds = 0.01"))); !strings.Contains(f.Notice.Text, "u returns") {
		t.Errorf("the notice is %q", f.Notice.Text)
	}
	d.Load(parse(t, other)) // passing through another does not lose it
	d.Pause(true)
	f := d.settle(d.Undo())
	if f.Loaded != left.Loaded || f.K != 30 || f.Pace != left.Pace || events(f) != events(left) || results(f.Lanes[1].Report) != results(left.Lanes[1].Report) {
		t.Errorf("undo gave %s at %d, pace %g", events(f), f.K, f.Pace)
	}
}

func TestRecordingKeepsEveryChangedScenario(t *testing.T) {
	d := paused(t, "title = 'first'\n"+race, worker.Options{Record: true})
	defer d.Close()
	titles := func() (titles []string) {
		for _, s := range d.Recording() {
			titles = append(titles, s.Title())
		}
		return titles
	}
	if !slices.Equal(titles(), []string{"first"}) {
		t.Errorf("with no change: %v", titles())
	}
	for _, title := range []string{"untouched", "undone", "second", "last"} {
		if playing := d.frame.Scenario.Title(); playing != "untouched" {
			if d.set(worker.Now, "noise.b=3"); playing == "undone" {
				d.Undo()
			}
		}
		d.Load(parse(t, "title = '"+title+"'\n"+race))
		d.settle(d.Pause(true))
	}
	if !slices.Equal(titles(), []string{"first", "second"}) {
		t.Errorf("recorded %v", titles())
	}
}

func TestAForkGoesOnAsTheOriginalDoes(t *testing.T) {
	source := paused(t, race, worker.Options{Pool: core.NewPool(4), Forkable: func(*presets.Scenario) bool { return true }})
	defer source.Close()
	source.steps(100)
	source.set(worker.Now, "lane.1.method=adam")
	from := source.steps(55)
	end := source.play()
	for _, workers := range []int{1, 3} {
		fork := &driver{Worker: worker.Start(t.Context(), worker.Options{Pool: core.NewPool(workers)}), t: t}
		if f := fork.settle(fork.Fork(from)); f.K != 155 || f.Status != worker.Paused || f.Marks[0] != from.Marks[0] || f.Run != from.Run {
			t.Errorf("the fork is at %d with status %d", f.K, f.Status)
		}
		for i, lane := range fork.play().Lanes {
			if results(lane.Report) != results(end.Lanes[i].Report) {
				t.Errorf("on %d workers, lane %d differs", workers, i+1)
			}
		}
		if f := fork.settle(fork.Fork(fork.frame)); !f.Notice.Bad {
			t.Error("a run that may not be forked was")
		}
	}
}

func TestCaptions(t *testing.T) {
	d := start(t, race)
	d.steps(10)
	d.set(worker.Now, "noise.b=3")
	d.steps(10)
	d.Caption("Erlier.", 5)
	d.Caption("Earlier.", 5)
	d.Caption("Now.", 20)
	says := func(f *worker.Frame) (says []string) {
		for _, m := range f.Marks {
			says = append(says, m.Say+m.Text[:min(len(m.Text), 7)])
		}
		return says
	}
	if f := d.set(worker.Now, "noise.b=4"); f.K != 20 || !slices.Equal(says(f), []string{"Earlier.", "B 1 →", "Now.", "B 3 →"}) {
		t.Errorf("at %d: %q", f.K, says(f))
	}
	if f := d.settle(d.Caption("", 5)); len(f.Marks) != 3 {
		t.Errorf("after removing one: %q", says(f))
	}
	if f := d.settle(d.Undo()); len(f.Marks) != 4 || f.Marks[0].Say != "Earlier." {
		t.Errorf("after undoing that: %q", says(f))
	}
}

func TestClosingDropsALongQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, obeyed := start(t, race), 0
		for range 1000 {
			d.Rewrite(func(*presets.Scenario) (*presets.Scenario, error) {
				obeyed++
				time.Sleep(60 * time.Millisecond)
				return nil, errors.New("slow, and refused")
			})
		}
		if d.Close(); obeyed == 0 || obeyed > 3 {
			t.Errorf("%d commands were carried out", obeyed)
		}
	})
}
