package report

import (
	"bufio"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"driftscope/core"
	"driftscope/presets"

	"codeberg.org/sbinet/npyio/npy"
)

// WriteTrials writes a header, then a row for each lane and trial. One that diverged has no metrics.
func (r *Run) WriteTrials(w io.Writer) error {
	header, metrics := []string{"lane", "label", "trial", "diverged"}, r.Built.Plan.Metrics.Summary()
	for _, m := range metrics {
		header = append(header, m.String())
	}
	rows := [][]string{header}
	for i, lane := range r.Lanes {
		trials := make([][]string, r.Built.Scenario.Trials())
		for t := range trials {
			trials[t] = []string{strconv.Itoa(i + 1), CSVText(lane.Label), strconv.Itoa(t + 1), "0"}
		}
		for _, loss := range lane.Losses {
			trials[loss.Trial][3] = "1"
		}
		for _, m := range metrics {
			for t, value := range lane.Values(m) {
				trials[t] = append(trials[t], CSVNumber(value))
			}
		}
		rows = append(rows, trials...)
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// WriteIterates writes the final points as a NumPy array of lanes × trials × dim, NaN where lost.
func (r *Run) WriteIterates(w io.Writer) error {
	lost := slices.Repeat([]float64{math.NaN()}, r.Built.Plan.Problem.Dim())
	points := make([][][]float64, len(r.Lanes))
	for lane := range points {
		for trial := range r.Built.Scenario.Trials() {
			x, _ := r.run.Iterate(lane, trial)
			if x == nil {
				x = lost
			}
			points[lane] = append(points[lane], x)
		}
	}
	buffered := bufio.NewWriter(w)
	if err := npy.Write(buffered, points); err != nil {
		return err
	}
	return buffered.Flush()
}

// StreamCurves makes a run with these options write every trial's curves as it goes, in the order of
// the iterations. Call flush once it has ended.
func StreamCurves(w io.Writer, built *presets.Built, options *core.Options) (flush func() error) {
	all, trials := built.Plan.Metrics, built.Plan.Trials
	written := slices.Insert(slices.DeleteFunc(Recorded(all), func(m core.Metric) bool { return m == core.Calls }), 0, core.Calls)
	slots := make([]int, len(written))
	for i, m := range written {
		slots[i] = slices.Index(all, m)
	}
	out, row := csv.NewWriter(w), append([]string{"lane", "label", "trial", "iteration"}, written.Names()...)
	_ = out.Write(row)                            // flush reports any error
	next := make([]int, len(built.Labels)*trials) // the least iteration that each trial has yet to write
	options.History, options.Follow = true, append(options.Follow, written...)
	options.EachPoint = func(lane, trial, k int, values []float64) {
		if k < next[lane*trials+trial] {
			return
		}
		next[lane*trials+trial] = k + 1
		row = append(row[:0], strconv.Itoa(lane+1), CSVText(built.Labels[lane]), strconv.Itoa(trial+1), strconv.Itoa(k))
		for _, slot := range slots {
			row = append(row, CSVNumber(values[slot]))
		}
		_ = out.Write(row)
	}
	return func() error {
		out.Flush()
		return out.Error()
	}
}
