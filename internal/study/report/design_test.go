package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

// designedFigure runs five trials, and gives the figure with each trial's last gradient norm, in order.
func designedFigure(t *testing.T, table string) (figure.Figure, []float64) {
	t.Helper()
	r, run := simulate(t, `title = "A run"
iterations = 50
trials = 5
problem = { name = "convex" }
noise = { name = "gaussian" }
lane = [{ method = "nsgdm" }]
[figure]
`+table)
	design := r.Built.Scenario.Figure()
	return Designed(r.Curves().WithCharts(design.Panels...).Figure(), design), slices.Sorted(slices.Values(run.Final(0, core.GradNorm)))
}

func simulate(t *testing.T, source string) (*Run, *core.Run) {
	t.Helper()
	s, err := presets.Parse("test", strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	built, err := new(presets.Builder).Build(t.Context(), s, nil)
	if err != nil {
		t.Fatal(err)
	}
	run, err := core.Simulate(t.Context(), built.Plan, core.Options{History: true})
	if err != nil {
		t.Fatal(err)
	}
	return Of(built, run, judge.Mean), run
}

// last is the last point of a panel's first series with this role, or the zero Point.
func last(p plot.Plot, role plot.Role) plot.Point {
	for _, s := range p.Series {
		if s.Role == role {
			return s.Points[len(s.Points)-1]
		}
	}
	return plot.Point{}
}

func TestBandsAreWhatTheCaptionSays(t *testing.T) {
	f, trials := designedFigure(t, `band = "quantiles"`)
	line, band := last(f.Panels[0], plot.Measured), last(f.Panels[0], plot.Band)
	if band.Low != trials[1] || line.Y != trials[2] || band.High != trials[3] || !strings.Contains(f.Note, "medians") {
		t.Errorf("the band of %v ends at %v, %v, %v: %s", trials, band.Low, line.Y, band.High, f.Note)
	}
	usual, _ := designedFigure(t, "")
	f, _ = designedFigure(t, `band = "stderr"`)
	spread := func(p plot.Plot) float64 { return last(p, plot.Band).High - last(p, plot.Measured).Y }
	if ratio := spread(usual.Panels[0]) / spread(f.Panels[0]); math.Abs(ratio-math.Sqrt(5)) > 1e-12 || !strings.Contains(f.Note, "standard error") {
		t.Errorf("the deviation is %g standard errors: %s", ratio, f.Note)
	}
	if f, _ = designedFigure(t, `band = "none"`); len(f.Panels[0].Series) != 1 || strings.Contains(f.Note, "band") {
		t.Errorf("there is a band: %s", f.Note)
	}
}

func TestTheFigureTableReachesTextsAndAxes(t *testing.T) {
	f, _ := designedFigure(t, `title = ""
width = "8 cm"
smoothing = 0.1
panels = ["gap", "guarantee"]
x_label = "k"
y_label = ["", "bound"]
y_min = ["auto", 0.5]`)
	gap, bound := f.Panels[0], f.Panels[1]
	if f.Title != "" || math.Abs(float64(f.Design.Width)-8/2.54*72) > 1e-9 || !strings.Contains(f.Note, "averaged over 10%") {
		t.Errorf("got %q, %+v, %q", f.Title, f.Design, f.Note)
	}
	if gap.X.Label != "k" || bound.X.Label != "k" || gap.Y.Label != "" || bound.Y.Label != "bound" || gap.Y.Min != nil || *bound.Y.Min != 0.5 {
		t.Errorf("the axes are %+v, %+v, %+v and %+v", gap.X, gap.Y, bound.X, bound.Y)
	}
	if !(last(bound, plot.Bound).Y > last(bound, plot.Measured).Y) {
		t.Errorf("the guarantee's panel has %+v", bound.Series)
	}
}

func TestAnEpochIsAsManyCallsAsRows(t *testing.T) {
	const lanes = "iterations = 49\nlane = [{ method = 'sgd', batch = 10 }]\nview.x_axis = 'epochs'\n"
	r, _ := simulate(t, lanes+"problem = { name = 'phase-retrieval', dim = 4, measurements = 200 }\nnoise.name = 'sampling'")
	for _, curves := range []Curves{r.Curves().WithCharts(), r.Curves().WithCharts("gap")} {
		if p := curves.Figure().Panels[0]; p.X.Label != "epochs" || last(p, plot.Measured).X != 2.5 {
			t.Errorf("500 calls on 200 rows are %g %s", last(p, plot.Measured).X, p.X.Label)
		}
	}
	r, _ = simulate(t, lanes+"problem.name = 'convex'")
	if p := r.Curves().WithCharts("gap").Figure().Panels[0]; p.X.Label != "oracle calls" || last(p, plot.Measured).X != 500 || len(r.Built.Warnings) != 1 {
		t.Errorf("with no rows: %g %s, and the warnings %q", last(p, plot.Measured).X, p.X.Label, r.Built.Warnings)
	}
}

func TestATypedRuleHasAMixIfItReadsOne(t *testing.T) {
	r, _ := simulate(t, `iterations = 1
problem.name = "convex"
method.in-the-move = { state = { m = 0 }, move = "m += mix*(v - m); x -= step*m" }
lane = [{ method = "in-the-move" }, { method = "sarah" }]`)
	if lanes := r.Built.Stages()[0].Lanes; !usesMix(lanes[0]) || usesMix(lanes[1]) {
		t.Errorf("a mix is shown: %t and %t", usesMix(lanes[0]), usesMix(lanes[1]))
	}
}
