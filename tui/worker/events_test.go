package worker_test

import (
	"fmt"
	"strings"
	"testing"

	"driftscope/presets"
	"driftscope/tui/worker"
)

// eventful is a scenario on a custom schedule, with an event at each of n iterations from first.
// They change the noise and the step's formula in turn.
func eventful(first, n int) string {
	var source strings.Builder
	source.WriteString(strings.Replace(race, "400", "3100", 1))
	source.WriteString("[[lane]]\nmethod = 'nstorm'\nschedule = 'custom'\nstep = '0.1/sqrt(k + 1)'\nmix = '(k + 1)^(-2/3)'\n")
	for i := range n {
		set := [2]string{"noise.g = %g", "lane.3.step = '%g/sqrt(k + 1)'"}[i%2]
		fmt.Fprintf(&source, "[[event]]\nat = %d\nset = { "+set+" }\n", first+i, 0.1+float64(i)/1e5)
	}
	return source.String()
}

// halfway waits at iteration 1,100.
func halfway(t failer, first, n int) *driver {
	d := paused(t, eventful(first, n)+"[[event]]\nat = 1100\npause = true\n", worker.Options{})
	d.play()
	return d
}

// Allocations stand for the cost: checking an event again takes hundreds.
func TestAKeyDoesNotCheckTheEventsAgain(t *testing.T) {
	cost := func(first, n int) float64 {
		d := halfway(t, first, n)
		defer d.Close()
		return testing.AllocsPerRun(3, func() { d.settle(d.Swap(presets.RaiseB, 2, worker.Now)) })
	}
	for _, first := range []int{1, 2000} {
		if each := (cost(first, 400) - cost(first, 100)) / 300; each > 12 {
			t.Errorf("each event from %d adds %.0f allocations to a key", first, each)
		}
	}
}

func TestFarEventsAreFittedWhenTheRunOrASaveNeedsThem(t *testing.T) {
	d := paused(t, strings.Replace(eventful(50, 100), "3100", "200", 1)+"[[event]]\nat = 180\npause = true\nset = { noise.b = 2 }\n", worker.Options{})
	defer d.Close()
	d.steps(3)
	d.set(worker.Now, "noise.name=rough", "lane.2.schedule=constant")
	early := string(d.Scenario().TOML(""))
	if len(d.Scenario().Events()) != 102 || strings.Contains(early, "noise.b") || !strings.Contains(early, "pause") {
		t.Errorf("saved before the run met them:\n%s", early)
	}
	d.play()
	end := d.play()
	if late := string(d.Scenario().TOML("")); late != early || len(end.Marks) != 102 {
		t.Errorf("%d events fired, and then it saved:\n%s", len(end.Marks), late)
	}
	replay := start(t, strings.Replace(early, "pause = true", "", 1)).play()
	for i, lane := range end.Lanes {
		if results(lane.Report) != results(replay.Lanes[i].Report) {
			t.Errorf("lane %d differs on replaying", i+1)
		}
	}
}

// BenchmarkKey times a change at iteration 1,100, with events behind it or still to come.
func BenchmarkKey(b *testing.B) {
	for _, c := range []struct {
		name     string
		first, n int
	}{{"none", 0, 0}, {"100 behind", 1, 100}, {"1000 behind", 1, 1000}, {"1000 ahead", 2000, 1000}} {
		b.Run(c.name, func(b *testing.B) {
			d := halfway(b, c.first, c.n)
			defer d.Close()
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				d.settle(d.Swap([]presets.Swap{presets.RaiseB, presets.RaiseStep, presets.LowerB, presets.LowerStep}[i%4], 2, worker.Now))
			}
		})
	}
}
