package judge

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"driftscope/core"
)

// byGap judges a problem whose f* is known, and whose gap at the start is 100.
var byGap = Judge{Metric: core.TailGap, startGap: 100, hasFStar: true}

var lost = math.NaN()

// reportOf is a lane that spent these calls, and whose trials have these values in every other metric.
func reportOf(calls float64, trials ...float64) core.Report {
	r := core.Report{Now: new(core.Point)}
	for _, m := range core.BuiltIn() {
		values := trials
		if m == core.Calls {
			values = slices.Repeat([]float64{calls}, len(trials))
		}
		r.Trials = append(r.Trials, values)
		r.Now.Stats = append(r.Now.Stats, core.Summarize(slices.DeleteFunc(slices.Clone(values), math.IsNaN)))
	}
	for trial, v := range trials {
		if math.IsNaN(v) {
			r.Losses = append(r.Losses, core.Loss{Trial: trial})
		}
	}
	return r
}

func raceOf(j Judge, reports ...core.Report) Race {
	return j.Race([]string{"a", "b", "c", "d", "e", "f"}[:len(reports)], reports)
}

func order(r Race) (labels string) {
	for _, p := range r.Places {
		labels += p.Label
	}
	return labels
}

func times(factor float64, values []float64) (scaled []float64) {
	for _, v := range values {
		scaled = append(scaled, factor*v)
	}
	return scaled
}

func TestLostAndUphillLanesComeLast(t *testing.T) {
	plateau := reportOf(10, 200, 200, 200)
	plateau.Trials[slices.Index(core.BuiltIn(), core.TailGradNorm)] = []float64{0, 0, 0}
	lanes := []core.Report{
		reportOf(10, lost, lost, lost), plateau, reportOf(10, 0.1, lost, 0.1), reportOf(10, 5, 6, 7), reportOf(10, 1, 2, 3), reportOf(10, 1, 2, 3),
	}
	for _, m := range []core.Metric{core.TailGap, core.TailGradNorm} {
		race := raceOf(byGap.By(m), lanes...)
		if got := order(race); got != "efdcba" || race.Of(5).Rank != 1 || race.Of(3).Rank != 3 {
			t.Errorf("by %s the order is %s, with ranks %d and %d", m, got, race.Of(5).Rank, race.Of(3).Rank)
		}
		if got := race.Of(1).Caveat() + "; " + race.Of(2).Caveat(); got != "uphill; 1 of 3 diverged" {
			t.Errorf("the caveats are %s", got)
		}
	}
	hopeless := raceOf(byGap, lanes[:2]...)
	if _, found := hopeless.Best(); found || hopeless.String() != "No lane is best by mean tail_gap; b: uphill; a: diverged." {
		t.Errorf("with no good lane: %s", hopeless)
	}
}

func TestVerdicts(t *testing.T) {
	some := []float64{1, 2, 3, 4, 5, 6, 7, 8}
	for _, c := range []struct {
		name         string
		leader, rest core.Report
		want         Verdict
		size         string
	}{
		{"twice in each trial", reportOf(10, some...), reportOf(10, times(2, some)...), BeyondNoise, "2.00×"},
		{"the trials disagree", reportOf(10, some...), reportOf(10, 9, 7, 6, 5, 4, 3, 2, 1), WithinNoise, "1.03×"},
		{"half a percent in each trial", reportOf(10, some...), reportOf(10, times(1.005, some)...), Negligible, "1.00×"},
		{"the same", reportOf(10, some...), reportOf(10, some...), Negligible, "1.00×"},
		{"at a fair cost", reportOf(125, some...), reportOf(100, times(2, some)...), BeyondNoise, "2.00×"},
		{"at a higher cost", reportOf(126, some...), reportOf(100, times(2, some)...), UnequalCost, "2.00×"},
		{"at a lower cost", reportOf(10, some...), reportOf(100, times(2, some)...), BeyondNoise, "2.00×"},
		{"one noisy trial", reportOf(10, 1), reportOf(10, 50), TooFewTrials, "50.0×"},
		{"values below 0 have no ratio", reportOf(10, -3, -2, -1), reportOf(10, -1, 0, 1), BeyondNoise, "2.00"},
		{"one lost trial is chance", reportOf(10, some...), reportOf(10, lost, 1, 4, 3, 6, 5, 8, 7), WithinNoise, ""},
		{"eight are not", reportOf(10, some...), reportOf(10, times(lost, some)...), BeyondNoise, ""},
		{"three cannot tell", reportOf(10, 1, 2, 3), reportOf(10, lost, lost, lost), TooFewTrials, ""},
	} {
		race := raceOf(byGap, c.leader, c.rest)
		if lead := race.Of(1).Behind; order(race) != "ab" || lead.Verdict != c.want || lead.Size() != c.size {
			t.Errorf("%s: %s", c.name, race)
		}
	}
	exact := byGap
	exact.Noiseless = true
	if race := raceOf(exact, reportOf(10, 1), reportOf(10, 2)); race.Of(1).Behind.Verdict != BeyondNoise {
		t.Errorf("one exact trial: %s", race)
	}
}

