package presets

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/internal/render/text"
)

func TestEveryPresetBuildsAndReadsWell(t *testing.T) {
	const width = 76
	if len(Presets()) != len(PresetNames()) {
		t.Errorf("%d of %d presets parse", len(Presets()), len(PresetNames()))
	}
	for _, name := range PresetNames() {
		t.Run(name, func(t *testing.T) {
			s := must(Preset(name))(t)
			if warnings := build(t, s).Warnings; len(warnings) > 0 {
				t.Errorf("warnings: %q", warnings)
			}
			if s.Name() != name || s.Title() == "" || s.Description() == "" {
				t.Errorf("name %q, title %q, description %q", s.Name(), s.Title(), s.Description())
			}
			if s.View().Seconds >= 60 {
				t.Errorf("it takes %g s", s.View().Seconds)
			}
			for _, e := range s.Events() {
				if lines := text.Wrap(e.Say, width); len(lines) > 2 {
					t.Errorf("the caption at %d takes %d lines:\n%s", e.At, len(lines), strings.Join(lines, "\n"))
				}
			}
		})
	}
}

// narrated is one finished run of a preset with captions. Lanes count from 1.
type narrated struct {
	*testing.T
	run     *core.Run
	metrics core.Metrics
	ownSeed bool // the run is the very one that the viewer sees
}

// mean averages a lane's curve over the iterations from … to, as the eye does.
func (s narrated) mean(lane int, m core.Metric, from, to int) float64 {
	var sum, count float64
	for _, p := range s.run.Report(lane - 1).History {
		if p.K >= from && p.K <= to {
			sum, count = sum+p.Stat(m).Mean, count+1
		}
	}
	return sum / count
}

func (s narrated) gradient(lane, from, to int) float64 { return s.mean(lane, core.GradNorm, from, to) }

// near is the value of a metric at the first recorded point from k on.
func (s narrated) near(lane int, m core.Metric, k int) float64 {
	for _, p := range s.run.Report(lane - 1).History {
		if p.K >= k {
			return p.Stat(m).Mean
		}
	}
	return math.NaN()
}

func (s narrated) step(lane int) float64 { return s.run.Report(lane - 1).First.Step }

func (s narrated) within(claim string, got, low, high float64) {
	s.Helper()
	if !(got >= low && got <= high) {
		s.Errorf("%s: measured %.4g, want %g to %g", claim, got, low, high)
	}
}

// about checks a round number: to a tenth on the screen, and to a third under other noise.
func (s narrated) about(claim string, got, said float64) {
	s.Helper()
	slack := said / 3
	if s.ownSeed {
		slack = said / 10
	}
	s.within(claim, got, said-slack, said+slack)
}

func (s narrated) above(claim string, got, low float64) {
	s.Helper()
	s.within(claim, got, low, math.Inf(1))
}
func (s narrated) below(claim string, got, high float64) { s.Helper(); s.within(claim, got, 0, high) }

