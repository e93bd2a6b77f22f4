package worker_test

import (
	"math"
	"slices"
	"testing"

	"driftscope/presets"
	"driftscope/tui/worker"
)

func TestBrowsingIsOneChangeFromOnePlace(t *testing.T) {
	for name, c := range map[string]struct {
		finished bool
		at       int
	}{"now": {false, worker.Now}, "in the past": {true, 7}, "after the end": {true, worker.Now}} {
		t.Run(name, func(t *testing.T) {
			browse := func(names ...string) (d *driver, before, after *worker.Frame) {
				d = paused(t, race, worker.Options{})
				t.Cleanup(d.Close)
				if before = d.steps(20); c.finished {
					before = d.play()
				}
				d.OpenMenu(presets.MethodMenu, 1, 0, c.at)
				for _, name := range names {
					d.Try(name)
					after = d.play()
				}
				return d, before, after
			}
			_, _, direct := browse("adam")
			d, before, roundabout := browse("spider", "nstorm", "adam")
			if events(roundabout) != events(direct) || results(roundabout.Lanes[0].Report) != results(direct.Lanes[0].Report) ||
				roundabout.Settings.Lanes()[0].Method != "adam" {
				t.Errorf("browsing left the events %s, or other numbers than %s", events(roundabout), events(direct))
			}
			if got, want := len(roundabout.Lanes[0].Ghost), len(direct.Lanes[0].Ghost); got != want || got == 0 {
				t.Errorf("the ghost has %d points, want %d", got, want)
			}
			d.Pause(true)
			back := d.settle(d.Try(""))
			if events(back) != "" || back.CanUndo != before.CanUndo || results(back.Lanes[0].Report) != results(before.Lanes[0].Report) {
				t.Errorf("putting back left the events %q at %d", events(back), back.K)
			}
		})
	}
}

func TestMenuSaysWhatCannotRunAndClosesAtAnotherChange(t *testing.T) {
	d := paused(t, race, worker.Options{})
	defer d.Close()
	d.OpenMenu(presets.ScheduleMenu, 1, 1, worker.Now)
	f := d.settle(d.Try("strong-mean"))
	tried := slices.IndexFunc(f.Menu.Choices, func(c presets.Choice) bool { return c.Name == "strong-mean" })
	if refusal := f.Menu.Choices[tried].Refusal; refusal == "" || events(f) != "" {
		t.Errorf("the refusal is %q, and the events are %q", refusal, events(f))
	}
	raised := events(d.settle(d.Swap(presets.RaiseB, 0, worker.Now)))
	if f = d.settle(d.Try("constant")); f.Menu != nil || events(f) != raised {
		t.Errorf("the menu is still open, and the events are %s", events(f))
	}
}

func TestAChangeEndsTheNarration(t *testing.T) {
	d := paused(t, race+"[[event]]\nat = 100\nsay = \"One.\"\n[[event]]\nat = 200\nsay = \"Two.\"\npause = true\n", worker.Options{})
	defer d.Close()
	if f := d.settle(d.NextCaption()); f.K != 100 || f.Narration.Until != math.MaxInt {
		t.Fatalf("at %d, narrated until %d", f.K, f.Narration.Until)
	}
	d.Swap(presets.RaiseB, 0, worker.Now)
	if f := d.play(); f.Narration.Until != 100 || !f.Narration.Mutes(200) || f.Status != worker.Waiting {
		t.Errorf("at %d, narrated until %d", f.K, f.Narration.Until)
	}
	if f := d.settle(d.Undo()); f.Narration.Mutes(200) {
		t.Error("undo did not bring the narration back")
	}
	for typed, until := range map[string]int{"seed=5": -1, "title=Other": math.MaxInt} {
		if f := d.set(worker.Now, typed); f.Narration.Until != until {
			t.Errorf("after %s, narrated until %d", typed, f.Narration.Until)
		}
		d.Undo()
	}
}
