package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

// Curves are the histories of some lanes, to be written as CSV or drawn.
type Curves struct {
	Built  *presets.Built
	Lanes  []Curve
	Charts []Chart
	Median bool // draw the median over the trials, in place of their mean
	Band   Band // of the lanes that are not plain

	Verdict string // of a finished race, for a caption
	// Horizon is the last iteration of a run that is still under way. Bounds are drawn ahead, up to it.
	Horizon int
	// Scratch, if given, holds the points of the plots, so that a screen need not allocate them for each frame.
	Scratch *[]plot.Point
}

// A Curve is one lane's history.
type Curve struct {
	core.Report
	Index int // among the scenario's lanes, from 0
	Label string

	Theory *theory.Assessment // nil for a lane that is drawn plain, with no band and no bound
	Ghost  []*core.Point      // the lane as it would be without the last change, if any
}

// Curves are the run's histories.
func (r *Run) Curves() Curves {
	c := Curves{Built: r.Built, Verdict: r.Race.String(), Median: r.Race.Statistic == judge.Median}
	for i, lane := range r.Lanes {
		c.Lanes = append(c.Lanes, Curve{Report: lane.Report, Index: i, Label: lane.Label, Theory: &lane.Theory})
	}
	return c
}

// Recorded lists the metrics that a file of curves has. A run must follow them all.
func Recorded(metrics core.Metrics) core.Metrics {
	return slices.DeleteFunc(slices.Clone(metrics), func(m core.Metric) bool { return m.OnRequest && !m.Summary })
}

// WriteCSV writes the [Recorded] metrics of the run's histories.
func (r *Run) WriteCSV(w io.Writer) error {
	return r.Curves().WriteCSV(w, Recorded(r.Built.Plan.Metrics))
}

// WriteCSV writes a header, then a row for each lane and recorded iteration.
func (c Curves) WriteCSV(w io.Writer, metrics []core.Metric) error {
	header := []string{"lane", "label", "method", "iteration", "survivors", "diverged"}
	for _, m := range metrics {
		header = append(header, m.String()+"_mean", m.String()+"_std", m.String()+"_median")
	}
	rows, trials := [][]string{header}, c.Built.Scenario.Trials()
	stages, err := c.Built.Plan.Stages()
	if err != nil {
		return err
	}
	for _, lane := range c.Lanes {
		stage := 0
		for _, p := range lane.History {
			for stage+1 < len(stages) && stages[stage+1].At <= p.K {
				stage++
			}
			row := []string{
				strconv.Itoa(lane.Index + 1), CSVText(lane.Label), stages[stage].Lanes[lane.Index].Method.Name,
				strconv.Itoa(p.K), strconv.Itoa(p.Alive), strconv.Itoa(trials - p.Alive),
			}
			for _, m := range metrics {
				s := p.Stat(m)
				row = append(row, CSVNumber(s.Mean), CSVNumber(s.Std), CSVNumber(s.Median))
			}
			rows = append(rows, row)
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
