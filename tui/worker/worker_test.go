package worker_test

import (
	"context"
	"math"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/seeded"
	"driftscope/presets"
	"driftscope/tui/worker"
)

func start(t *testing.T, source string) *driver {
	d := paused(t, source, worker.Options{})
	t.Cleanup(d.Close)
	return d
}

func TestSavedScenarioGivesTheBitsThatWereWatched(t *testing.T) {
	source := strings.Replace(race, "400", "120", 1) + "[[event]]\nat = 50\npause = true\nset = { lane.1.step = 0.02, noise.b = 2 }\n"
	seeded.Check(t, func(t *rapid.T) {
		d := paused(t, source, worker.Options{CheckpointMemory: rapid.SampledFrom([]int64{0, 1, 60_000}).Draw(t, "memory")})
		defer d.Close()
		for range rapid.IntRange(1, 25).Draw(t, "keys") {
			swap, lane := presets.Swap(rapid.IntRange(0, int(presets.LowerStep)).Draw(t, "swap")), rapid.IntRange(0, 1).Draw(t, "lane")
			menu := rapid.SampledFrom([]presets.Menu{presets.MethodMenu, presets.ScheduleMenu, presets.NoiseMenu}).Draw(t, "menu")
			switch rapid.IntRange(0, 13).Draw(t, "key") {
			case 0, 1, 2:
				d.steps(rapid.IntRange(1, 30).Draw(t, "steps"))
			case 3, 4:
				d.Swap(swap, lane, worker.Now)
			case 5:
				d.OpenMenu(menu, 1, lane, worker.Now)
			case 6:
				d.OpenMenu(menu, -1, lane, rapid.IntRange(0, 120).Draw(t, "cursor"))
			case 11:
				d.RaceGhost()
			case 12:
				d.Reset()
			case 7:
				d.Swap(swap, lane, rapid.IntRange(0, 120).Draw(t, "cursor"))
			case 8:
				d.Undo()
			case 9:
				d.play()
			case 10:
				d.Rewrite(func(s *presets.Scenario) (*presets.Scenario, error) { return s.DuplicateLane(lane) })
			default:
				d.Replay()
			}
		}
		for d.play().Status != worker.Finished {
			continue
		}
		saved := string(d.Scenario().TOML(""))
		built, err := new(presets.Builder).Build(context.Background(), parse(t, saved), nil)
		if err != nil {
			t.Fatal(err)
		}
		replay, err := core.Simulate(context.Background(), built.Plan, core.Options{History: true})
		if err != nil {
			t.Fatal(err)
		}
		for i, lane := range d.frame.Lanes {
			if results(lane.Report) != results(replay.Report(i)) {
				t.Fatalf("lane %d differs on replaying\n%s", i+1, saved)
			}
		}
	})
}

func TestKeysAtOneIterationMakeOneEvent(t *testing.T) {
	d := start(t, race)
	d.steps(5)
	d.Swap(presets.RaiseB, 0, worker.Now)
	f := d.settle(d.Swap(presets.RaiseStep, 0, worker.Now))
	want := "B 1 → 2; lane 1: step 0.01 → 0.02; lane 2: step 0.0456 → 0.0297" // 1/(2√(1.1² + B²) · 402^⅓)
	if len(f.Marks) != 1 || f.Marks[0] != (worker.Mark{K: 5, Text: want, User: true}) || f.NoiseSince != 5 {
		t.Errorf("marks %+v, want %q", f.Marks, want)
	}
	if step := f.Lanes[0].Now.Stat(core.Step).Mean; step != 0.02 || f.K != 5 {
		t.Errorf("at %d the step shows as %g", f.K, step)
	}
	d.Swap(presets.LowerB, 0, worker.Now)
	if f := d.settle(d.Swap(presets.LowerStep, 0, worker.Now)); events(f) != "" {
		t.Errorf("changes that cancel left %s", events(f))
	}
}

func TestForkAndUndo(t *testing.T) {
	d := start(t, race+"[[event]]\nat = 300\nset = { noise.g = 2 }\n")
	d.steps(200)
	d.set(worker.Now, "noise.b=3")
	first := d.play()
	d.Pause(true)

	f := d.set(123, "lane.1.step=0.5")
	if want := "123 [lane.1.step = 0.5] 300 [noise.g = 2]"; f.K != 123 || events(f) != want || f.Run != first.Run {
		t.Errorf("forked to %d with %s, want %s", f.K, events(f), want)
	}
	if lane := f.Lanes[0]; len(lane.History) != 123 {
		t.Errorf("%d points", len(lane.History))
	}
	d.steps(40)
	if f = d.settle(d.Undo()); f.Status != worker.Finished || events(f) != events(first) || results(f.Lanes[0].Report) != results(first.Lanes[0].Report) {
		t.Errorf("undo gave status %d at %d with %s", f.Status, f.K, events(f))
	}
	if f = d.settle(d.Undo()); f.K != 200 || events(f) != "300 [noise.g = 2]" || len(f.Marks) != 0 || f.CanUndo {
		t.Errorf("the second undo gave %d with %s", f.K, events(f))
	}
	if f = d.settle(d.Undo()); !f.Notice.Bad {
		t.Error("a third undo was not refused")
	}
}

