package tune

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"driftscope/core/ladder"
	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// A lane's step is varied from a hundredth to a hundred times its best.
const (
	stepsInDecade    = 4
	sensitivitySteps = 4*stepsInDecade + 1
)

// A stepResult is a tuned lane under another step.
type stepResult struct {
	setting presets.Assignment
	step    float64 // the setting's value or, if that scales a schedule, the first update's step
	judge.Outcome
}

// varySteps runs each lane at other steps, on the holdout, with its other keys as they were tuned.
func (s *Search) varySteps(ctx context.Context) error {
	var cells batch
	for _, r := range s.Rankings {
		var tuned []presets.Assignment
		if r.Improves() || !s.automatic() {
			tuned = s.best(r)
		}
		built, err := s.runner.Build(ctx, s.holdout(), tuned, nil)
		if err != nil {
			return err
		}
		r.sensitivity = s.stepsToTry(r, grid.SettingsOf(built))
		for i, result := range r.sensitivity {
			cells.add(r.Lane, append(slices.Clip(tuned), result.setting), &r.sensitivity[i].Outcome)
		}
	}
	return s.run(ctx, s.holdout(), cells)
}

// stepsToTry are those of the lane's grid, or else some around the tuned one.
func (s *Search) stepsToTry(r *Ranking, tuned grid.Settings) (steps []stepResult) {
	f, scaled := tuned.Step(r.Lane)
	if !scaled {
		f, _ = tuned.Field(s.stepKey(r.Lane))
	}
	best, found := f.Value.Number()
	if !found {
		return nil
	}
	var values []float64
	inGrid := slices.IndexFunc(r.Cells[0].Set, func(a presets.Assignment) bool { return a.Key == f.Key })
	if inGrid >= 0 && !s.automatic() {
		values = slices.Compact(slices.Sorted(slices.Values(r.tried(inGrid))))
	} else {
		for i := range sensitivitySteps {
			values = append(values, ladder.Significant(best*math.Pow(10, float64(i-sensitivitySteps/2)/stepsInDecade), digits))
		}
		values[sensitivitySteps/2] = best
	}
	unit := 1.0
	if target, _ := tuned.Target(r.Lane, grid.EveryStep); scaled && target.Scaled() {
		first, _ := target.Present.Number()
		unit = first / best
	}
	for _, x := range values {
		if f.Bounds.Holds(x) && (f.Kind != catalogue.KindWhole || x == math.Trunc(x)) {
			steps = append(steps, stepResult{setting: presets.Assignment{Key: f.Key, Value: catalogue.Number(x)}, step: ladder.Significant(x*unit, 12)})
		}
	}
	return steps
}

// WriteCSV writes a row for each lane and step. The search must have had Sensitivity.
func (s *Search) WriteCSV(w io.Writer) error {
	rows := [][]string{{"lane", "label", "key", "value", "step", s.start.Built.RankBy.Name, "stderr", "trials", "diverged", "uphill"}}
	for _, r := range s.Rankings {
		for _, at := range r.sensitivity {
			rows = append(rows, []string{
				strconv.Itoa(r.Lane + 1), report.CSVText(r.Label), report.CSVText(r.short(at.setting.Key)), at.setting.Value.String(),
				report.CSVNumber(at.step), report.CSVNumber(at.Centre), report.CSVNumber(at.Stderr()),
				strconv.Itoa(at.Trials), strconv.Itoa(at.Diverged), report.CSVFlag(at.Uphill),
			})
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// Figure draws each lane's metric against its step. The search must have had Sensitivity.
func (s *Search) Figure() figure.Figure {
	built := s.start.Built
	_, label := built.RankBy.Titles(built.Plan.Problem.Constants)
	p := plot.Plot{X: plot.Axis{Label: "step", Log: true}, Y: plot.Axis{Label: label, Log: !built.RankBy.Higher}}
	for _, r := range s.Rankings {
		p.Y.Log = p.Y.Log && !slices.ContainsFunc(r.sensitivity, func(at stepResult) bool { return at.Centre < 0 })
	}
	var lines []plot.Series
	for _, r := range s.Rankings {
		line := plot.Series{Label: r.Label, Role: plot.Measured, Style: r.Lane}
		band := plot.Series{Role: plot.Band, Style: r.Lane}
		for _, at := range r.sensitivity {
			point := plot.Around(at.step, at.Centre, at.Stderr(), p.Y.Log)
			switch {
			case at.Caveat() != "": // a mean of the survivors would flatter, and a blow-up would flatten the rest
				point.Y, point.Low, point.High = math.NaN(), math.NaN(), math.NaN()
			case s.Statistic == judge.Median:
				point.Low, point.High = at.Q1, at.Q3
			case !p.Y.Log:
				point.Low = at.Centre - at.Stderr()
			}
			line.Points, band.Points = append(line.Points, point), append(band.Points, point)
		}
		p.Series = append(p.Series, band)
		lines = append(lines, line)
	}
	p.Series = append(p.Series, lines...)
	shown := map[judge.Statistic]string{judge.Mean: "Mean ± one standard error", judge.Median: "Median and quartiles"}[s.Statistic]
	return figure.Figure{
		Title: report.Title(s.holdout()), Panels: []plot.Plot{p},
		Note: fmt.Sprintf("%s · %s. %s, with each lane's other keys at their best. Under a schedule the step is the first update's. "+
			"A line stops where trials are lost or f ends above f(x0).", report.Setting(built), report.Extent(s.holdout()), shown),
	}
}
