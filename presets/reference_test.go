package presets

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"gonum.org/v1/gonum/floats/scalar"

	"driftscope/core"
)

// referenceScenario is a scenario file as JSON.
type referenceScenario map[string]any

func (r referenceScenario) build(t *testing.T) *Built {
	t.Helper()
	return build(t, must(parseText(string(must(toml.Marshal(r))(t))))(t))
}

func readReference[T any](t *testing.T, name string) (cases []T) {
	t.Helper()
	if err := json.Unmarshal(must(os.ReadFile("../testdata/reference/"+name))(t), &cases); err != nil || len(cases) == 0 {
		t.Fatalf("%s has %d cases: %v", name, len(cases), err)
	}
	return cases
}

func checkClose(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !scalar.EqualWithinRel(got, want, tolerance) {
		t.Errorf("%s is %.15g, want %.15g", what, got, want)
	}
}

func TestReferenceSchedules(t *testing.T) {
	type reference struct {
		Scenario   referenceScenario
		Step, Mix  []float64
		FirstBatch float64 `json:"first_batch"`
	}
	for _, want := range readReference[reference](t, "schedules.json") {
		b := want.Scenario.build(t)
		name, course := b.Scenario.Lanes()[0].Schedule, stages(t, b)[0].Lanes[0]
		checkClose(t, name+": the first batch", course.FirstBatch, want.FirstBatch, 0)
		for k := range b.Plan.Iterations + 1 {
			step, mix := course.Rates.At(k)
			checkClose(t, fmt.Sprint(name, ": step ", k), step, want.Step[k], 1e-12)
			checkClose(t, fmt.Sprint(name, ": mix ", k), mix, want.Mix[k], 1e-12)
		}
	}
}

func TestReferenceRuns(t *testing.T) {
	type reference struct {
		Scenario  referenceScenario
		Step, Mix float64
		Trials    float64 `json:"reference_trials"`
		Metrics   map[string]struct{ Mean, Std float64 }
	}
	for i, want := range readReference[reference](t, "runs.json") {
		b := want.Scenario.build(t)
		lane := b.Scenario.Lanes()[0]
		t.Run(fmt.Sprint(i, " ", lane.Method, " ", lane.Schedule), func(t *testing.T) {
			report, metrics := simulate(t, b).Report(0), core.BuiltIn().Summary()
			checkClose(t, "the step", report.First.Step, want.Step, 1e-12)
			checkClose(t, "the mix", report.First.Mix, want.Mix, 1e-12)
			for _, m := range metrics[:slices.Index(metrics, core.MinGradNorm)] { // the reference has no later ones
				got := report.Now.Stat(m)
				ref, listed := want.Metrics[m.String()]
				tolerance := 1e-9*ref.Mean + 1e-15
				if b.Scenario.Noise().Name != "none" {
					tolerance = 5*math.Sqrt(got.Std*got.Std/float64(b.Plan.Trials)+ref.Std*ref.Std/want.Trials) + 0.002*ref.Mean
				}
				if !listed || !(math.Abs(got.Mean-ref.Mean) <= tolerance) {
					t.Errorf("%s is %.12g, want %.12g ± %.3g", m, got.Mean, ref.Mean, tolerance)
				}
			}
		})
	}
}

// Paper A's appendix E prints these to three or four digits.
func TestAppendixE(t *testing.T) {
	for _, want := range []struct {
		preset           string
		lane             int
		step, mix, first float64
	}{
		{"phase-retrieval", 0, 4.641e-3, 2.154e-3, 1},
		{"phase-retrieval", 1, 5.397e-3, 3.73e-4, 4},
		{"cubic", 0, 4.641e-4, 2.154e-3, 1},
		{"cubic", 1, 7.742e-4, 2.782e-4, 2},
	} {
		course := stages(t, build(t, must(Preset(want.preset))(t)))[0].Lanes[want.lane]
		step, mix := course.Rates.At(0)
		where := fmt.Sprint(want.preset, ", lane ", want.lane+1)
		checkClose(t, where+": the step", step, want.step, 2e-4)
		checkClose(t, where+": the mix", mix, want.mix, 1.4e-3)
		checkClose(t, where+": the first batch", course.FirstBatch, want.first, 0)
	}
}
