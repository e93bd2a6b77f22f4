package presets

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

func TestEveryMethodThatTheKeyReachesConverges(t *testing.T) {
	tried := map[string]bool{}
	for _, preset := range Presets() {
		if preset.Name() == "noise-rates" || preset.Name() == "reshuffle" {
			continue // the first has no minimizer to converge to, and the second no known f*
		}
		s := with(t, preset.At(-1), "trials=2", "budget=default", fmt.Sprint("iterations=", min(preset.Iterations(), 3000)))
		for len(s.settings.Lanes) > 1 {
			s = must(s.RemoveLane(1))(t)
		}
		setting := fmt.Sprint(s.settings.Problem, s.settings.Noise)
		if tried[setting] {
			continue
		}
		tried[setting] = true
		if s.Problem().Name == "phase-retrieval" {
			s = with(t, s, "problem.measurements=600") // the same scales, five times cheaper
		}
		k, walked := s.Iterations()/50, build(t, s)
		var methods contest
		for range len(catalogue.Methods().Entries()) - 1 {
			walked, _ = press(t, walked, nextMethod, k)
			b := must(walked.WithEvents(Event{At: k, Set: Diff(s, walked.Scenario.At(k))}))(t)
			if s.Noise().Name == "rough" && slices.Contains([]string{"mu2-sgd", "ada-storm"}, b.Scenario.At(k).Lanes()[0].Method) {
				continue // their memory of gradient differences hardly fades, which takes smooth samples
			}
			methods.add(b, preset.Name(), b.Scenario.events[0].Set)
		}
		methods.leavesLessThan(t, 0.25)
	}
}

func TestGoingAllTheWayRoundChangesNothing(t *testing.T) {
	for i, preset := range Presets() {
		start := build(t, preset.At(-1))
		for key, swaps := range map[string][]swapKey{
			"lane.1.method": {nextMethod, previousMethod}, "noise.name": {nextNoise, previousNoise}, "lane.1.schedule": {nextSchedule, previousSchedule},
		} {
			swap := swaps[i%2] // one way round for every other preset
			b, most := start, len(preset.Methods())
			for k := range most {
				if b, _ = press(t, b, swap, k); b.Scenario.At(k).Get(key).Equal(start.Scenario.Get(key)) {
					break
				}
			}
			if left := Diff(start.Scenario, b.Scenario.At(most)); len(left) > 0 {
				t.Errorf("%s: going round %s leaves %v", preset.Name(), key, left)
			}
		}
	}
}

func TestTheNoiseKeyKeepsG(t *testing.T) {
	b := build(t, with(t, must(parseText(small))(t), "noise.b=8", "noise.g=0.7"))
	for k := range 5 {
		b, _ = press(t, b, nextNoise, k)
	}
	b, _ = press(t, b, previousNoise, 5) // to none,
	b, _ = press(t, b, previousNoise, 6) // and through it
	for i, stage := range stages(t, b) {
		if schema.NoiseOf(b.moments[i].settings.Noise).Name != "none" {
			checkClose(t, fmt.Sprint("G after ", i, " presses"), stage.Model.G, 0.7, 1e-12)
		}
	}
	checkSettings(t, b.Scenario.At(4), "noise.name=bg0", "noise.b=8", "noise.g=0.7")
	checkSettings(t, b.Scenario.At(6), "noise.name=student")
}

func TestTheScheduleKeyReachesPaperBUnscaled(t *testing.T) {
	b := build(t, must(Preset("geometries"))(t))
	var reached []string
	for k := range len(catalogue.Schedules().Entries()) {
		b, _ = press(t, b, nextSchedule, k)
		if now := b.Scenario.At(k); now.Get("lane.1.step_scale").Equal(catalogue.Number(1)) {
			reached = append(reached, now.Lanes()[0].Schedule)
		}
	}
	for _, e := range catalogue.Schedules().Entries() {
		if strings.HasPrefix(e.Source, "Jiang") && !slices.Contains(reached, e.Name) {
			t.Errorf("%s is not among %q", e.Name, reached)
		}
	}
}

func TestNoScheduleThatTheKeyReachesBlowsUp(t *testing.T) {
	for _, problem := range []string{"pl", "power", "cosh"} {
		for _, method := range []string{"sgd", "storm", "nstorm", "adam"} {
			s := must(parseText(fmt.Sprintf("iterations = 1000\nproblem.name = %q\nnoise.name = 'bg0'\nlane = [{ method = %q }]", problem, method)))(t)
			walked := build(t, s)
			var schedules contest
			for range len(catalogue.Schedules().Entries()) {
				walked, _ = press(t, walked, nextSchedule, 0)
				b := build(t, walked.Scenario.At(0))
				schedules.add(b, problem, b.Scenario.settings.Lanes[0])
			}
			schedules.leavesLessThan(t, 0.25)
		}
	}
}

