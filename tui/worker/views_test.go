package worker_test

import (
	"fmt"
	"testing"

	"driftscope/presets"
	"driftscope/tui/worker"
)

func TestLooksAreSavedAsTheScreenHadThem(t *testing.T) {
	d, lane := start(t, race), 1
	look := func(next int) {
		d.Look(presets.View{Lane: lane, XAxis: "calls"}, presets.View{Lane: next, XAxis: "calls"}, d.frame.K)
		lane = next
	}
	expect := func(when, want string) {
		t.Helper()
		got := ""
		for _, e := range d.Scenario().Events() {
			if !e.View.IsZero() {
				got += fmt.Sprintf("%d:%d%s ", e.At, e.View.Lane, e.View.XAxis)
			}
		}
		if got != want {
			t.Errorf("%s: %q, want %q", when, got, want)
		}
	}
	look(2)
	look(1)
	expect("there and back", "")
	for next := range 3 {
		d.steps(10)
		look(next + 2)
	}
	expect("on the way", "10:2 20:3 30:4 ")
	d.set(15, "noise.b=3")
	expect("after a fork", "10:2 15:4 ")
	if d.settle(d.Undo()).CanUndo {
		t.Error("a look is a step of undo")
	}
	expect("after undoing it", "10:2 15:4 ")
	d.set(worker.Now, "trials=2")
	expect("after a restart", "")
}
