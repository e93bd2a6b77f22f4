package presets

import (
	"math"
	"testing"

	"driftscope/core"
)

// SPIDER's gradient is largest just before a refresh, so a stride of one period would read it a third higher.
func TestAStrideInStepWithALaneDoesNotBiasIt(t *testing.T) {
	s := sampled(t, "iterations=8000", "trials=2", "lane.1.method=spider", "lane.1.period=20", "lane.1.refresh_batch=full", "lane.1.step=0.05")
	whole, strided := with(t, s, "problem.stride=1"), with(t, s, "problem.stride=20")
	want, got := simulate(t, build(t, whole)).Report(0).Now, simulate(t, build(t, strided)).Report(0).Now
	if ratio := got.Stat(core.MeanGradNorm).Mean / want.Stat(core.MeanGradNorm).Mean; math.Abs(ratio-1) > 0.05 {
		t.Errorf("the stride reads the mean %g times as high", ratio)
	}
	if least := got.Stat(core.MinGradNorm).Mean; !math.IsNaN(least) {
		t.Errorf("the least of the strided points, %g, passes for the least", least)
	}
}
