package presets

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/core/ladder"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

const leastSquares = "least-squares"

// An extent is how long a race is, and its pilot.
type extent struct{ iterations, trials, pilotIterations, pilotTrials float64 }

var (
	usualExtent = extent{iterations: 4000, trials: 8, pilotIterations: 4000, pilotTrials: 4}
	modelExtent = extent{iterations: 1000, trials: 4, pilotIterations: 200, pilotTrials: 2} // a call into Python is dear
)

// raceLanes are the two usual baselines and the papers' two methods, at constant steps for the pilot to choose.
var raceLanes = []schema.Table{
	{textAt("method", "sgd")},
	{textAt("method", "adam")},
	{textAt("method", "nstorm"), textAt("schedule", "constant"), numberAt("mix", 0.02)},
	{textAt("method", "nsgdm"), textAt("schedule", "constant"), numberAt("mix", 0.05)},
}

// A race is a scenario in the making, for a problem that came with none. Its methods propose
// settings, and the user's own outrank them.
type race struct {
	ctx      context.Context
	builder  *Builder
	progress Progress
	own      []Assignment // the user's
	scenario *Scenario
}

func (b *Builder) newRace(ctx context.Context, name string, progress Progress, own []Assignment) *race {
	if progress == nil {
		progress = func(string, float64) {}
	}
	settings := &schema.Settings{Lanes: slices.Clone(raceLanes)}
	r := &race{ctx: ctx, builder: b, progress: progress, own: own, scenario: &Scenario{file: name, settings: settings}}
	if r.given("problem.radius", "problem.simplex") { // Adam's step for each coordinate has no projection on these
		settings.Lanes[1] = schema.Table{textAt("method", "sgdm"), textAt("schedule", "constant"), numberAt("mix", 0.1)}
	}
	return r
}

// given reports whether the user has set any of these keys.
func (r *race) given(keys ...string) bool {
	return slices.ContainsFunc(r.own, func(a Assignment) bool { return slices.Contains(keys, a.Key) })
}

// number is what the user has set a key to, or else the usual.
func (r *race) number(key string, usual float64) float64 {
	if x, isNumber := schema.Table(r.own).Get(key).Number(); isNumber {
		return x
	}
	return usual
}

// setProblem names the problem, with these settings and then the user's.
func (r *race) setProblem(name string, proposed ...Assignment) error {
	s := r.scenario.clone()
	s.settings.Problem = append(schema.Table{textAt("name", name)}, proposed...)
	own := slices.DeleteFunc(slices.Clone(r.own), func(a Assignment) bool { return !isOfProblem(a) })
	s, err := s.With(own...)
	if err == nil {
		r.scenario = s
	}
	return err
}

func isOfProblem(a Assignment) bool { return strings.HasPrefix(a.Key, schema.Problem.Prefix) }

func (r *race) build() (*Built, error) { return r.builder.Build(r.ctx, r.scenario, r.progress) }

// onData fits a linear model with an intercept: logistic for two classes, and least squares otherwise.
func (r *race) onData(file string) (*Scenario, error) {
	name := leastSquares
	if r.given("problem.loss") {
		name = "finite-sum"
	}
	problem := []Assignment{textAt("data", file), {Key: "intercept", Value: catalogue.Bool(true)}}
	if err := r.setProblem(name, problem...); err != nil {
		return nil, err
	}
	a := schema.Problem.Args(r.scenario.locatedProblem())
	facts, err := catalogue.SurveyData(r.ctx, a.Arguments, catalogue.Host{Progress: r.progress})
	if err != nil {
		return nil, cmp.Or(r.ctx.Err(), r.scenario.respellError(a.Blame("data", err)))
	}
	if !facts.Scaled {
		problem = append(problem, Assignment{Key: "standardize", Value: catalogue.Bool(true)})
	}
	if facts.TwoClasses && name == leastSquares {
		// This is LIBLINEAR's usual penalty, C = 1. Without one, separable classes have no minimum.
		l2 := ladder.Significant(1/float64(facts.Rows), 2)
		name, problem = "logistic", append(problem, numberAt("l2", l2))
	}
	if err := r.setProblem(name, problem...); err != nil {
		return nil, err
	}

	const epochs, leastEpochsForSVRG, largestBatch = 30, 10, 200 // a round of SVRG costs three epochs
	rows := float64(facts.Rows)
	batch := ladder.Floor(max(1, min(largestBatch, epochs*rows/usualExtent.iterations)))
	budget := r.number("budget", batch*r.number("iterations", usualExtent.iterations))
	if budget >= leastEpochsForSVRG*rows {
		r.scenario = r.scenario.clone()
		r.scenario.settings.Lanes[len(raceLanes)-1] = schema.Table{
			textAt("method", "svrg"), numberAt("period", math.Ceil(rows/batch)),
		}
	}
	return r.finish(sampling(batch), usualExtent)
}