func TestChangeAfterTheEndRestartsWithIt(t *testing.T) {
	d := start(t, race)
	d.steps(10)
	d.set(worker.Now, "noise.b=3")
	first := d.play()
	f := d.set(worker.Now, "lane.1.step=0.05")
	if f.Run == first.Run || events(f) != "10 [noise.b = 3]" || f.Lanes[0].First.Step != 0.05 || len(f.Lanes[0].Ghost) == 0 {
		t.Errorf("run %d after %d:\n%s", f.Run, first.Run, f.Scenario.TOML(""))
	}
	if want := "started again with lane 1: step 0.01 → 0.05"; f.Notice.Text != want {
		t.Errorf("the notice is %q, want %q", f.Notice.Text, want)
	}
}

func TestScenarioEventsGiveWayAndReturnOnReset(t *testing.T) {
	d := start(t, race+"[[event]]\nat = 300\nset = { noise.b = 2, lane.1.step = 0.1 }\n")
	d.steps(3)
	if f := d.set(worker.Now, "noise.name=rough"); events(f) != "3 [noise.name = rough] 300 [lane.1.step = 0.1]" || !strings.Contains(f.Notice.Text, "noise.b") {
		t.Errorf("got %s, and the notice %q", events(f), f.Notice.Text)
	}
	if f := d.settle(d.Reset()); events(f) != "300 [noise.b = 2 lane.1.step = 0.1]" || f.K != 0 {
		t.Errorf("restarted to %d with %s", f.K, events(f))
	}
}

func TestSettingsThatAreNotEvents(t *testing.T) {
	d := start(t, race)
	first := d.steps(3)
	if f := d.set(worker.Now, "title=Mine", "view.seconds=4"); f.Run != first.Run || f.K != 3 || f.Settings.Title() != "Mine" || f.Pace != 100 {
		t.Errorf("a title gave run %d at %d, pace %g", f.Run, f.K, f.Pace)
	}
	if f := d.set(worker.Now, "trials=5"); f.Run == first.Run || f.K != 0 || f.Lanes[0].Now.Alive != 5 {
		t.Errorf("new trials gave run %d at %d", f.Run, f.K)
	}
	f := d.set(worker.Now, "problem.name=cosh", "problem.start=1,2")
	if !f.Notice.Bad || f.Notice.Ticket != f.Applied || !strings.Contains(f.Notice.Text, "has 2 numbers") || f.Settings.Problem().Name != "nonconvex" {
		t.Errorf("a start of the wrong length gave %+v", f.Notice)
	}
	f = d.set(worker.Now, "problem.name=cosh")
	if f.Notice.Bad || !strings.Contains(f.Notice.Text, "lane.2.schedule") || f.Settings.Problem().Name != "cosh" {
		t.Errorf("a problem that lane 2's schedule cannot run on gave %+v", f.Notice)
	}
}

func TestEventWaitsForAKey(t *testing.T) {
	d := start(t, race+"[[event]]\nat = 77\nsay = \"Look.\"\npause = true\n")
	if f := d.play(); f.Status != worker.Waiting || f.K != 77 || f.Marks[0].Say != "Look." {
		t.Errorf("status %d at %d", f.Status, f.K)
	}
	if f := d.settle(d.TogglePause()); f.Status != worker.Finished {
		t.Errorf("status %d at %d", f.Status, f.K)
	}
}

// One batch would take hours, so the test ends only if commands get through in the middle of it.
func TestCommandsReachIntoAHugeBatch(t *testing.T) {
	t.Parallel()
	d := start(t, strings.Replace(race, "dim = 3", "dim = 20000\nrotate = false", 1))
	d.set(worker.Now, "noise.name=rough", "lane.1.batch=1e6")
	for range 3 {
		ticket := d.Step()
		d.until(func(f *worker.Frame) bool { return f.Applied >= ticket })
	}
	if f := d.set(worker.Now, "lane.1.batch=1"); f.K != 0 {
		t.Errorf("the run is at %d", f.K)
	}
	if f := d.steps(2); f.K != 2 || f.Lanes[0].Now.Stat(core.Calls).Mean != 3 || !strings.Contains(f.Notice.Text, "no ghost") {
		t.Errorf("%g calls at %d", f.Lanes[0].Now.Stat(core.Calls).Mean, f.K)
	}
}

// The clock here is synctest's, on which computing takes no time.
func TestPace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := start(t, race)
		silent, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		if _, ok := d.Next(silent, d.frame); ok {
			t.Error("a paused run sent a frame")
		}
		for _, c := range []struct {
			keys []func() worker.Ticket
			pace float64
		}{{nil, 20}, {[]func() worker.Ticket{d.Faster}, 50}, {[]func() worker.Ticket{d.Slower, d.Slower, d.Slower}, 5}} {
			for _, key := range c.keys {
				key()
			}
			from := d.frame.K
			d.Pause(false)
			time.Sleep(4 * time.Second)
			if f := d.settle(d.Pause(true)); f.Pace != c.pace || math.Abs(float64(f.K-from)-4*c.pace) > 3 {
				t.Errorf("%d updates in 4 s at pace %g, want pace %g", f.K-from, f.Pace, c.pace)
			}
		}
	})
}

func TestEverySubscriberGetsTheLatestFrame(t *testing.T) {
	d := start(t, race)
	seen, got := d.frame, make(chan *worker.Frame)
	for range 3 {
		go func() { f, _ := d.Next(t.Context(), seen); got <- f }()
	}
	last := d.steps(5)
	for range 3 {
		if f := <-got; f == nil || f == seen {
			t.Errorf("a waiting subscriber got %p after %p", f, seen)
		}
	}
	if f, _ := d.Next(t.Context(), seen); f != last {
		t.Errorf("a late subscriber got the frame at %d", f.K)
	}
}
