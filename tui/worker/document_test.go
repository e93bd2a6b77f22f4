package worker_test

import (
	"errors"
	"strings"
	"testing"

	"driftscope/presets"
	"driftscope/tui/worker"
)

func TestAReplayKeepsTheWorkAndAResetDropsIt(t *testing.T) {
	d := start(t, race)
	loaded := string(d.Scenario().TOML(""))
	d.steps(10)
	d.WriteMethod("[method.mine]\nmove = 'x = x - step*sign(v)' # by sign", 0, worker.Now)
	d.Caption("Mine.", 10)
	d.Look(presets.View{Lane: 1}, presets.View{Lane: 2}, 10)
	first := d.play()
	work := string(d.Scenario().TOML(""))
	for _, want := range []string{"# by sign", "Mine.", `"lane.1.method" = "mine"`, "lane = 2"} {
		if !strings.Contains(work, want) {
			t.Errorf("%s is not in\n%s", want, work)
		}
	}
	if f := d.settle(d.Replay()); f.Run == first.Run || string(d.Scenario().TOML("")) != work || results(f.Lanes[0].Report) != results(first.Lanes[0].Report) {
		t.Errorf("the replay is\n%s", d.Scenario().TOML(""))
	}
	if f := d.settle(d.Reset()); string(d.Scenario().TOML("")) != loaded || f.Unsaved {
		t.Errorf("after a reset it is\n%s", d.Scenario().TOML(""))
	}
	if f := d.settle(d.Undo()); events(f) != events(first) {
		t.Errorf("undo brought back %s", events(f))
	}
}

func TestOnlyTrueCaptionsAreSaved(t *testing.T) {
	d := start(t, race+"[[event]]\nat = 5\nsay = 'Before.'\n[[event]]\nat = 90\nsay = 'After.'\nview.lane = 2\nset.noise.g = 2\n")
	d.steps(10)
	d.set(worker.Now, "lane.1.step=0.05")
	d.steps(10)
	d.settle(d.Caption("Mine.", 20))
	saved := string(d.Scenario().TOML(""))
	for words, kept := range map[string]bool{"Before.": true, "Mine.": true, `"noise.g" = 2`: true, "After.": false, "view": false} {
		if strings.Contains(saved, words) != kept {
			t.Errorf("%s should be kept: %v, in\n%s", words, kept, saved)
		}
	}
}

func TestTheDraftIsTheLatestChangedScenario(t *testing.T) {
	d := start(t, race)
	expect := func(when string, changed, unsaved bool) {
		t.Helper()
		d.settle(d.Pause(true))
		if draft, got := d.Draft(); (draft != nil) != changed || got != unsaved || changed && len(draft.Events()) != 1 {
			t.Errorf("%s the draft is %v, and unsaved is %v", when, draft, got)
		}
	}
	expect("at first", false, false)
	d.set(worker.Now, "noise.b=3")
	_ = d.Save(func(*presets.Scenario) error { return errors.New("the disk is full") })
	expect("after a failed save", true, true)
	d.Load(parse(t, race))
	d.Pause(true)
	d.OpenMenu(presets.MethodMenu, 1, 0, worker.Now)
	d.Try("")
	expect("after a look at another scenario", true, true)
	d.settle(d.Undo())
	_ = d.Save(func(*presets.Scenario) error { return nil })
	expect("after saving", true, false)
}
