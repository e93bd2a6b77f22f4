package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

// A Run is a finished run, ready to be written.
type Run struct {
	Built *presets.Built
	Lanes []Lane
	Race  judge.Race

	run *core.Run // nil if the lanes ran apart
}

// A Lane is one lane's results.
type Lane struct {
	core.Report
	Label  string
	Theory theory.Assessment

	leastGap float64 // below it, rounding in x may be all that keeps a lane from f*
}

// Simulate runs a scenario to its end, and ranks its lanes by a statistic. CSV and figures need
// options.History. An error may be a [*presets.Refutation].
func Simulate(ctx context.Context, built *presets.Built, options core.Options, by judge.Statistic) (*Run, error) {
	run, err := core.Simulate(ctx, built.Plan, options)
	if err != nil {
		return nil, err
	}
	r := Of(built, run, by)
	for _, lane := range r.Lanes {
		if err := built.Refuted(lane.Report); err != nil {
			return nil, err
		}
	}
	return r, nil
}

// Of collects the results of a finished run of built's plan.
func Of(built *presets.Built, run *core.Run, by judge.Statistic) *Run {
	reports := make([]core.Report, len(built.Labels))
	for i := range reports {
		reports[i] = run.Report(i)
	}
	r := OfLanes(built, reports, by)
	r.run = run
	return r
}

// OfLanes collects the reports of all the lanes of a scenario, which may have run apart.
func OfLanes(built *presets.Built, reports []core.Report, by judge.Statistic) *Run {
	j, stages := judge.New(built), built.Stages()
	j.Statistic = by
	r := &Run{Built: built, Race: j.Race(built.Labels, reports)}
	for i, label := range built.Labels {
		r.Lanes = append(r.Lanes, Lane{
			Report: reports[i], Label: label, leastGap: 0x1p-52 * stages[0].Lanes[i].Conditions.Delta.Value,
			Theory: theory.AssessAt(stages, built.Plan.Stride, i, built.Plan.Iterations),
		})
	}
	return r
}

// exceeded reports whether a lane's mean lies above a bound beyond noise. A trial that diverged is above any.
func (r *Run) exceeded(l Lane, g theory.Guarantee) bool {
	if !g.Applies || len(l.Losses) > 0 {
		return g.Applies
	}
	mean := judge.MeanOf(l.Values(g.Metric))
	if r.Race.Noiseless && r.Built.Plan.Trials == 1 {
		mean.Low = mean.Value
	}
	return mean.Low > g.Bound.Value && !l.meetsToRounding(g)
}

// meetsToRounding reports whether the arithmetic may be all that keeps a lane above a bound.
func (l Lane) meetsToRounding(g theory.Guarantee) bool {
	const tight = 1e-9 // a bound may be the very formula of the curve
	mean := l.Now.Stat(g.Metric).Mean
	return mean-g.Bound.Value <= tight*math.Abs(mean) || g.Metric.IsGap() && mean <= l.leastGap
}

// Title is a scenario's title, or else its name, made safe.
func Title(s *presets.Scenario) string {
	if title := text.Safe(s.Title()); title != "" {
		return title
	}
	return text.Safe(s.Name())
}

// Setting describes the problem and the noise at the start, in a line.
func Setting(built *presets.Built) string {
	s, problem := built.Scenario, built.Plan.Problem
	noise := "no noise"
	if model, err := built.Plan.Noise.Model(problem); err == nil && (model.B != 0 || model.G != 0) {
		noise = fmt.Sprintf("%s noise, B = %s, G = %s", s.Noise().Name, text.Short(model.B), text.Short(model.G))
		if s.Noise().Name == "none" {
			noise = "the model's own noise"
		}
	}
	return fmt.Sprintf("%s, d = %s · %s", s.Problem().Name, text.Int(problem.Dim()), noise)
}

// Extent describes the length of a run, its trials and its seed, in a line.
func Extent(s *presets.Scenario) string {
	length := text.Plural(s.Iterations(), "iteration")
	if s.Budget() > 0 {
		length = count(s.Budget()) + " oracle calls a lane"
	}
	if float64(s.Iterations()) < s.Budget() {
		length += ", in at most " + text.Plural(s.Iterations(), "iteration")
	}
	return fmt.Sprintf("%s · %s · seed %d", length, text.Plural(s.Trials(), "trial"), s.Seed())
}

// Notes are what a reader must know to read a scenario's metrics rightly.
func Notes(built *presets.Built) []string {
	notes := append([]string{}, built.Notes...)
	mentioned := func(word string) bool {
		return slices.ContainsFunc(notes, func(note string) bool { return strings.Contains(note, word) })
	}
	if !built.Plan.Problem.Constants.FStar.Known && !mentioned("f itself") {
		notes = append(notes, "f* is unknown, so every gap is f itself")
	}
	if built.Plan.Stride > 1 {
		notes = append(notes, strideNote(&built.Plan)+"; means of its norm interpolate between those points, its least is unknown, and problem.stride = 1 takes all")
	}
	return append(notes, NoiseNotes(built)...)
}

// NoiseNotes are those of [Notes] that concern the noise.
func NoiseNotes(built *presets.Built) []string {
	if slices.ContainsFunc(built.Stages(), func(s *core.Stage) bool { return math.IsInf(s.Model.G, 1) }) {
		return []string{"the noise's variance is infinite, so no guarantee holds, and a mean over trials may be that of one outlier; run --statistic median compares medians"}
	}
	return []string{}
}

// strideNote says where a strided plan has its points.
func strideNote(plan *core.Plan) string {
	note := "the true gradient is taken every " + text.Int(plan.Stride) + " iterations"
	if plan.AdaptiveStride {
		note += ", and more often early on and in short lanes"
	}
	return note
}

// warnings are the scenario's, and one for each lane that went uphill or cannot reach the minimizer.
func (r *Run) warnings() []string {
	warnings := append([]string{}, r.Built.Warnings...)
	for i, lane := range r.Lanes {
		if r.Race.Of(i).Uphill {
			warnings = append(warnings, lane.Label+" ends above f(x0)")
		}
		if budget, least := r.Built.Plan.Budget, lane.Now.Stat(core.Calls).Min; least*judge.FairCost < budget && lane.Now.K < r.Built.Plan.Iterations {
			warnings = append(warnings, fmt.Sprintf("%s: a trial ended after %s of %s oracle calls, since its next batch cost more than the rest",
				lane.Label, count(least), count(budget)))
		}
		if reach := lane.Theory.Reach; reach != nil && reach.Short() {
			warnings = append(warnings, lane.Label+": "+reach.String())
		}
	}
	return warnings
}

// count writes a whole number in full while that is short.
func count(v float64) string {
	if v < 1e9 && v == float64(int64(v)) {
		return text.Int(int64(v))
	}
	return text.Count(v)
}
