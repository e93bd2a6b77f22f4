package reproduce

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/rates"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func study(t *testing.T, typed ...string) *Study {
	t.Helper()
	var set []presets.Assignment
	for _, line := range typed {
		a, err := presets.ParseAssignment(line)
		if err != nil {
			t.Fatal(err)
		}
		set = append(set, a)
	}
	s, err := New(t.Context(), set)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// only is the study cut down to one experiment.
func (s *Study) only(id string) *Study {
	return &Study{setups: slices.DeleteFunc(slices.Clone(s.setups), func(u *setup) bool { return u.id != id })}
}

func outcome(t *testing.T, s *Study) Outcome {
	t.Helper()
	r, err := s.Run(t.Context(), nil, func(string, float64) {})
	if err != nil {
		t.Fatal(err)
	}
	return r.Outcomes[0]
}

func verdicts(e Outcome) []Verdict {
	var got []Verdict
	for _, c := range e.Claims {
		got = append(got, c.Verdict)
	}
	return got
}

func TestVerdicts(t *testing.T) {
	s := study(t, "trials=32")
	for id, want := range map[string][]Verdict{
		"A2":  {Agrees, Agrees, Agrees, Agrees, Disagrees, Agrees, Agrees}, // from the nearer start, NSGDM wins
		"B1a": {Agrees, Agrees},
		"B1b": {Agrees, Agrees, Agrees},
		"B2a": {Agrees, Agrees, Agrees},
	} {
		if e := outcome(t, s.only(id)); !slices.Equal(verdicts(e), want) {
			t.Errorf("%s: got %+v, want %v", id, e.Claims, want)
		}
	}
}

// faulty is STORM's estimator with one mistake in it.
type faulty struct {
	method.Recursive
	update func(s *core.State, now, before *core.Block)
}

func (f faulty) Update(s *core.State, o *core.Oracle) {
	now, before := o.Gradients()
	f.update(s, now, before)
}

var mistakes = map[string]func(s *core.State, now, before *core.Block){
	"no correction": func(s *core.State, now, _ *core.Block) { s.V.Copy(now) },
	"a for 1 − a": func(s *core.State, now, before *core.Block) {
		s.V.Sub(s.V, before)
		s.V.AddScaled(now, &s.Mix, s.V)
	},
	"no forgetting": func(s *core.State, now, before *core.Block) {
		s.V.Sub(s.V, before)
		s.V.Add(now, s.V)
	},
}

func TestABrokenEstimatorIsCaught(t *testing.T) {
	s := study(t, "trials=32").only("B1a")
	u := s.setups[0]
	for name, update := range mistakes {
		broken := catalogue.Methods().Find("storm")
		broken.Name = fmt.Sprint("broken-", len(catalogue.Methods()))
		broken.Build = func(catalogue.Arguments) core.Method {
			m := method.STORM()
			m.Estimator = faulty{update: update}
			return m
		}
		catalogue.RegisterMethod(broken)
		scenario, err := u.built.Scenario.With(presets.Assignment{Key: "lane.1.method", Value: presets.Text(broken.Name)})
		if err == nil {
			u.horizons, err = rates.New(t.Context(), grid.Runner{Builder: u.builder}, scenario, grid.Axis{}, nil)
		}
		if err != nil {
			t.Fatal(err)
		}
		if slope := outcome(t, s).Claims[0]; slope.Verdict != Disagrees {
			t.Errorf("%s went unnoticed: %+v", name, slope)
		}
	}
}

func TestEveryOutcomeIsComplete(t *testing.T) {
	var shares []float64
	r, err := study(t, "trials=2", "iterations=100", "rates.horizons=10,20").
		Run(t.Context(), nil, func(_ string, done float64) { shares = append(shares, done) })
	if err != nil || len(r.Outcomes) != 7 {
		t.Fatal(r, err)
	}
	if !slices.IsSorted(shares) || shares[len(shares)-1] != 1 {
		t.Errorf("progress should rise to 1: %v", shares)
	}
	for _, e := range r.Outcomes {
		var table, svg bytes.Buffer
		if err := errors.Join(e.WriteCSV(&table), e.Figure.Write(&svg, figure.SVG)); err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(table.String(), "_mean,") || !strings.Contains(svg.String(), "Ours") {
			t.Errorf("%s lacks its data, or does not say which settings are ours", e.ID)
		}
		for _, c := range e.Claims {
			if slices.Contains([]string{c.Claim, c.Paper, c.Measured, c.Criterion, string(c.Verdict), string(c.Kind)}, "") || c.Figure != e.ID {
				t.Errorf("incomplete: %+v", c)
			}
		}
	}
}

