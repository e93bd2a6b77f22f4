package worker

import (
	"testing"

	"driftscope/core"
	"driftscope/presets"
)

func build(tb testing.TB, preset string) *presets.Built {
	scenario, err := presets.Preset(preset)
	if err != nil {
		tb.Fatal(err)
	}
	built, err := new(presets.Builder).Build(tb.Context(), scenario, nil)
	if err != nil {
		tb.Fatal(err)
	}
	return built
}

func TestCheckpointsStayFewAndClose(t *testing.T) {
	plan := build(t, "cubic").Plan
	plan.Iterations, plan.Trials, plan.Lanes = core.MaxIterations, 1, plan.Lanes[:1]
	run, err := core.NewRun(plan, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	c := newCheckpoints(&plan, run.Last(), 1<<30)
	for run.K() < 200_000 {
		if err := run.Advance(t.Context(), c.nextAfter(run.K())); err != nil {
			t.Fatal(err)
		}
		c = c.offer(run)
		if k := run.K() - 1; len(c.saved) > mostCheckpoints || k > firstSpacing && k-c.latest(k).K() > max(firstSpacing, k/19) {
			t.Fatalf("at %d there are %d checkpoints, the last at %d", k, len(c.saved), c.latest(k).K())
		}
	}
}

// BenchmarkFork times a change in a finished run, just before a checkpoint, until its frame.
func BenchmarkFork(b *testing.B) {
	for _, preset := range []string{"phase-retrieval", "cubic", "geometries", "storm-rough", "storm-pl"} {
		b.Run(preset, func(b *testing.B) {
			w := Start(b.Context(), Options{})
			defer w.Close()
			settle := func(ticket Ticket) *Frame {
				for f := (*Frame)(nil); ; {
					var ok bool
					if f, ok = w.Next(b.Context(), f); !ok || f.Applied >= ticket && f.Status >= Paused {
						return f
					}
				}
			}
			built := build(b, preset)
			w.Load(built.Scenario)
			for range 12 {
				w.Faster()
			}
			last := settle(w.Faster()).Last
			settle(w.Pause(true))
			at := 32*newCheckpoints(&built.Plan, last, w.options.checkpointMemory(built)).spacing - 1
			for b.Loop() {
				settle(w.Swap(presets.RaiseStep, 0, min(at, last-1)))
				b.StopTimer()
				settle(w.Undo())
				b.StartTimer()
			}
		})
	}
}
