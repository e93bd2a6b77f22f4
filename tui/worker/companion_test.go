package worker_test

import (
	"fmt"
	"math"
	"testing"

	"driftscope/core"
	"driftscope/tui/worker"
)

const stormLane = `
format = 1
iterations = 1000
trials = 2
problem = { name = "convex", dim = 3 }
noise = { name = "gaussian" }
[[lane]]
method = "storm"
schedule = "constant"
step = 0.01
mix = 0.75
[[event]]
at = 600
pause = true
`

func companionOf(f *worker.Frame) (distances []float64) {
	for _, p := range f.Lanes[0].History {
		distances = append(distances, p.Stat(core.Companion).Mean)
	}
	return distances
}

func TestTheCompanionIsTheSameWheneverItIsAskedFor(t *testing.T) {
	early, late := paused(t, stormLane, worker.Options{}), paused(t, stormLane, worker.Options{})
	defer early.Close()
	defer late.Close()
	early.settle(early.FollowCompanion(true))
	want, without := early.play(), late.play()
	if all, none := companionOf(want), companionOf(without); !(all[len(all)-1] > 0) || !math.IsNaN(none[len(none)-1]) {
		t.Fatalf("when asked for it is %v, and when not %v", all, none)
	}
	same := func(when string, got *worker.Frame) {
		t.Helper()
		if got.K != want.K || got.Status != want.Status || results(got.Lanes[0].Report) != results(want.Lanes[0].Report) ||
			fmt.Sprint(companionOf(got)) != fmt.Sprint(companionOf(want)) {
			t.Errorf("%s, at %d with status %v, the companion is %v; want %v", when, got.K, got.Status, companionOf(got), companionOf(want))
		}
	}
	late.Pause(true)
	late.set(300, "noise.sigma=2")
	late.settle(late.FollowCompanion(true))
	late.settle(late.Undo())
	if f := late.frame; f.K != 600 || fmt.Sprint(companionOf(f)) != fmt.Sprint(companionOf(want)) {
		t.Errorf("back on a branch that had no companion, at %d it is %v", f.K, companionOf(f))
	}
	early.settle(early.FollowCompanion(false))
	same("asked for again", early.settle(early.FollowCompanion(true)))
	want = early.play()
	late.settle(late.FollowCompanion(false))
	if distances := companionOf(late.play()); !math.IsNaN(distances[len(distances)-1]) {
		t.Errorf("given up, it goes on: %v", distances)
	}
	same("asked for at the end", late.settle(late.FollowCompanion(true)))
}
