package presets

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"driftscope/presets/catalogue"
)

func checkSettings(t *testing.T, s *Scenario, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		key, value, _ := strings.Cut(want, "=")
		if got := s.Get(key).String(); got != value {
			t.Errorf("%s is %q, want %q", key, got, value)
		}
	}
}

func TestWith(t *testing.T) {
	base := must(parseText(small + "[[lane]]\nmethod = 'nsgdm'\n[[lane]]\nmethod = 'storm'\n[problem.constants]\nl = 3"))(t)
	before := describe(base)
	for _, c := range []struct{ set, want []string }{
		{[]string{"iterations = 1e3", "noise.b=.5"}, []string{"iterations=1000", "noise.b=0.5", "noise.g=1", "problem.constants.L=3"}},
		{[]string{"noise.sigma=2", "noise.name=Rough"}, []string{"noise.name=rough", "noise.sigma=2", "noise.b="}},
		{[]string{"lane.1.schedule=bg0-mss"}, []string{"lane.1.step=", "lane.1.step_scale=1"}},
		{[]string{"lane.1.method=nstorm"}, []string{"lane.1.schedule=constant", "lane.1.step=0.1"}},
		{[]string{"lane.1.method=storm-plus"}, []string{"lane.1.schedule=", "lane.1.step="}},
		{[]string{"lane.2.method=sgd"}, []string{"lane.2.schedule=bg0-momentum", "lane.2.step_scale=auto"}},
		{[]string{"lane.3.method=nstorm"}, []string{"lane.3.schedule=constant", "lane.3.mix=0.1"}},
		{[]string{"lane.3.schedule=constant"}, []string{"lane.3.mix=1"}},
		{[]string{"lane.1.step=default", "lane.1.batch=Dynamic"}, []string{"lane.1.step=", "lane.1.batch=dynamic"}},
		{[]string{"lane.1.label=007", "title=a, b = c", "description='true'"}, []string{"lane.1.label=007", "title=a, b = c", "description=true"}},
		{[]string{"problem.start=1, 2", "problem.dim=2", "view.charts=gap,Drift"}, []string{"problem.start=[1, 2]", `view.charts=["gap", "drift"]`}},
		{[]string{"problem.name=phase-retrieval", "problem.start=3"}, []string{"problem.dim=100", "problem.start_spread=1", "problem.constants.L="}},
		{[]string{"seed=1", "seed=2"}, []string{"seed=2"}},
	} {
		checkSettings(t, with(t, base, c.set...), c.want...)
	}
	_, err := base.With(assignments(t, "noise.b=2", "lane.1.stpe=1")...)
	if want := `lane.1.stpe: unknown key; did you mean "step"?`; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
	if describe(base) != before {
		t.Error("With changed its receiver")
	}
	for _, typed := range []string{"seed", "=3", "seed="} {
		_, err := ParseAssignment(typed)
		checkFault(t, err, "")
	}
}

const eventful = small + `[[lane]]
method = "nsgd"
[[event]]
at = 50
set = { "lane.2.step" = 0.5 }
[[event]]
at = 10
view = { x_axis = "calls" }
set = { "noise.b" = 2, "lane.1.method" = "adam" }
[[event]]
at = 10
say = "A tie"
set = { "noise.b" = 3 }
[[event]]
at = 101
set = { "noise.b" = 4 }
`

