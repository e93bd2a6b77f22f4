package report

import (
	"bufio"
	"encoding/csv"
	"io"
	"math"
	"slices"
	"strconv"

	"codeberg.org/sbinet/npyio/npy"

	"driftscope/core"
)

// WriteTrials writes a header, then a row for each lane and trial. One that diverged has no metrics.
func (r *Run) WriteTrials(w io.Writer) error {
	header, metrics := []string{"lane", "label", "trial", "diverged"}, core.SummaryMetrics()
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
			for t, value := range r.run.Final(i, m) {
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