func TestSwaps(t *testing.T) {
	for _, c := range []struct {
		before       []string
		swap         swapKey
		want, remark string
	}{
		{nil, notch(RaiseStep), "[lane.1.step = 0.2]", ""},
		{[]string{"lane.1.step=0.03"}, notch(LowerStep), "[lane.1.step = 0.02]", ""},
		{[]string{"lane.1.schedule=bg0-mss", "lane.1.step_scale=7.5"}, notch(RaiseStep), "[lane.1.step_scale = 10]", ""},
		{[]string{"lane.1.method=storm-adaptive", "lane.1.kappa=1"}, notch(LowerStep), "[lane.1.kappa = 0.5]", ""},
		{[]string{"lane.1.method=storm-plus"}, nextSchedule, "[]", "takes no schedule"},
		{[]string{"lane.1.schedule=bg0-mss"}, nextSchedule, "[lane.1.schedule = bounded-storm]", ""},
		{[]string{"lane.1.label=SGD", "lane.1.batch=4"}, nextMethod, "[lane.1.method = sgdm lane.1.mix = 0.1 lane.1.label = default]", ""},
		{nil, notch(RaiseB), "[noise.b = 2]", ""},
		{[]string{"noise.b=0.01"}, notch(LowerB), "[noise.b = 0]", ""},
		{[]string{"noise.b=0"}, notch(LowerB), "[]", "already 0"},
		{[]string{"noise.b=0"}, notch(RaiseB), "[noise.b = 0.1]", ""},
		{[]string{"noise.b=1e100"}, notch(RaiseB), "[]", "must be a number from 0 to 1e100"},
		{[]string{"noise.name=rough", "problem.dim=4"}, notch(RaiseB), "[noise.name = bg0 noise.b = 0.1 noise.g = 2]", "at the same G"},
		{[]string{"noise.name=gaussian"}, notch(LowerG), "[noise.sigma = 0.5]", ""},
		{[]string{"noise.name=none"}, notch(RaiseG), "[noise.name = bg0 noise.b = 0 noise.g = 0.1]", "now bg0"},
		{[]string{"noise.name=gaussian", "lane.1.batch=1e7"}, nextNoise, "[noise.name = none]", ""},
	} {
		set, remark := c.swap(build(t, with(t, must(parseText(small))(t), c.before...)), 10)
		if fmt.Sprint(set) != c.want || !strings.Contains(remark, c.remark) || (remark == "") != (c.remark == "") {
			t.Errorf("the swap after %q gives %v, %q; want %s, %q", c.before, set, remark, c.want, c.remark)
		}
	}
}

func TestALabelDoesNotDisturbARun(t *testing.T) {
	b := must(build(t, must(parseText(small))(t)).WithEvents(Event{At: 5, Set: assignments(t, "lane.1.label=mine")}))(t)
	if change := b.Plan.Changes[0]; change.Noise != core.Noise(nil) || len(change.Lanes) > 0 {
		t.Errorf("the change is %+v", change)
	}
}

// Whatever the scales, a key gives an event that builds, or says why not.
func TestSwapsSurviveOddProblems(t *testing.T) {
	for _, odd := range [][]string{
		{"iterations=1"},
		{"problem.start=0"},
		{"problem.start=0", "noise.name=none"},
		{"problem.name=cosh", "problem.start=800"},
		{"problem.name=power", "problem.start=1e-200"},
		{"problem.start=1e300"},
		{"noise.b=1e100", "noise.g=1e100"},
		{"noise.b=0", "noise.g=1e-300", "lane.1.step=1e300"},
		{"budget=2"},
		{"iterations=1e9", "budget=1e4", "lane.1.batch=dynamic"},
	} {
		t.Run(strings.Join(odd, " "), func(t *testing.T) {
			b := build(t, with(t, must(parseText(small))(t), odd...))
			for range len(catalogue.Methods().Entries()) {
				for swap, pressed := range []swapKey{nextMethod, nextSchedule, nextNoise, notch(RaiseB), notch(RaiseG), notch(RaiseStep)} {
					next, remark := press(t, b, pressed, 0)
					if next == b && remark == "" {
						t.Fatalf("swap %d does nothing, in silence, after %v", swap, b.Scenario.At(0).settings.Lanes[0])
					}
					b = next
				}
			}
			checkRoundTrip(t, b.Scenario)
		})
	}
}

// BenchmarkChoices times the list that the explorer's method key opens.
func BenchmarkChoices(b *testing.B) {
	s, err := Preset(DefaultPreset)
	if err != nil {
		b.Fatal(err)
	}
	built, err := new(Builder).Build(b.Context(), s, nil)
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		built.Choices(MethodMenu, 0, 100)
	}
}