func TestEventsApplyInOrder(t *testing.T) {
	s := must(parseText(eventful))(t)
	checkSettings(t, s.At(9), "noise.b=1", "lane.1.method=sgd", "view.x_axis=iterations")
	checkSettings(t, s.At(10), "noise.b=3", "lane.1.method=adam", "lane.2.step=", "view.x_axis=calls")
	checkSettings(t, s.At(1000), "noise.b=3", "lane.2.step=0.5")
	if label := s.At(10).Lanes()[0].Label; label != "adam" {
		t.Errorf("the label is %q after the swap", label)
	}

	b := build(t, s)
	all := stages(t, b)
	if len(all) != 4 || all[1].Model.B != 2 || all[2].Model.B != 3 || all[1].Lanes[0].Method.Name != "adam" || all[3].At != 50 {
		t.Errorf("the changes are %+v", b.Plan.Changes)
	}
	before, _ := all[0].Lanes[1].Rates.At(0)
	if after, _ := all[2].Lanes[1].Rates.At(0); after != before {
		t.Errorf("a fitted step went from %g to %g with the noise", before, after)
	}
	if len(b.Warnings) != 1 || !strings.Contains(b.Warnings[0], "the event at 101 is past the end") {
		t.Errorf("the warnings are %q", b.Warnings)
	}
}

func TestAChangeThatBreaksAnEventNamesIt(t *testing.T) {
	_, err := must(parseText(eventful))(t).With(assignments(t, "lane.2.schedule=deterministic")...)
	if fault, ok := errors.AsType[*Error](err); !ok || fault.Event != 3 || fault.Key != "lane.2.step" || fault.Line != 15 || fault.File != "test.toml" {
		t.Errorf("got %#v", err)
	}
}

func TestEventsFollowTheirLanes(t *testing.T) {
	s := must(parseText(eventful))(t)
	checkSettings(t, must(s.RemoveLane(0))(t).At(100), "lane.1.method=nsgd", "lane.1.step=0.5", "noise.b=3", "lane.2.method=")
	checkSettings(t, must(s.DuplicateLane(1))(t).At(100), "lane.2.step=0.5", "lane.3.step=0.5")
	checkSettings(t, must(s.AddLane("Page"))(t).At(100), "lane.2.step=0.5", "lane.3.method=page")
	alone := must(s.RemoveLane(1))(t)
	if len(alone.Events()) != 3 {
		t.Errorf("the removed lane's event is left: %+v", alone.Events())
	}
	_, err := alone.RemoveLane(0)
	checkFault(t, err, "at least one")
	_, err = s.AddLane("")
	checkFault(t, err, "lane.3.method")
	for len(s.settings.Lanes) < 8 {
		s = must(s.DuplicateLane(0))(t)
	}
	_, err = s.AddLane("sgd")
	checkFault(t, err, "the limit is 8")
}

func TestLabelsAreDistinct(t *testing.T) {
	s := must(parseText(`problem.name = "pl"
lane = [
  { method = "sgd", step = 0.1 }, { method = "sgd", step = 0.01 }, { method = "sgd", batch = "dynamic" },
  { method = "storm", schedule = "fixed-beta", beta = 0.1 }, { method = "storm", schedule = "fixed-beta", beta = 0.3 },
  { method = "adam" }, { method = "adam" }, { method = "page", label = "adam" },
]`))(t)
	want := []string{"sgd step=0.1", "sgd step=0.01", "sgd dynamic", "storm beta=0.1", "storm beta=0.3", "adam", "adam (7)", "adam (8)"}
	if got := s.settings.Labels(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// Typing a field's value back in must be allowed, and must change no number.
func TestFieldsShowWhatIsInForce(t *testing.T) {
	for _, m := range catalogue.Methods().Entries() {
		b := build(t, with(t, must(parseText(edited("schedule = \"constant\"\nstep = 0.1\n", "")))(t), "lane.1.method="+m.Name))
		var set []Assignment
		for _, f := range b.Fields(0) {
			if f.Help == "" || f.Restarts && IsEventKey(f.Key) || f.Group == "lane.1" && f.Value.IsZero() && !strings.HasPrefix(f.Name, "bound") {
				t.Errorf("%s: %+v", m.Name, f)
			}
			set = append(set, Assignment{Key: f.Key, Value: catalogue.ParseValue(f.Value.String())})
		}
		want, _ := simulate(t, b).Iterate(0, 0)
		if got, _ := simulate(t, build(t, must(b.Scenario.With(set...))(t))).Iterate(0, 0); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s ends at %v with its defaults spelled out, and at %v without", m.Name, got, want)
		}
	}
}
