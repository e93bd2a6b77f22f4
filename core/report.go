package core

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core/vec"
)

// Reason says why a replica diverged.
type Reason int

// The reasons for divergence.
const (
	GradientTooLarge Reason = iota + 1
	DriftTooLarge
	NotANumber
	BatchTooLarge
	OutsideDomain
	BlewUp
)

// String words the reason for a plan with the default DivergeAt.
func (r Reason) String() string { return r.Explain(0) }

// Explain words the reason for a plan with this DivergeAt.
func (r Reason) Explain(divergeAt float64) string {
	limit := strings.NewReplacer("e+0", "e", "e+", "e").Replace(fmt.Sprintf("%.6g", cmp.Or(divergeAt, MaxDivergeAt)))
	return [...]string{
		"", "the gradient norm passed " + limit, "the drift passed " + limit,
		"the point or its gradient is not a number", "the batch passed its limit",
		"f is not a finite number at the point", "it ended with a gradient norm over a million times its start's",
	}[r]
}

// Loss is a trial that diverged.
type Loss struct {
	Trial  int // from 0
	K      int
	Reason Reason
}

// FirstUpdate holds the numbers of a lane's update 0. Where trials differ they are the first's.
type FirstUpdate struct {
	Step, Mix, Batch float64
}

// Report describes one lane as far as the run has come. It stays valid as the run goes on.
type Report struct {
	// Now is the present point, or the lane's last once it has stopped. Until then its gaps, tail
	// means and OracleVariance are those of the last recorded point, and its step and mix already follow
	// the changes at K.
	Now    *Point
	First  FirstUpdate
	Losses []Loss // in order of K
	// Trials holds the values behind Now, in the order of the plan's Metrics. See [Report.Values].
	Trials [][]float64
	// LeastGap is the least f − f* that was seen, or the least f while f* is unknown. Rounding does not
	// make it negative.
	LeastGap float64
	// StartGaps has each trial's gap at its own start. It is nil if they share one.
	StartGaps []float64
	// History is empty without Options.History. A lane that has lost every trial ends with a
	// point at its last loss, of which only the extremes are numbers.
	History []*Point
}

// Values gives one metric of each trial at Now, and NaN for a trial that diverged.
func (r *Report) Values(m Metric) []float64 { return r.Trials[m.slot] }

// Report describes the lane with this index.
func (r *Run) Report(lane int) Report {
	groups, stage := r.lanes[lane], r.StageAt(r.K())
	report := Report{First: groups[0].first, LeastGap: math.Inf(1), StartGaps: startGaps(groups)}
	if r.options.History {
		report.History = slices.Clip(r.journals[lane].points)
	}
	report.Now, report.Trials = pointAt(r.K(), groups, func(g *group) []Scalars { return g.present(stage) })
	for _, g := range groups {
		report.LeastGap = min(report.LeastGap, g.leastGap)
		for i := range g.lost.All() {
			report.Losses = append(report.Losses, Loss{g.firstTrial + i, g.stoppedAt[i], g.reasons[i]})
		}
	}
	slices.SortStableFunc(report.Losses, func(a, b Loss) int { return cmp.Compare(a.K, b.K) })
	return report
}

// StageAt is the stage in force once the changes up to and including k have applied.
func StageAt(stages []*Stage, k int) *Stage {
	after, _ := slices.BinarySearchFunc(stages, k+1, func(s *Stage, at int) int { return cmp.Compare(s.At, at) })
	return stages[max(0, after-1)]
}

// StageAt is [StageAt] of the run's stages.
func (r *Run) StageAt(k int) *Stage { return StageAt(r.stages, k) }

// Final returns one metric of each trial of a finished run, and NaN for a trial that diverged.
func (r *Run) Final(lane int, m Metric) []float64 {
	report := r.Report(lane)
	return report.Values(m)
}

// Iterate returns a trial's present point x and estimate v, or those at which it finished. For a
// trial that diverged both are nil.
func (r *Run) Iterate(lane, trial int) (x, v []float64) {
	for _, g := range r.lanes[lane] {
		if i := trial - g.firstTrial; i >= 0 && i < g.X.Width && !g.lost.Has(i) {
			if !g.running.Has(i) {
				return slices.Clone(g.final[i].x), slices.Clone(g.final[i].v)
			}
			return vec.ColumnOf(g.X, i), vec.ColumnOf(g.V, i)
		}
	}
	return nil, nil
}

// present gives the metrics at rest, under the stage that is about to apply.
func (g *group) present(stage *Stage) []Scalars {
	if g.running == 0 || g.course == nil {
		return g.measured
	}
	if g.strides.include(g.K) {
		g.measureError(g.running)
	}
	now, course := *g, stage.Lanes[g.lane]
	now.stage, now.measured = stage, slices.Clone(g.measured)
	if course.Method.Tuner != nil && course.Method.Name != g.course.Method.Name {
		now.Step, now.Mix = Splat(math.NaN()), Splat(math.NaN()) // it has seen nothing yet
	} else {
		g.ratesOf(course, &now.State)
	}
	for _, m := range g.plan.Metrics {
		if m.atHand != nil {
			now.take(m, g.running)
		}
	}
	return now.measured
}

// pointAt summarizes the replicas that had not diverged by iteration k, and gives each trial's values.
func pointAt(k int, groups []*group, measured func(*group) []Scalars) (*Point, [][]float64) {
	metrics, trials := groups[0].plan.Metrics, groups[0].plan.Trials
	p := &Point{K: min(k, lastIteration(groups)), Position: [2]float64{math.NaN(), math.NaN()}, Stats: make([]Stat, len(metrics))}
	values := slices.Collect(slices.Chunk(slices.Repeat([]float64{math.NaN()}, len(metrics)*trials), trials))
	alive := make([]int, 0, trials)
	for _, g := range groups {
		own := measured(g)
		for r := range g.X.Width {
			if g.lost.Has(r) && g.stoppedAt[r] <= k {
				continue
			}
			trial := g.firstTrial + r
			if trial == 0 {
				p.Position = g.position
			}
			for slot := range own {
				values[slot][trial] = own[slot][r]
			}
			alive = append(alive, trial)
		}
	}
	p.Alive = len(alive)
	covered := make([]float64, 0, trials)
	for slot, m := range metrics {
		covered = covered[:0]
		for _, trial := range alive {
			if v := values[slot][trial]; !m.Partial || !math.IsNaN(v) {
				covered = append(covered, v)
			}
		}
		p.Stats[slot] = Summarize(covered)
	}
	for i := range p.low {
		p.low[i] = math.NaN()
	}
	return p, values
}

// lastIteration is where the lane's last replica stopped, or MaxInt while any runs.
func lastIteration(groups []*group) int {
	last := 0
	for _, g := range groups {
		if g.running != 0 {
			return math.MaxInt
		}
		last = max(last, slices.Max(g.stoppedAt[:]))
	}
	return last
}
