package maps

import (
	"testing"
	"time"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// BenchmarkMapAgainstOneRun times a 32 × 32 map of two lanes, 8 trials and 2,000 updates at d = 10,
// and in turns with it one run of as many updates. Both are on one core. Over the cliff, cells stop early.
func BenchmarkMapAgainstOneRun(b *testing.B) {
	const cells = 32 * 32
	for _, c := range []struct{ name, x, y string }{
		{"stable", "noise.b=0.1..2:32", "lane.*.step=1e-3..0.05:32"},
		{"cliff", "noise.b=0.1..100:32", "lane.*.step=1e-3..10:32"},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := cliff(b, presets.Assignment{Key: "noise.b", Value: catalogue.Number(1)})
			plan := must(new(presets.Builder).Build(b.Context(), s, nil))(b).Plan
			if len(plan.Lanes) != 2 || plan.Trials != 8 || plan.Iterations != 2000 || plan.Problem.Dim() != 10 {
				b.Fatal("the preset is no longer of that size")
			}
			plan.Iterations *= cells
			var mapping, running time.Duration
			for b.Loop() {
				began := time.Now()
				mapped(b, s, c.x, c.y)
				mapping, began = mapping+time.Since(began), time.Now()
				run := must(core.Simulate(b.Context(), plan, core.Options{Pool: core.NewPool(1)}))(b)
				if running += time.Since(began); run.Report(0).Losses != nil {
					b.Fatal("the run lost trials, and so did less work")
				}
			}
			b.ReportMetric(mapping.Seconds()/float64(b.N), "s/map")
			b.ReportMetric(mapping.Seconds()/running.Seconds(), "map/run")
		})
	}
}