func TestAConstantInFMakesNoLeadNegligible(t *testing.T) {
	j := Judge{Metric: core.TailGap, startGap: 1010}
	if race := raceOf(j, reportOf(10, 1000, 1000.1, 1000.2), reportOf(10, 1005, 1005.1, 1005.2)); race.Of(1).Behind.Verdict != BeyondNoise {
		t.Error(race)
	}
}

func TestTheOrderAndTheLeadHaveOneStatistic(t *testing.T) {
	outlier, steady := reportOf(10, 1, 1, 1, 1, 46), reportOf(10, 2, 2, 2, 2, 2)
	for statistic, want := range map[Statistic]struct{ order, size string }{Mean: {"ba", "5.00×"}, Median: {"ab", "2.00×"}} {
		j := byGap
		j.Statistic = statistic
		if race := raceOf(j, outlier, steady); order(race) != want.order || race.Places[1].Behind.Size() != want.size {
			t.Error(race)
		}
	}
}

func TestAnEffectNamesItsDirection(t *testing.T) {
	low, high := byGap.Outcome(reportOf(10, 1, 2, 3)), byGap.Outcome(reportOf(10, 3, 6, 9))
	got := byGap.Effect(low, high, "unchanged") + "; " + byGap.Effect(high, low, "unchanged")
	if got != "3.0× lower than unchanged, beyond noise; 3.0× higher than unchanged, beyond noise" {
		t.Error(got)
	}
}

// Among equal lanes, the one that happens to lead should be called beyond noise in Miss of all races.
// Each limit is that share plus three deviations of the count.
func TestEqualLanesRarelyDiffer(t *testing.T) {
	const races = 300
	limit := races*Miss + 3*math.Sqrt(races*Miss*(1-Miss))
	for _, c := range []struct {
		lanes, trials int
		statistic     Statistic
		spread        float64 // of the logarithm
	}{{2, 3, Mean, 0.3}, {2, 16, Mean, 1}, {2, 16, Mean, 3}, {4, 8, Mean, 0.3}, {2, 8, Median, 1}} {
		j, random, alarms := byGap, rand.New(rand.NewPCG(1, 2)), 0.0
		j.Statistic, j.startGap = c.statistic, math.Inf(1)
		for range races {
			reports := make([]core.Report, c.lanes)
			for i := range reports {
				values := make([]float64, c.trials)
				for trial := range values {
					values[trial] = math.Exp(c.spread * random.NormFloat64())
				}
				reports[i] = reportOf(10, values...)
			}
			if slices.ContainsFunc(raceOf(j, reports...).Places, func(p Place) bool { return p.Behind.Verdict == BeyondNoise }) {
				alarms++
			}
		}
		t.Logf("%+v: %v false alarms in %d races", c, alarms, races)
		if alarms > limit {
			t.Errorf("that is more than %.0f", limit)
		}
	}
}
