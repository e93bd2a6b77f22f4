package reproduce

import (
	"cmp"
	"context"
	"slices"
	"time"

	"driftscope/core"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/rates"
	"driftscope/presets"
)

// setup is one experiment's preset, built and ready to run with its variations.
type setup struct {
	experiment
	builder   *presets.Builder
	built     *presets.Built
	horizons  *rates.Sweep // of a swept experiment
	trialsSet bool         // the user chose the number of trials

	ctx      context.Context
	pool     *core.Pool
	progress func(share float64)
}

func newSetup(ctx context.Context, e experiment, set []presets.Assignment) (*setup, error) {
	scenario, err := presets.Preset(e.preset)
	if err == nil {
		scenario, err = scenario.With(set...)
	}
	if err != nil {
		return nil, err
	}
	if scenario.Trials() < 2 {
		return nil, &presets.Error{Key: "trials", Cause: "a verdict needs at least 2, to tell a difference from noise"}
	}
	u := &setup{experiment: e, trialsSet: slices.ContainsFunc(set, func(a presets.Assignment) bool { return a.Key == "trials" })}
	u.builder = new(presets.Builder)
	if u.built, err = u.builder.Build(ctx, scenario, nil); err == nil && e.swept {
		u.horizons, err = rates.New(ctx, grid.Runner{Builder: u.builder}, scenario, grid.Axis{}, nil)
	}
	return u, err
}

// trials is the usual number for a comparison, unless the user chose one.
func (u *setup) trials(usual int) int {
	if u.trialsSet {
		return u.built.Plan.Trials
	}
	return usual
}

// lane is the index of the preset's first lane with this method.
func (u *setup) lane(method string) int {
	return slices.IndexFunc(u.built.Plan.Lanes, func(lane core.Lane) bool { return lane.Method.Name == method })
}

// simulate runs a plan, which takes the setup's progress from one share to another.
func (u *setup) simulate(plan core.Plan, options core.Options, from, to float64) (*core.Run, error) {
	options.Pool = u.pool
	run, err := core.NewRun(plan, options)
	if err != nil {
		return nil, err
	}
	return run, u.advance(run, run.Last(), from, to)
}

// advance brings a run to iteration k. The whole run takes the progress from one share to another.
func (u *setup) advance(run *core.Run, k int, from, to float64) error {
	for !run.Done() && (run.K() < k || k == run.Last()) {
		if err := run.AdvanceFor(u.ctx, k, 100*time.Millisecond); err != nil {
			return err
		}
		u.progress(min(to, from+(to-from)*float64(run.K())/float64(run.Last())))
	}
	return nil
}

func (u *setup) sweep() (*rates.Result, error) {
	return u.horizons.Run(u.ctx, grid.Runner{Builder: u.builder, Pool: cmp.Or(u.pool, core.NewPool(0)), Progress: u.progress}, nil)
}