// onModel races on a Python model's minibatches, if it has rows.
func (r *race) onModel(file string) (*Scenario, error) {
	if err := r.setProblem("python", textAt("file", file)); err != nil {
		return nil, err
	}
	built, err := r.build()
	if err != nil {
		return nil, err
	}
	rows := float64(built.Plan.Problem.Rows())
	if rows == 0 {
		return r.finish(addedNoise(built), modelExtent)
	}
	const usualBatch, leastUpdatesInAnEpoch = 32, 10
	return r.finish(sampling(max(1, min(usualBatch, math.Floor(rows/leastUpdatesInAnEpoch)))), modelExtent)
}

// starts are tried in turn, each repeated to the formula's dimension. The first is Rosenbrock's;
// the others lie in the domains of logarithms and roots.
var starts = [][]float64{{-1.2, 1}, {2.5, 1.5}, {0.3, 0.6}}

// onFormula starts where the function has a slope, which it seldom has at 0.
func (r *race) onFormula(f string) (s *Scenario, err error) {
	problem := textAt("f", f)
	if err := r.setProblem("formula", problem); err != nil {
		return nil, err
	}
	dim, _ := r.scenario.Get("problem.dim").Number()
	objective, err := formula.CompileObjective(r.scenario.Get("problem.f").String(), int(dim))
	candidates := [][]Assignment{nil} // the user's start, or a fault that the build will place
	if err == nil && !r.given("problem.start", "problem.start_file") {
		candidates = nil
		for _, pattern := range starts {
			candidates = append(candidates, startOf(pattern, objective.Dim()))
		}
	}
	var built *Built
	for _, start := range candidates {
		if err := r.setProblem("formula", append(start, problem)...); err != nil {
			return nil, err
		}
		if built, err = r.build(); err == nil && r.hasSlope(built) {
			break
		}
	}
	if err != nil {
		return nil, err
	}
	return r.finish(addedNoise(built), usualExtent)
}

func startOf(pattern []float64, dim int) []Assignment {
	const longestList, spread = 16, 0.1
	if dim > longestList {
		return []Assignment{numberAt("start", pattern[0]), numberAt("start_spread", spread)}
	}
	start := make([]catalogue.Value, dim)
	for i := range start {
		start[i] = catalogue.Number(pattern[i%len(pattern)])
	}
	return []Assignment{{Key: "start", Value: catalogue.List(start...)}}
}

func (r *race) hasSlope(built *Built) bool {
	p := built.Plan.Problem
	value, gradient, err := p.Evaluate(r.ctx, p.Start)
	slope := floats.Norm(gradient, 2)
	return err == nil && slope > 0 && math.Abs(value)+slope < math.Inf(1)
}

func sampling(batch float64) []Assignment {
	set := []Assignment{textAt("noise.name", "sampling"), textAt("view.x_axis", "epochs")}
	for lane := range raceLanes {
		set = append(set, numberAt(laneKey(lane, "batch"), batch))
	}
	return set
}

// addedNoise is small beside the first gradient, so that a race has both a descent and a noise floor.
func addedNoise(built *Built) []Assignment {
	const share = 0.05
	scales := built.instance.Scales()
	g := ladder.Floor(share * scales.GradNorm)
	return []Assignment{
		textAt("noise.name", "bg0"), numberAt("noise.g", g), numberAt("noise.b", ladder.Floor(g/scales.Distance)),
		textAt("view.x_axis", "calls"),
	}
}

// finish applies what is proposed and what the user set, gives the lanes one budget, and chooses
// the steps that are still open.
func (r *race) finish(proposed []Assignment, e extent) (*Scenario, error) {
	built, err := r.build()
	if err != nil {
		return nil, err
	}
	asked := func(m core.Metric) bool { return m != built.Stationarity && m.Of != built.Stationarity }
	if built.Plan.Problem.Dim() <= 2 && !slices.ContainsFunc(built.Plan.Metrics.Own(), asked) {
		proposed = append(proposed, Assignment{Key: "view.charts", Value: catalogue.List(Text("gap"), Text("landscape"))})
	}
	s, err := r.scenario.With(append(proposed, numberAt("trials", e.trials), textAt("rates.axis", "budget"))...)
	if err != nil {
		return nil, err
	}
	usualBatch := leastBatch(s)
	if s, err = s.With(slices.DeleteFunc(slices.Clone(r.own), isOfProblem)...); err != nil {
		return nil, err
	}
	// The budget buys the cheapest lane its updates, and v_0.
	budget := (e.iterations + 1) * max(usualBatch, leastBatch(s))
	if r.given("iterations") {
		budget = (float64(s.Iterations()) + 1) * leastBatch(s)
	}
	var length []Assignment
	switch {
	case !r.given("budget"):
		length = append(length, numberAt("budget", budget))
	case s.Budget() == 0 && !r.given("iterations"):
		length = append(length, numberAt("iterations", e.iterations))
	}
	if s, err = s.With(length...); err != nil {
		return nil, err
	}
	return r.pilot(s, e)
}

// leastBatch is the smallest batch of a fixed size, or 1.
func leastBatch(s *Scenario) float64 {
	var batches []float64
	for i := range s.Lanes() {
		if batch, fixed := s.Get(laneKey(i, "batch")).Number(); fixed {
			batches = append(batches, batch)
		}
	}
	if batches == nil {
		return 1
	}
	return slices.Min(batches)
}
