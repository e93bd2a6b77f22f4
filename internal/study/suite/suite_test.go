package suite

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// bowl is f = h x²/2 from 1. One step of γ leaves the gradient h |1 − γh|.
func bowl(t *testing.T, h float64, top, lanes string) *presets.Scenario {
	t.Helper()
	s, err := presets.Parse(fmt.Sprintf("h%g.toml", h), strings.NewReader(fmt.Sprintf(
		"format = 1\n%s\nproblem = { name = \"formula\", f = \"%g*x^2/2\", dim = 1, start = 1, f_star = 0 }\nlane = [%s]", top, h, lanes)))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

const (
	oneStep = "iterations = 1\nrank_by = \"grad_norm\""
	short   = `{ method = "sgd", step = 0.2, label = "short" }`
	long    = `{ method = "sgd", step = 0.6, label = "long" }`
)

func run(t *testing.T, options Options, scenarios ...*presets.Scenario) *Suite {
	t.Helper()
	s, err := New(t.Context(), grid.Runner{Builder: new(presets.Builder), Pool: core.NewPool(0)}, scenarios, options, nil)
	if err == nil {
		err = s.Run(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLanesAreMatchedByLabel(t *testing.T) {
	// Short leaves 0.8, 0.6 and 0.2 of the gradient, and long 0.4, 0.2 and 1.4, which is uphill.
	s := run(t, Options{}, bowl(t, 1, oneStep, short+","+long), bowl(t, 2, oneStep, long+","+short), bowl(t, 4, oneStep, short+","+long))
	if got, want := s.Standings(), []Standing{{"short", 5.0 / 3, 1, 1, 3}, {"long", 4.0 / 3, 2, 2, 3}}; !slices.Equal(got, want) {
		t.Errorf("%v, not %v", got, want)
	}
	if got := fmt.Sprintf("%.3g", s.profile().ratios["short"]) + fmt.Sprint(s.profile().ratios["long"]); got != "[2 3 1][1 1 +Inf]" {
		t.Error(got)
	}
	var table strings.Builder
	if err := s.Typeset(&table, report.Markdown, 0); err != nil || !strings.Contains(table.String(), "| long | **0.400** | **0.400** | 5.60 (uphill) | 1.33 | 2 (2) |") {
		t.Errorf("%v\n%s", err, &table)
	}
}

func TestEqualLanesShareTheirRanksAndAMissingOneIsSaid(t *testing.T) {
	twin := strings.Replace(short, `"short"`, `"twin"`, 1)
	s := run(t, Options{}, bowl(t, 1, oneStep, short+","+twin), bowl(t, 1, oneStep, short))
	if got, want := s.Standings(), []Standing{{"short", 1.25, 2, 0, 2}, {"twin", 1.5, 1, 0, 1}}; !slices.Equal(got, want) {
		t.Errorf("%v, not %v", got, want)
	}
	if !strings.Contains(fmt.Sprint(s.warnings()), "lack twin") || s.Problems[1].Name != "h1 (2)" {
		t.Error(s.warnings(), s.Problems[1].Name)
	}
}

func TestTheProfileIsOfTheCallsToATarget(t *testing.T) {
	// 0.8^k falls below 0.1 at k = 11, and 0.4^k at k = 3.
	s := run(t, Options{}, bowl(t, 1, "iterations = 20\ntarget = { grad_norm = 0.1 }", short+","+long))
	calls := s.Problems[0].targets
	if ratio := s.profile().ratios["short"][0]; calls.Of(0).Centre-calls.Of(1).Centre != 8 || ratio != calls.Of(0).Centre/calls.Of(1).Centre {
		t.Errorf("%v and %v calls, in the ratio %g", calls.Of(0), calls.Of(1), ratio)
	}
}

func TestStaircase(t *testing.T) {
	var corners []string
	for _, p := range staircase([]float64{3, 1, math.Inf(1), 3}, 5) {
		corners = append(corners, fmt.Sprint(p.X, p.Y))
	}
	if got := strings.Join(corners, ", "); got != "1 0.25, 3 0.25, 3 0.75, 5 0.75" {
		t.Error(got)
	}
}

func TestEachProblemIsTunedApart(t *testing.T) {
	axis, _ := grid.ParseAxis("problem.f=x^2/2,50*x^2")
	s := run(t, Options{Axes: []grid.Axis{axis}, Effort: 32}, bowl(t, 1, oneStep, `{ method = "sgd", step = 1e-4 }`))
	for i, start := range []float64{1, 100} {
		if got := s.Problems[i].race.Places[0].Centre; got > start/10 {
			t.Errorf("%s: the gradient falls from %g to %g", s.Problems[i].Name, start, got)
		}
	}
}
