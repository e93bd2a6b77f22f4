package judge

import (
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
)

// Steps this short leave each trial next to its start, which is far above or below the problem's own.
func TestUphillIsFromEachTrialsOwnStart(t *testing.T) {
	s, err := presets.Parse("test.toml", strings.NewReader(`format = 1
iterations = 5
trials = 16
problem = {name = "formula", f = "x^2", start_spread = 1, start_per_trial = true}
lane = [{method = "sgd", step = 1e-4}, {method = "sgd", step = 1.0001}]`))
	if err != nil {
		t.Fatal(err)
	}
	built, err := new(presets.Builder).Build(t.Context(), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := core.Simulate(t.Context(), built.Plan, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if down, up := New(built).Outcome(run.Report(0)), New(built).Outcome(run.Report(1)); down.Uphill || !up.Uphill {
		t.Errorf("the lane that descends is %v, and the one that climbs is %v", down, up)
	}
}