var captionChecks = map[string]func(narrated){
	"lasso": func(s narrated) {
		nonzero, _ := s.metrics.Named("nonzero")
		s.within("both have found the zeros", max(s.near(2, nonzero, 500), s.near(3, nonzero, 500)), 5, 5)
		s.within("a subgradient has none", s.mean(1, nonzero, 1000, 1200), 20, 20)
		s.above("over a hundred times the gap", s.mean(1, core.Gap, 1000, 1200)/s.mean(2, core.Gap, 1000, 1200), 100)
		s.about("half of the zeros are lost", (s.mean(2, nonzero, 2200, 2600)-5)/15, 0.5)
		s.within("momentum keeps nearly all", s.mean(3, nonzero, 2200, 2600), 5, 5.5)
	},
	"reshuffle": func(s narrated) {
		stationarity, _ := s.metrics.Named(core.Stationarity)
		before := func(lane int) float64 { return s.mean(lane, stationarity, 2800, 3999) }
		after := func(lane int) float64 { return s.mean(lane, stationarity, 6500, 8000) }
		s.about("a quarter of the step halves the floor", before(1)/before(2), 2)
		s.above("the long step's floor drops", before(1)/after(1), 1.5)
		s.about("a quarter of the floor", after(1)/after(2), 4)
	},
	"own-method": func(s narrated) {
		s.within("with no inertia the curves coincide", s.near(2, core.Gap, 590)/s.near(1, core.Gap, 590), 1-1e-9, 1+1e-9)
		decay := func(lane int) float64 { return math.Log(s.near(lane, core.Gap, 700) / s.near(lane, core.Gap, 1200)) }
		s.about("ten times as fast", decay(2)/decay(1), 10)
		s.above("over fifty times smaller", s.near(1, core.Gap, 1200)/s.near(2, core.Gap, 1200), 50)
	},
	"tour": func(s narrated) {
		gap := func(from, to int) float64 { return s.mean(1, core.Gap, from, to) }
		errorOf := func(from, to int) float64 { return s.mean(1, core.EstimatorError, from, to) }
		s.below("gradient descent gets to the minimum", s.near(1, core.GradNorm, 740), 0.02)
		s.above("noise stops the fall", gap(900, 1200)/s.near(1, core.Gap, 740), 5)
		s.within("SGD is on a floor", s.gradient(1, 1200, 1499)/s.gradient(1, 900, 1200), 0.8, 1.25)
		s.above("growing noise throws it about", gap(1600, 2250)/gap(900, 1499), 2)
		s.below("errors partly cancel", errorOf(3100, 3749)/errorOf(2300, 2999), 0.4)
		s.below("NSGDM sinks lower", gap(3350, 3749)/gap(2600, 2999), 0.8)
		s.above("NSGDM swings", gap(3850, 4500)/gap(3500, 3749), 2)
		s.within("the same step", s.near(1, core.Step, 4600)/s.near(1, core.Step, 4400), 0.999, 1.001)
		s.within("the same mix", s.near(1, core.Mix, 4600)/s.near(1, core.Mix, 4400), 0.999, 1.001)
		s.below("NSTORM has no lag", errorOf(4900, 5300)/errorOf(4100, 4499), 0.4)
	},
	"runaway": func(s narrated) {
		for lane := 1; lane <= 3; lane++ {
			s.within("all find the minimum, at drift 40", s.near(lane, core.Drift, 345), 36, 44)
		}
		early, late := math.Log(s.near(1, core.Drift, 450)), math.Log(s.near(1, core.Drift, 550))
		s.above("SGD's drift grows exponentially", min(early-math.Log(40), late-early), 20)
		losses := s.run.Report(0).Losses
		s.within("SGD loses every trial", float64(len(losses)), 16, 16)
		s.below("most are lost before the last caption", float64(losses[len(losses)/2].K), 950)
		for lane := 2; lane <= 3; lane++ {
			s.below("no normalized trial is lost", float64(len(s.run.Report(lane-1).Losses)), 0)
			s.below("they stay near", s.mean(lane, core.Drift, 950, 1200), 100)
			s.above("they are shaken", s.gradient(lane, 950, 1200)/s.gradient(lane, 330, 349), 2)
		}
	},
	"rescue": func(s narrated) {
		s.within("the copies coincide", s.gradient(2, 0, 1999)/s.gradient(3, 0, 1999), 1, 1)
		s.below("it falls fast", s.gradient(1, 100, 1000)/s.near(1, core.GradNorm, 0), 0.25)
		s.within("and gets no further", s.gradient(1, 6000, 8000)/s.gradient(1, 200, 2000), 0.8, 1.25)
		s.within("a tenth of the step gives about a third", s.gradient(2, 2600, 4000)/s.gradient(1, 2600, 4000), 0.25, 0.4)
		s.within("stuck again", s.gradient(2, 6000, 8000)/s.gradient(2, 2600, 4000), 0.8, 1.25)
		s.above("one large batch", s.near(3, core.PeakBatch, 4100), 1000)
		s.within("then single samples", s.mean(3, core.BatchSize, 4100, 8000), 1, 1)
		s.below("NSTORM is the lowest", s.gradient(3, 6500, 8000)/s.gradient(2, 6500, 8000), 0.5)
	},
	"batch-bill": func(s narrated) {
		s.below("dynamic SGD wins by iterations", s.gradient(1, 1200, 2400)/min(s.gradient(2, 1200, 2400), s.gradient(3, 1200, 2400)), 0.1)
		s.within("about 1,000 samples", s.mean(1, core.BatchSize, 1200, 2400), 950, 1050)
		s.within("one sample an update", s.mean(2, core.BatchSize, 1, 6000)*s.mean(3, core.BatchSize, 1, 6000), 1, 1)
		for _, k := range []int{2400, 3600} {
			s.within("nearly 500 times the calls", s.near(1, core.Calls, k)/s.near(3, core.Calls, k), 450, 500)
		}
		s.within("7,000 calls", s.near(3, core.Calls, 3450), 6950, 7050)
		equalCost := 0
		for s.near(1, core.Calls, equalCost+1) <= s.near(3, core.Calls, 3450) {
			equalCost++
		}
		s.about("about 60 times the gradient at equal cost", s.near(1, core.GradNorm, equalCost)/s.near(3, core.GradNorm, 3450), 60)
		s.below("dynamic SGD ends lowest", s.near(1, core.GradNorm, 6000)/min(s.near(2, core.GradNorm, 6000), s.near(3, core.GradNorm, 6000)), 0.3)
		s.within("6 million calls", s.near(1, core.Calls, 6000), 5.8e6, 6.2e6)
	},
	"noise-jump": func(s narrated) {
		change := func(lane int, m core.Metric) float64 {
			return s.mean(lane, m, 4500, 8000) / s.mean(lane, m, 1500, 3499)
		}
		s.within("about 40 samples", s.mean(2, core.BatchSize, 1500, 3499), 38, 44)
		s.within("dynamic SGD keeps its accuracy", change(2, core.GradNorm), 0.8, 1.25)
		s.within("16 times the batch", change(2, core.BatchSize), 15, 17)
		s.within("about 4 times the gradient", change(1, core.GradNorm), 3.4, 4.6)
		s.above("NSTORM is hurt too", s.gradient(3, 6500, 8000)/s.gradient(3, 3000, 3499), 2)
		s.above("but slowly", s.gradient(3, 6500, 8000)/s.gradient(3, 3800, 4300), 1.4)
		s.below("it stays below plain SGD", s.gradient(3, 6500, 8000)/s.gradient(1, 6500, 8000), 0.8)
	},
	"sharp-start": func(s narrated) {
		sharp, blunt := s.run.Report(0).First, s.run.Report(1).First
		s.within("the same step", sharp.Step/blunt.Step, 1-1e-12, 1+1e-12)
		s.within("the same mix", sharp.Mix/blunt.Mix, 1-1e-12, 1+1e-12)
		s.within("1,600 samples against 1", sharp.Batch/blunt.Batch, 1600, 1600)
		s.within("an error of about 5", s.near(2, core.EstimatorError, 0), 4, 6)
		s.above("most of it is still there", s.near(2, core.EstimatorError, 1000)/s.near(2, core.EstimatorError, 0), 0.7)
		s.within("the sharp start is at the minimum", s.near(1, core.Drift, 2200), 38, 42)
		s.about("about 25 times the gradient", s.gradient(2, 2200, 3300)/s.gradient(1, 2200, 3300), 25)
		s.within("a fifth of the updates' cost", sharp.Batch/(s.near(1, core.Calls, 4095)-sharp.Batch), 0.19, 0.21)
	},
	"reach": func(s narrated) {
		s.within("NSGDM's reach", 10000*s.step(1), 4.635, 4.645)
		s.within("NSTORM's reach", 10000*s.step(2), 7.735, 7.745)
		s.within("the third lane has NSTORM's step", s.step(3)/s.step(2), 0.999, 1.001)
		s.within("every step went the right way", math.Sqrt(s.near(1, core.Drift, 10000))/(10000*s.step(1)), 0.999, 1.001)
		s.within("NSTORM is at the minimum", s.mean(2, core.Drift, 6800, 8500), 23, 27)
		s.within("lane 3 arrived with it", s.near(3, core.Drift, 6400)/s.near(2, core.Drift, 6400), 0.95, 1.05)
		s.above("overshoots", s.near(3, core.Drift, 7200), 27)
		s.below("and swings back", s.near(3, core.Drift, 8500), 26)
		s.below("NSGDM is on its way", s.near(1, core.Drift, 8500), 20)
		s.within("0.36 short", 5-math.Sqrt(s.near(1, core.Drift, 10000)), 0.355, 0.365)
		s.within("a gradient of 0.39", s.near(1, core.GradNorm, 10000), 0.385, 0.395)
		s.below("the longer step closes part of the lead", s.near(3, core.GradNorm, 10000)/s.near(1, core.GradNorm, 10000), 0.7)
	},
	"heavy-tail": func(s narrated) {
		median := func(lane, from, to int) float64 {
			var values []float64
			for _, p := range s.run.Report(lane - 1).History {
				if p.K >= from && p.K <= to {
					values = append(values, p.Stat(core.GradNorm).Median)
				}
			}
			return stat.Mean(values, nil)
		}
		for lane := 1; lane <= 3; lane++ {
			s.within("all settle alike", median(lane, 800, 1499), 0.3, 0.4)
		}
		s.about("about ten times the others'", median(1, 2400, 3499)/math.Sqrt(median(2, 2400, 3499)*median(3, 2400, 3499)), 10)
		for k := 3500; k <= 4500; k += 10 {
			s.below("both stay below 1", max(median(2, k, k), median(3, k, k)), 1)
		}
	},
	"rough-noise": func(s narrated) {
		errors := func(lane, from, to int) float64 { return s.mean(lane, core.EstimatorError, from, to) }
		s.about("about 25 times as accurate", errors(1, 1700, 2999)/errors(2, 1700, 2999), 25)
		s.below("the lowest gradient", s.gradient(2, 1700, 2999)/min(s.gradient(1, 1700, 2999), s.gradient(3, 1700, 2999)), 0.5)
		s.within("the variance is the same", errors(1, 3001, 6000)/errors(1, 1000, 2999), 0.95, 1.05)
		s.above("the long memory collects errors", errors(2, 4500, 6000)/errors(2, 1700, 2999), 5)
		s.below("yet stays below SGD's", errors(2, 4200, 5400)/errors(1, 4200, 5400), 0.8)
		s.above("its gradient is the worst", s.gradient(2, 4200, 5400)/max(s.gradient(1, 4200, 5400), s.gradient(3, 4200, 5400)), 2)
		s.within("the short one hardly notices", s.gradient(3, 4500, 6000)/s.gradient(3, 1000, 2999), 0.85, 1.2)
		s.within("and does as well as SGD", s.gradient(3, 4500, 6000)/s.gradient(1, 4500, 6000), 0.85, 1.15)
	},
}

func TestCaptionsTellTheTruth(t *testing.T) {
	const seeds = 3
	for name, check := range captionChecks {
		for seed := 1; seed <= seeds; seed++ {
			t.Run(fmt.Sprintf("%s/seed=%d", name, seed), func(t *testing.T) {
				b := build(t, with(t, must(Preset(name))(t), fmt.Sprint("seed=", seed)))
				check(narrated{t, must(core.Simulate(t.Context(), b.Plan, core.Options{History: true}))(t), b.Plan.Metrics, seed == 1})
			})
		}
	}
}
