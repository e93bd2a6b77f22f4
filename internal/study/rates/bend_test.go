package rates

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"driftscope/core"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func sampled(random *rand.Rand, trials int, deviation float64, curve func(n float64) float64) Fit {
	var s Series
	for _, n := range []int{100, 400, 1600, 6400, 25600} {
		p := Point{N: n, Stderr: deviation}
		for range trials {
			p.Values = append(p.Values, curve(float64(n))*math.Exp(deviation*random.NormFloat64()))
		}
		p.Mean = stat.Mean(p.Values, nil)
		s.Points = append(s.Points, p)
	}
	return s.FitFrom(0)
}

func TestABendIsToldFromNoise(t *testing.T) {
	const repeats = 200
	random := rand.New(rand.NewPCG(7, 7))
	powerLaw := func(n float64) float64 { return 1 / math.Sqrt(n) }
	floored := func(n float64) float64 { return powerLaw(n) + 0.02 }
	var falseAlarms, found int
	for range repeats {
		if sampled(random, 16, 0.1, powerLaw).Bends {
			falseAlarms++
		}
		if sampled(random, 16, 0.1, floored).Bends {
			found++
		}
	}
	if falseAlarms > repeats/10 || found < repeats*9/10 { // 5%, and three standard errors
		t.Errorf("of %d, %d power laws and %d curves with a floor bend", repeats, falseAlarms, found)
	}
	if fit := sampled(random, 1, 0, floored); !fit.Bends || fit.Bend() != "-0.39 to -0.15" {
		t.Errorf("without noise: %+v", fit)
	}
	if fit := sampled(random, 1, 0, func(n float64) float64 { return powerLaw(n + 1) }); fit.Bends {
		t.Errorf("a bend too small to print: %+v", fit)
	}
}

func TestABendIsReportedEverywhere(t *testing.T) {
	sweep := prepared(t, storm, "noise.name=none", "lane.1.schedule=constant", "lane.1.step=0.01", "rates.horizons=10,100,1000,10000")
	r, err := sweep.Run(t.Context(), runner(), nil)
	var table, document strings.Builder
	if err != nil || r.WriteTable(&table, report.Style{}) != nil || r.WriteJSON(&document) != nil {
		t.Fatal(err)
	}
	remark := r.Figure().Panels[0].Series[0].Remark
	if !strings.Contains(table.String(), ", bends ") || !strings.Contains(document.String(), `"bends": true`) || !strings.Contains(remark, "bends from") {
		t.Errorf("%s\n%s\n%s", &table, &document, remark)
	}
}

func TestUnderABudgetSTORMMakesHalfTheUpdates(t *testing.T) {
	const sgd = "[[lane]]\nmethod = 'sgd'\nschedule = 'fixed-beta'\n"
	byBudget := swept(t, storm+sgd, "rates.axis=budget", "rates.horizons=201,2001")
	byUpdates := swept(t, storm+sgd, "rates.horizons=100,200,1000,2000")
	for lane, s := range byBudget.Series {
		for i, p := range s.Points {
			if same := byUpdates.Series[lane].Points[2*i+lane]; p.N != byBudget.Horizons[i] || p.Updates != same.N || p.Mean != same.Mean || lane == 0 && p.Bound != same.Bound {
				t.Errorf("%s on %d calls: %d updates and %v under %v; want %d and %v under %v", s.Label, p.N, p.Updates, p.Mean, p.Bound, same.N, same.Mean, same.Bound)
			}
		}
	}
	if r := swept(t, storm, "budget=256"); r.Axis != Budget || r.Horizons[len(r.Horizons)-1] != 256 {
		t.Errorf("a scenario with a budget is swept over the %v %v", r.Axis, r.Horizons)
	}
}

func gridOf(t *testing.T, preset, typed string, set ...string) (*Result, error) {
	t.Helper()
	source, err := presets.PresetSource(preset)
	if err != nil {
		t.Fatal(err)
	}
	axis, err := grid.ParseAxis(typed)
	if err != nil {
		t.Fatal(err)
	}
	g, err := New(t.Context(), runner(), scenario(t, source, set...), axis, nil)
	if err != nil {
		return nil, err
	}
	return g.Run(t.Context(), runner(), nil)
}

func TestAGridOverAlpha(t *testing.T) {
	r, err := gridOf(t, "alpha-rates", "problem.alpha=0.75,0.125", "trials=8", "rates.horizons=512,2048")
	if err != nil {
		t.Fatal(err)
	}
	for i, alpha := range []float64{0.75, 0.125} {
		if s := r.Of(core.MeanGradNorm)[i]; s.Lane != i || s.TheorySlope != -1/(4+alpha) || !strings.HasSuffix(s.Label, "problem.alpha = "+catalogue.Number(alpha).String()) {
			t.Errorf("lane %d, %q, has the worst case %v", s.Lane, s.Label, s.TheorySlope)
		}
	}
	f := r.Figure()
	if slices.ContainsFunc(f.Panels[0].Series, func(s plot.Series) bool { return s.Role == plot.Bound }) || !strings.Contains(f.Note, "left out") {
		t.Errorf("huge bounds are drawn: %+v", f)
	}
	fitted, worst := f.Panels[1].Series[0], f.Panels[1].Series[1]
	if len(fitted.Points) != 2 || fitted.Points[0].X != 0.125 || fitted.Points[1].X != 0.75 || fitted.Points[0].Y != r.Series[1].Slope || worst.Points[0].Y != -1/4.125 {
		t.Errorf("the slopes against α are %+v, beside %+v", fitted, worst)
	}
	for _, typed := range []string{"trials=1,2", "rates.horizons=1,2", "problem.alpha=0.1..0.9:9", "problem.alpha=0.5,2", "lane.9.step=1,2"} {
		if _, err := gridOf(t, "alpha-rates", typed); err == nil {
			t.Errorf("%s is accepted", typed)
		}
	}
}

func TestTheNoisesGrowthDecidesInNoiseRatesAlone(t *testing.T) {
	for preset, decides := range map[string]bool{"noise-rates": true, "regime-bg0": false} {
		r, err := gridOf(t, preset, "noise.b=0,1", "trials=32", "rates.horizons=512,32768")
		if err != nil {
			t.Fatal(err)
		}
		for lane, bounded := range r.Series[:2] {
			growing := r.Series[2+lane]
			if (bounded.Slope < growing.Slope-0.03) != decides {
				t.Errorf("%s, %s: the slope is %v, and %v without growth", preset, growing.Label, growing.Slope, bounded.Slope)
			}
		}
	}
}
