package report

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"driftscope/core"
)

func race(noiseless bool, lanes ...[]float64) *comparison {
	samples := make([]sample, len(lanes))
	for i, values := range lanes {
		samples[i] = sample{Lane: i, Values: values}
	}
	return compare(core.GradNorm, samples, noiseless)
}

func TestPairingFindsALeadThatTheSpreadHides(t *testing.T) {
	one := race(false, []float64{1.1, 12, 115, 1090}, []float64{1, 10, 100, 1000}).Leads[0]
	// SciPy's ttest_rel(log a, log b).confidence_interval(), exponentiated.
	if one.Lane != 1 || one.Wins != 4 || one.Verdict != beyondNoise || math.Abs(float64(one.Low)-1.0569545) > 1e-6 || math.Abs(float64(one.High)-1.2170064) > 1e-6 {
		t.Errorf("%+v", one)
	}
}

func TestVerdicts(t *testing.T) {
	nan := math.NaN()
	ones, lost := slices.Repeat([]float64{1}, 8), slices.Repeat([]float64{nan}, 8)
	for name, c := range map[string]struct {
		best, other []float64
		noiseless   bool
		want        string
	}{
		"one trial":           {[]float64{1}, []float64{9}, false, tooFewTrials},
		"one exact trial":     {[]float64{1}, []float64{9}, true, beyondNoise},
		"negative values":     {[]float64{-3, -2, -1}, []float64{-2, -1.1, 0}, false, beyondNoise},
		"every trial lost":    {ones, lost, false, beyondNoise},
		"three trials lost":   {ones[:3], lost[:3], false, tooFewTrials},
		"lucky survivors":     {ones, []float64{0, 0, 0, 0, 0, 0, 0, math.Inf(-1)}, false, withinNoise},
		"a lead in one trial": {ones, []float64{1, 1, 1, 1, 1, 1, 1, 1e9}, false, withinNoise},
	} {
		if got := race(c.noiseless, c.other, c.best); got.Best != 2 || got.Leads[0].Verdict != c.want {
			t.Errorf("%s: %+v", name, got)
		}
	}
	if race(false, lost, lost) != nil || race(false, ones) != nil {
		t.Error("there is a best lane with nothing to compare")
	}
}

func TestEqualLanesSeldomHaveALead(t *testing.T) {
	const races = 4000
	random, alarms := rand.New(rand.NewPCG(1, 2)), 0
	for range races {
		lanes := make([][]float64, 5)
		for i := range lanes {
			for range 8 {
				lanes[i] = append(lanes[i], math.Exp(random.NormFloat64()))
			}
		}
		if slices.ContainsFunc(race(false, lanes...).Leads, func(l lead) bool { return l.Verdict == beyondNoise }) {
			alarms++
		}
	}
	if alarms == 0 || alarms > races*falseAlarms {
		t.Errorf("%d of %d races between equal lanes have a lead beyond noise", alarms, races)
	}
}
