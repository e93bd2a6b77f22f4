package presets

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets/catalogue"
)

func formulaScenario(t *testing.T, typed ...string) *Scenario {
	return with(t, must(parseText("format = 1\n[problem]\nname = 'formula'\n[[lane]]\nmethod = 'sgd'\nschedule = 'constant'"))(t), typed...)
}

func TestALaneIsLostAtItsFirstStepOutOfTheDomain(t *testing.T) {
	s := formulaScenario(t, "iterations=100", "problem.f=x^4/4 - log(x)", "problem.start=2", "lane.1.step=0.3")
	if losses := simulate(t, build(t, s)).Report(0).Losses; len(losses) != 1 || losses[0] != (core.Loss{K: 1, Reason: core.OutsideDomain}) {
		t.Errorf("lost %v", losses)
	}
}

func TestAMinimumIsDoubtedOnlyBeyondRounding(t *testing.T) {
	for fStar, want := range map[string]string{"-78.33198": "f falls to -78.33233141, so the declared f* = -78.33198 is dropped", "-78.33233140754282": "<nil>", "-79": "<nil>"} {
		b := build(t, formulaScenario(t, "iterations=500", "problem.f=sum(x[i]^4-16*x[i]^2+5*x[i])/2", "problem.start=-1,-1", "problem.f_star="+fStar, "lane.1.step=0.005"))
		report := simulate(t, b).Report(0)
		if got := fmt.Sprint(b.Refuted(report)); got != want || want == "<nil>" && report.Now.Stat(core.Gap).Mean < 0 {
			t.Errorf("f* = %s: %q, and a gap of %g", fStar, got, report.Now.Stat(core.Gap).Mean)
		}
	}
}

func TestStepsAreFittedUnderAnInfiniteVariance(t *testing.T) {
	for _, m := range catalogue.Methods().Entries() {
		s := must(parseText("format = 1\niterations = 1000\nproblem.name = 'pl'\nnoise = {name = 'student', df = 1.5}\n[[lane]]\nmethod = '" + m.Name + "'"))(t)
		b, err := sharedBuilder.Build(t.Context(), s, nil)
		if err != nil {
			if !strings.Contains(err.Error(), "its variance is infinite") {
				t.Errorf("%s: %v", m.Name, err)
			}
			continue
		}
		if report := simulate(t, b).Report(0); !(report.First.Step > 1e-9 && report.First.Step < math.Inf(1)) || len(report.Losses) > 0 {
			t.Errorf("%s: a step of %g, and losses %v", m.Name, report.First.Step, report.Losses)
		}
	}
}
