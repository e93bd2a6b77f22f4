package report

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/theory"
	"driftscope/internal/render/text"
	"driftscope/presets"
)

// A Run is a finished run, ready to be written.
type Run struct {
	Built *presets.Built
	Lanes []Lane
	// Compared is the metric by which the best lane is found, and set against the others.
	Compared core.Metric

	run    *core.Run
	stages []*core.Stage
}

// A Lane is one lane's results.
type Lane struct {
	core.Report
	Label  string
	Theory theory.Assessment

	leastGap float64 // below it, rounding in x may be all that keeps a lane from f*
}

// Simulate runs a scenario to its end. CSV and figures need options.History.
func Simulate(ctx context.Context, built *presets.Built, options core.Options) (*Run, error) {
	run, err := core.Simulate(ctx, built.Plan, options)
	if err != nil {
		return nil, err
	}
	return Of(built, run), nil
}

// Of collects the results of a finished run of built's plan.
func Of(built *presets.Built, run *core.Run) *Run {
	r := &Run{Built: built, Compared: core.TailGradNorm, run: run, stages: run.Stages()}
	for i, label := range built.Labels {
		r.Lanes = append(r.Lanes, Lane{
			Report: run.Report(i), Label: label, leastGap: 0x1p-52 * r.stages[0].Lanes[i].Conditions.Delta.Value,
			Theory: theory.AssessAt(r.stages, built.Plan.Stride, i, built.Plan.Iterations),
		})
	}
	return r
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
	}
	return fmt.Sprintf("%s, d = %s · %s", s.Problem().Name, text.Int(problem.Dim()), noise)
}

// Extent describes the length of a run, its trials and its seed, in a line.
func Extent(s *presets.Scenario) string {
	length := text.Plural(s.Iterations(), "iteration")
	if s.Budget() > 0 {
		length = fmt.Sprintf("%s oracle calls a lane, in at most %s", count(s.Budget()), length)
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
		notes = append(notes, strideNote(&built.Plan)+"; means of its norm interpolate between those points, and problem.stride = 1 takes all")
	}
	if stages, err := built.Plan.Stages(); err == nil && slices.ContainsFunc(stages, func(s *core.Stage) bool { return math.IsInf(s.Model.G, 1) }) {
		notes = append(notes, "the noise's variance is infinite, so no guarantee holds, and a mean over trials may be that of one outlier; compare medians")
	}
	return notes
}

// strideNote says where a strided plan has its points.
func strideNote(plan *core.Plan) string {
	note := "the true gradient is taken every " + text.Int(plan.Stride) + " iterations"
	if plan.AdaptiveStride {
		note += ", and more often early on and in short lanes"
	}
	return note
}

// warnings are the scenario's, one if f* proved wrong, and one for each lane that went uphill or
// cannot reach the minimizer.
func (r *Run) warnings() []string {
	warnings := append([]string{}, r.Built.Warnings...)
	lowest := slices.MaxFunc(r.Lanes, func(a, b Lane) int { return cmp.Compare(a.Undershoot, b.Undershoot) })
	if warning := r.Built.CheckMinimum(lowest.Report); warning != "" {
		warnings = append(warnings, warning)
	}
	origin := OriginOf(r.Built.Plan.Problem)
	for _, lane := range r.Lanes {
		if origin.Uphill(lane.Now, r.Compared) {
			warnings = append(warnings, lane.Label+" ends "+UphillCause+"; compare by --metric tail_gap")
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
