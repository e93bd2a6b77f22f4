package presets

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/presets/catalogue"
)

func TestLoweredLimits(t *testing.T) {
	s := must(parseText(eventful))(t)
	for _, c := range []struct {
		limits Limits
		set    []string
		want   string
	}{
		{Limits{Iterations: 99}, nil, "test.toml:2: iterations: 100 is past the limit of 99"},
		{Limits{Dim: 9}, nil, "problem.dim: 10 is past the limit of 9"},
		{Limits{Trials: 2}, []string{"trials=3"}, "trials: 3 is past the limit of 2"},
		{Limits{Events: 3}, nil, "there are 4 events, and the limit is 3"},
		{Limits{Batch: 10}, []string{"lane.1.batch=11"}, "lane.1.batch: 11 is past the limit of 10"},
		{Limits{Batch: 10}, []string{"lane.2.method=spider"}, "lane.2.refresh_batch: 100 is past"},
		{Limits{Memory: 1 << 20}, []string{"problem.dim=500"}, "the limit is 1.0 MiB"},
	} {
		builder := Builder{Limits: c.limits}
		checkFault(t, builder.Check(with(t, s, c.set...)), c.want)
		_, err := builder.Build(t.Context(), with(t, s, c.set...), nil)
		checkFault(t, err, c.want)
	}
}

func TestEventsCannotPassLoweredLimits(t *testing.T) {
	builder := Builder{Limits: Limits{Batch: 10}}
	b := must(builder.Build(t.Context(), must(parseText(small))(t), nil))(t)
	_, err := b.WithEvents(Event{At: 1, Set: assignments(t, "lane.1.batch=11")})
	checkFault(t, err, "past the limit of 10")
}

func TestDeclaredConstantsOpenSchedules(t *testing.T) {
	s := with(t, must(parseText(small))(t), "problem.name=power", "lane.1.schedule=pl-harmonic", "problem.constants.L=30", "problem.constants.lambda=2")
	c := stages(t, build(t, s))[0].Lanes[0].Conditions
	if want := (core.Constant{Value: 2, Known: true, Declared: true}); c.Lambda != want || c.Mu != want || !c.Smooth.Holds || c.Convex.Declared {
		t.Errorf("the constants are %+v", c.Constants)
	}
}

func TestProblemsAreShared(t *testing.T) {
	s := must(parseText(small))(t)
	first := build(t, s).Plan.Problem
	if build(t, with(t, s, "seed=2", "noise.name=rough", "problem.dim=10")).Plan.Problem != first {
		t.Error("the same problem was built again")
	}
	if build(t, with(t, s, "problem.seed=2")).Plan.Problem == first {
		t.Error("another seed gave the same problem")
	}
}

// A contest has builds that differ in their only lane, and in its change at one k. They run as the
// lanes of one plan, which fills the engine's vectors.
type contest struct {
	names  []string
	builds []*Built
}

func (c *contest) add(b *Built, name ...any) {
	c.names, c.builds = append(c.names, fmt.Sprintln(name...)), append(c.builds, b)
}

// leavesLessThan checks that each lane loses no trial, and ends within this share of the first gap.
func (c *contest) leavesLessThan(t *testing.T, share float64) {
	t.Helper()
	plan, change := c.builds[0].Plan, core.Change{Lanes: map[int]core.Lane{}}
	plan.Lanes = nil
	for i, b := range c.builds {
		plan.Lanes = append(plan.Lanes, b.Plan.Lanes[0])
		for _, own := range b.Plan.Changes {
			if lane, changed := own.Lanes[0]; changed {
				change.At, change.Lanes[i] = own.At, lane
			}
		}
	}
	plan.Changes = []core.Change{change}
	run := must(core.Simulate(t.Context(), plan, core.Options{}))(t)
	for i, b := range c.builds {
		if left := stat.Mean(run.Final(i, core.Gap), nil) / b.instance.Constants.Delta.Value; !(left < share) {
			t.Errorf("%.3g of the gap is left by %s", left, c.names[i])
		}
	}
}

// Rough noise defeats the long memories by design, so it is left to the swaps' test.
func TestEveryMethodWorksWithItsDefaults(t *testing.T) {
	for _, p := range builtIn() {
		for _, noise := range []string{"none", "bg0", "gaussian"} {
			var methods contest
			for _, m := range catalogue.Methods().Entries() {
				s := must(parseText(fmt.Sprintf("iterations = 2000\ntrials = 2\nproblem.name = %q\nnoise.name = %q\nlane = [{ method = %q }]", p.Name, noise, m.Name)))(t)
				if p.Name == "phase-retrieval" {
					s = with(t, s, "problem.measurements=600", "trials=1") // the same scales, but cheaper
				}
				methods.add(build(t, s), m.Name, "on", p.Name, "under the noise", noise)
			}
			methods.leavesLessThan(t, 0.1)
		}
	}
}

// Only a method that sets its own step refuses a schedule, and a lane has numbers unless it is lost.
// The noises take turns, so that every pair of a method, a schedule and a noise is met.
func TestEveryMethodWithEveryScheduleAndNoise(t *testing.T) {
	noises := catalogue.Noises().Entries()
	for i, m := range catalogue.Methods().Entries() {
		for j, schedule := range catalogue.Schedules().Entries() {
			noise := noises[(i+j)%len(noises)]
			source := fmt.Sprintf(`iterations = 20
					problem = { name = "least-squares", data = "../docs/examples/flats.csv", drop = ["id", "sold"], standardize = true, constants.alpha = 0.5 }
					noise.name = %q
					lane = [{ method = %q, schedule = %q }]`, noise.Name, m.Name, schedule.Name)
			if noise.Name == "custom" {
				source += "\nnoise.term = 'normal()'\nnoise.b = 0\nnoise.g = 2"
			}
			s, err := parseText(source)
			if takesNone := m.Schedule == ""; takesNone != (err != nil) {
				t.Fatalf("%s\ngave the error %v", source, err)
			} else if takesNone {
				continue
			}
			for _, s := range []*Scenario{s, with(t, s, "iterations=1")} {
				report := simulate(t, build(t, s)).Report(0)
				if norm := report.Now.Stat(core.GradNorm).Mean; (len(report.Losses) == 0) != (norm > 0 && norm <= 1e100) {
					t.Errorf("%s\nends at %g with the losses %v", source, norm, report.Losses)
				}
			}
		}
	}
}

func BenchmarkWithEvents(b *testing.B) {
	built := must(sharedBuilder.Build(b.Context(), must(Preset(DefaultPreset))(b), nil))(b)
	events := make([]Event, 100)
	for i := range events {
		events[i] = Event{At: i, Set: []Assignment{{Key: "lane.3.step", Value: catalogue.Number(float64(i + 1))}}}
	}
	for b.Loop() {
		must(built.WithEvents(events...))(b)
	}
}
