// Package judge orders lanes, and says which leads are beyond noise. Every command and the
// explorer take their rankings and their intervals from here.
package judge

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/text"
	"driftscope/presets"
)

// A Judge ranks the lanes of one problem by one statistic of one metric.
type Judge struct {
	Metric    core.Metric
	Statistic Statistic
	// Noiseless says that nothing is left to chance, so that one trial says all.
	Noiseless bool

	startGap float64 // f(x0) − f*, or f(x0)
	rounding float64 // by which a lane may end above that and not be uphill
	hasFStar bool
	floor    floor
}

// New returns the judge of a scenario's lanes: by the mean of the metric that it ranks by.
func New(built *presets.Built) Judge {
	startGap, _ := built.AtStart()
	return Judge{
		Metric: built.RankBy, Noiseless: Noiseless(built.Stages()),
		startGap: startGap, rounding: built.Plan.Problem.Rounding() * (math.Abs(startGap) + math.Abs(built.FStart())),
		hasFStar: built.Plan.Problem.Constants.FStar.Known, floor: floorOf(built),
	}
}

// Noiseless reports whether every gradient of a run is exact, and neither a start nor a method draws at random.
func Noiseless(stages []*core.Stage) bool {
	isRandom := func(c *core.Course) bool { return c.Method.Random }
	return !slices.ContainsFunc(stages, func(s *core.Stage) bool {
		return s.DrawnStarts || s.Model.B != 0 || s.Model.G != 0 || slices.ContainsFunc(s.Lanes, isRandom)
	})
}

// By returns the judge of another metric.
func (j Judge) By(m core.Metric) Judge {
	j.Metric = m
	return j
}

// SoFar returns the judge of a run that is under way. A tail's mean is not known yet, so the
// metric's present value stands in for it.
func (j Judge) SoFar() Judge { return j.By(cmp.Or(j.Metric.Of, j.Metric)) }

// An Outcome is how a lane's trials stand in a judge's metric.
type Outcome struct {
	core.Stat           // over the trials that count
	Centre    float64   // the judge's statistic of those; NaN if there are none
	Values    []float64 // of each trial; NaN for one that is lost

	Trials int
	// Lost are the trials with no finite value: those that Diverged, missed the target or lack the metric.
	Lost, Diverged int
	// Uphill says that the lane ends above f(x0). Its gradient may still be small, on a plateau.
	Uphill bool
	Calls  float64 // the mean of the oracle calls
	Gap    float64 // the judge's statistic of f − f* at the end

	metric  core.Metric
	by      Statistic
	gaps    []float64
	atFloor bool // what is left of the metric is rounding error
}

// Outcome reads a lane's report.
func (j Judge) Outcome(r core.Report) Outcome {
	o := Outcome{
		Values: slices.Clone(r.Values(j.Metric)), Diverged: len(r.Losses), Calls: r.Now.Stat(core.Calls).Mean,
		Gap:    j.Statistic.Of(r.Now.Stat(core.Gap)),
		metric: j.Metric, by: j.Statistic, gaps: r.Values(core.Gap), atFloor: j.floor.holds(r, j.Metric),
	}
	o.Uphill = o.Gap > j.atStart(r)+j.rounding
	for i, v := range o.Values {
		if math.IsInf(v, 0) {
			o.Values[i] = math.NaN()
		}
	}
	counted := slices.DeleteFunc(slices.Clone(o.Values), math.IsNaN)
	o.Trials, o.Lost = len(o.Values), len(o.Values)-len(counted)
	o.Stat = core.Summarize(counted)
	o.Centre = j.Statistic.Of(o.Stat)
	return o
}

// atStart is the statistic of the gap at the starts of the trials that are left.
func (j Judge) atStart(r core.Report) float64 {
	if r.StartGaps == nil {
		return j.startGap
	}
	var left []float64
	for trial, gap := range r.Values(core.Gap) {
		if !math.IsNaN(gap) {
			left = append(left, r.StartGaps[trial])
		}
	}
	return j.Statistic.Of(core.Summarize(left))
}

// Stderr is the standard error of the mean, or NaN with fewer than two trials.
func (o Outcome) Stderr() float64 {
	if counted := o.Trials - o.Lost; counted > 1 {
		return o.Std / math.Sqrt(float64(counted))
	}
	return math.NaN()
}

// LostShare is the share of the trials that are lost.
func (o Outcome) LostShare() float64 { return float64(o.Lost) / float64(o.Trials) }

// DivergedShare is that of the trials that diverged.
func (o Outcome) DivergedShare() float64 { return float64(o.Diverged) / float64(o.Trials) }

// Failed reports whether the lane went uphill or lost every trial. Such a lane is never best.
func (o Outcome) Failed() bool { return o.Uphill || o.Lost == o.Trials }

// cost is the Centre, turned so that less is better.
func (o Outcome) cost() float64 {
	if o.metric.Higher {
		return -o.Centre
	}
	return o.Centre
}

// Compare puts the better outcome first. One that lost trials comes after all that lost fewer, since
// its statistic is that of the lucky ones. Those that went uphill follow, and then those that lost all.
func (o Outcome) Compare(other Outcome) int {
	return cmp.Or(
		cmp.Compare(o.tier(), other.tier()),
		cmp.Compare(o.LostShare(), other.LostShare()),
		cmp.Compare(o.cost(), other.cost()),
	)
}

func (o Outcome) tier() int {
	switch {
	case o.Lost == o.Trials:
		return 2
	case o.Uphill:
		return 1
	}
	return 0
}

// Caveat gives any reason to distrust the outcome's number, such as "uphill" or "2 of 8 diverged".
func (o Outcome) Caveat() string {
	if o.Uphill {
		return strings.TrimSuffix("uphill, "+o.Losses(), ", ")
	}
	return o.Losses()
}

// Losses says how many trials are lost and why, or is "".
func (o Outcome) Losses() string {
	var caveats []string
	count := func(n int, what string) {
		switch n {
		case 0:
		case o.Trials:
			caveats = append(caveats, what)
		default:
			caveats = append(caveats, fmt.Sprintf("%d of %d %s", n, o.Trials, what))
		}
	}
	count(o.Diverged, "diverged")
	if o.Lost > o.Diverged && o.metric.Partial {
		count(o.Lost-o.Diverged, "missed the target")
	} else {
		count(o.Lost-o.Diverged, "unknown")
	}
	return strings.Join(caveats, ", ")
}

// String writes the statistic, the standard error if that is the mean, and any caveat.
func (o Outcome) String() string {
	if stderr := o.Stderr(); stderr > 0 && o.by == Mean {
		return o.qualify(text.Resolving(o.Centre, stderr) + " ± " + text.Digits(stderr, 2))
	}
	return o.Brief()
}

// Brief is String without the standard error.
func (o Outcome) Brief() string { return o.qualify(text.Digits(o.Centre, 3)) }

func (o Outcome) qualify(number string) string {
	switch caveat := o.Caveat(); {
	case caveat == "":
		return number
	case o.Lost == o.Trials:
		return caveat
	default:
		return number + " (" + caveat + ")"
	}
}