func TestOnlyThePapersOwnClaimsAreCounted(t *testing.T) {
	r := Result{Outcomes: []Outcome{{Claims: []Claim{
		{Kind: Probe, Claim: "ours", Verdict: Disagrees},
		{Kind: Calibration, Claim: "fitted", Verdict: Agrees},
		{Kind: Paper, Claim: "theirs", Verdict: WithinNoise},
		{Kind: Paper, Claim: "theirs too", Verdict: Agrees},
	}}}}
	var table strings.Builder
	if err := r.WriteTable(&table, report.Style{}, ""); err != nil {
		t.Fatal(err)
	}
	if !regexp.MustCompile(`(?s)theirs too.*Probes.*ours.*Calibrations.*fitted.*2 claims: 1 agree, 0 disagree, 1 within noise`).MatchString(table.String()) {
		t.Error(table.String())
	}
}

// On the cubic NSGDM moves straight at the minimizer, so its drift and its last gradient are known.
func TestDriftsAndDrawnStartsOnTheCubic(t *testing.T) {
	u := study(t, "trials=64").only("A2").setups[0]
	u.ctx, u.progress = t.Context(), func(float64) {}
	c, err := u.compare(0, 1)
	if err != nil {
		t.Fatal(err)
	}
	reach := c.assess(nsgdm).Reach.Length.Value
	if got, want := meanOf(c.earlierDrift[nsgdm]).Value, 0.81*reach*reach; math.Abs(got/want-1) > 1e-9 {
		t.Errorf("the drift a tenth before the end is %v, want %v", got, want)
	}
	_, momentum, err := u.fromDrawnStarts(c, 6, 0.1, 0, 1)
	if err != nil {
		t.Fatal(err)
	}
	starts := make([]float64, len(momentum.trials))
	for i, gradient := range momentum.trials {
		starts[i] = reach + math.Sqrt(gradient/3)
	}
	if mean, std := stat.MeanStdDev(starts, nil); math.Abs(mean-6) > 0.05 || math.Abs(std-0.1) > 0.035 { // four standard errors
		t.Errorf("the starts were %v ± %v, want 6 ± 0.1", mean, std)
	}
}

func TestCancelling(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := study(t).Run(ctx, nil, func(string, float64) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	cancel()
}

func TestLower(t *testing.T) {
	b := sample{"b", []float64{10, 20, 30, 40}}
	for want, a := range map[Verdict][]float64{
		Agrees:      {9, 19.1, 28.9, 39}, // far less than the spread, but in every trial
		WithinNoise: {12, 17, 31, 36},
		Disagrees:   {11, 21.1, 30.9, 41},
	} {
		if got := (Claim{}).lower(sample{"a", a}, b); got.Verdict != want {
			t.Errorf("%s: got %s, want %s", got.Measured, got.Verdict, want)
		}
	}
	if got := (Claim{}).lower(sample{"a", []float64{1, 2, math.NaN(), 4}}, b); got.Verdict != Disagrees {
		t.Errorf("a diverged trial gives %s", got.Verdict)
	}
}

func TestRatioIntervalIsThePairedTTest(t *testing.T) {
	a, b := []float64{3.1, 4.5, 2.2, 5.9, 4.0}, []float64{4.0, 5.1, 3.9, 6.2, 5.5}
	ratio := ratioOf(a, b)
	for _, r := range []float64{ratio.Low, ratio.High} {
		var differences []float64
		for i := range a {
			differences = append(differences, a[i]-r*b[i])
		}
		if d := meanOf(differences); min(math.Abs(d.Low), math.Abs(d.High)) > 1e-9 {
			t.Errorf("at r = %v the interval of a − r·b is %v, and should end at 0", r, d)
		}
	}
}
