package theory_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"driftscope/core/theory"
	"driftscope/presets"
)

// The reference lists exactly the guarantees that apply. It comes from a NumPy model that shares no
// code with this package.
func TestGuaranteesMatchTheReference(t *testing.T) {
	var runs []struct {
		Scenario   map[string]any
		Guarantees []struct {
			ID, Metric string
			Bound      float64
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("../../testdata/reference/runs.json")), &runs); err != nil || len(runs) == 0 {
		t.Fatal(len(runs), err)
	}
	for i, run := range runs {
		t.Run(fmt.Sprint(i), func(t *testing.T) {
			scenario := must(presets.Parse("reference", bytes.NewReader(must(toml.Marshal(run.Scenario)))))
			built := must(new(presets.Builder).Build(t.Context(), scenario, nil))
			got := map[string]float64{}
			for _, g := range must(theory.Assess(built.Plan, 0)).Guarantees {
				if g.Applies {
					got[g.ID+" "+g.Metric.String()] = g.Bound.Value
				}
			}
			if len(got) != len(run.Guarantees) {
				t.Errorf("got %v, want %v", got, run.Guarantees)
			}
			for _, want := range run.Guarantees {
				if bound := got[want.ID+" "+want.Metric]; !(math.Abs(bound/want.Bound-1) <= 1e-9) {
					t.Errorf("%s on %s = %v, want %v", want.ID, want.Metric, bound, want.Bound)
				}
			}
		})
	}
}
