package presets

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/presets/catalogue"
)

// stepFactors multiply a fitted step. That comes from a worst case, and so is mostly too short.
var stepFactors = [core.MaxLanes]float64{0.05, 0.15, 0.4, 1, 2.5, 7, 20, 60}

const (
	pilotSeed = 1 << 40 // not the race's own noise, which would flatter the choice

	// A pilot's iterations times the dimension stay within pilotWork, and its samples within
	// pilotSamples or pilotEpochs, whichever is more. One that is left too short is not run.
	pilotWork     = 1e7
	pilotSamples  = 64_000
	pilotEpochs   = 6 // two rounds of SVRG
	shortestPilot = 50
)

// pilot writes out each step that the scenario leaves open, as the best in a short run. Fitted
// steps alone can be ten times too short for one method and right for the next, which would decide
// the race.
func (r *race) pilot(s *Scenario, e extent) (*Scenario, error) {
	built, err := r.builder.Build(r.ctx, s, r.progress)
	if err != nil {
		return nil, err
	}
	problem, batch := built.Plan.Problem, leastBatch(s)
	rows := float64(problem.Rows())
	iterations := min(e.pilotIterations, pilotWork/float64(problem.Dim()), max(pilotSamples, pilotEpochs*rows)/batch)
	if iterations < shortestPilot {
		return s, nil
	}
	// A short run has fitted steps of its own, so that a factor carries over to the longer one.
	updates := float64(s.Iterations())
	if s.Budget() > 0 {
		updates = min(updates, max(1, math.Ceil(s.Budget()/batch)-1))
	}
	share := min(1, iterations/updates)
	set := []Assignment{numberAt("iterations", math.Ceil(share*updates)), numberAt("seed", pilotSeed)}
	if s.Budget() > 0 {
		set = append(set, numberAt("budget", math.Ceil(share*s.Budget())))
	}
	shortened, err := s.With(set...)
	if err != nil {
		return nil, err
	}
	short, err := r.builder.Build(r.ctx, shortened, r.progress)
	if err != nil {
		return s, r.ctx.Err() // the user's batches do not fit a short run
	}
	plan := short.Plan
	plan.Metrics = nil   // the scenario's own may be costly, and the gap decides
	if plan.Stride > 0 { // f takes a pass over the rows, and such passes would be most of the work
		const mostPoints, mostRows = 50, 500_000
		points := max(1, min(mostPoints, mostRows/max(1, problem.Rows())))
		plan.Stride, plan.AdaptiveStride = max(plan.Stride, plan.Iterations/points), false
	}
	var steps []Assignment
	fields := built.Fields(-1)
	for lane, label := range built.Labels {
		key := laneKey(lane, "step")
		i := slices.IndexFunc(fields, func(f Field) bool { return f.Key == key && f.IsDefault })
		if i < 0 {
			continue
		}
		if fitted, isNumber := fields[i].Value.Number(); isNumber {
			factor, err := r.bestFactor(plan, lane, int(e.pilotTrials), "choosing a step for "+label)
			if err != nil {
				return nil, err
			}
			steps = append(steps, numberAt(key, ladder.Significant(factor*fitted, 2)))
		}
	}
	return s.With(steps...)
}

// bestFactor tries each of the step factors in one trial. The winner may lie at the edge of
// stability, so it is then halved for as long as that does better over several trials.
func (r *race) bestFactor(plan core.Plan, lane, trials int, doing string) (float64, error) {
	gaps, err := r.tailGaps(plan, lane, 1, stepFactors[:], doing)
	if err != nil {
		return 0, err
	}
	if lost := slices.Index(gaps, math.Inf(1)); lost >= 0 {
		gaps = gaps[:lost+1] // a longer step that survives has been lucky
	}
	best := stepFactors[floats.MinIdx(gaps)]
	const mostHalvings = 3
	for range mostHalvings {
		gaps, err = r.tailGaps(plan, lane, trials, []float64{best, best / 2}, doing)
		if err != nil || gaps[0] <= gaps[1] && gaps[0] < math.Inf(1) {
			break
		}
		best /= 2
	}
	return best, err
}

// tailGaps runs one of a plan's lanes at each factor of its step. A lost trial makes a gap infinite.
func (r *race) tailGaps(plan core.Plan, lane, trials int, factors []float64, doing string) ([]float64, error) {
	candidate := plan.Lanes[lane]
	plan.Trials, plan.Lanes = trials, nil
	for _, factor := range factors {
		candidate.StepScale = factor
		plan.Lanes = append(plan.Lanes, candidate)
	}
	run, err := core.Simulate(r.ctx, plan, core.Options{
		Progress: func(done, total int) { r.progress(doing, float64(done)/float64(max(1, total))) },
	})
	if err != nil {
		return nil, err
	}
	gaps := make([]float64, len(factors))
	for i := range gaps {
		report := run.Report(i)
		gaps[i] = report.Now.Stat(core.TailGap).Mean
		if len(report.Losses) > 0 || math.IsNaN(gaps[i]) {
			gaps[i] = math.Inf(1)
		}
	}
	return gaps, nil
}

func laneKey(lane int, name string) string { return fmt.Sprintf("lane.%d.%s", lane+1, name) }

func numberAt(key string, x float64) Assignment {
	return Assignment{Key: key, Value: catalogue.Number(x)}
}
func textAt(key, text string) Assignment { return Assignment{Key: key, Value: Text(text)} }
