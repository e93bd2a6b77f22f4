package maps

import (
	"cmp"
	"context"
	"image"
	"math"
	"slices"

	"driftscope/core/ladder"
	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/judge"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// Complete adds the usual axes, of at most count values, to those given until there are two: x, then y.
func Complete(ctx context.Context, runner grid.Runner, s grid.Settings, given []grid.Axis, count int) ([]grid.Axis, error) {
	if len(given) == 2 {
		return given, nil
	}
	axes := append(slices.Clip(given), StepAxis(s, count))
	isStep := func(lane int) bool {
		target, _ := s.Target(lane, axes[0].Key)
		step, _ := s.Step(lane)
		return target.Key == step.Key
	}
	if len(given) == 1 && !slices.ContainsFunc(s.Lanes(), isStep) {
		return axes, nil
	}
	others, err := OtherAxes(ctx, runner, s, count)
	if err != nil {
		return nil, err
	}
	return []grid.Axis{others[0], axes[0]}, nil
}

// StepAxis has count steps, from about a hundredth of the lanes' least to a hundred times their greatest.
func StepAxis(s grid.Settings, count int) grid.Axis {
	var logs []float64
	for lane := range s.Built.Labels {
		target, _ := s.Target(lane, grid.EveryStep)
		if step, _ := target.Present.Number(); step > 0 {
			logs = append(logs, math.Log10(step))
		}
	}
	if logs == nil {
		logs = []float64{-2}
	}
	return grid.Axis{Key: grid.EveryStep, Values: decades(slices.Min(logs)-2, slices.Max(logs)+2.5, count)}
}

// decades gives count values from about 10^low to about 10^high, among which are the powers of ten.
func decades(low, high float64, count int) []catalogue.Value {
	density := float64(count-1) / (high - low)
	if density >= 1 {
		density = math.Round(density)
	}
	first := math.Round((low+high)/2*density - float64(count-1)/2)
	values := make([]catalogue.Value, count)
	for i := range values {
		values[i] = catalogue.Number(ladder.Significant(math.Pow(10, (first+float64(i))/density), 3))
	}
	return values
}

// OtherAxes lists what is worth setting against the step, the most telling first, with at most count
// values each: the noise's growth and level, the batch, the length of the run, and the mix. There is
// always one.
func OtherAxes(ctx context.Context, runner grid.Runner, s grid.Settings, count int) ([]grid.Axis, error) {
	whole := func(key string, low, high float64) grid.Axis {
		axis := grid.Axis{Key: key}
		for _, v := range grid.LogSpaced(max(1, low), high, count) {
			x, _ := v.Number()
			axis.Values = append(axis.Values, catalogue.Number(math.Round(x)))
		}
		axis.Values = slices.CompactFunc(axis.Values, catalogue.Value.Equal)
		return axis
	}
	var axes []grid.Axis
	for _, role := range []catalogue.Role{catalogue.RoleNoiseGrowth, catalogue.RoleNoiseLevel} {
		if f, found := s.WithRole("noise", role); found && !s.SetInMidRun(f.Key) {
			now, _ := f.Value.Number()
			centre := math.Log10(cmp.Or(now, 1))
			axes = append(axes, grid.Axis{Key: f.Key, Values: slices.Insert(decades(centre-1, centre+2, count-1), 0, catalogue.Number(0))})
		}
	}
	shared := catalogue.LaneParameters(true)
	if i := slices.IndexFunc(shared, func(p catalogue.Parameter) bool { return p.Role == catalogue.RoleBatch }); !judge.Noiseless(s.Stages) {
		const usualBatches = 64 // a sample may take time
		most := float64(usualBatches)
		for _, lane := range s.Built.Plan.Lanes {
			most = max(most, min(lane.Batch, usualBatches*usualBatches))
		}
		axes = append(axes, whole(grid.EveryLane(shared[i].Name), most/usualBatches, most))
	}
	length := whole("iterations", float64(s.Built.Plan.Iterations/100), float64(s.Built.Plan.Iterations))
	if budget := s.Built.Plan.Budget; budget > 0 {
		length = whole("budget", math.Round(budget/100), budget)
	}
	axes = append(axes, length)
	if slices.ContainsFunc(s.Fields, func(f presets.Field) bool { return f.Role == catalogue.RoleMix }) {
		axes = append(axes, grid.Axis{Key: grid.EveryMix, Values: grid.LogSpaced(1e-3, 1, max(2, count-(count-1)%3))})
	}
	for i, axis := range axes {
		axes[i].Values = slices.DeleteFunc(axis.Values, func(v catalogue.Value) bool { // such as a batch that the budget cannot pay for
			sets, err := runner.Resolve(ctx, s, s.Lanes(), [][]presets.Assignment{{{Key: axis.Key, Value: v}}})
			if err == nil {
				_, err = runner.Build(ctx, s.Built.Scenario, sets[0], nil)
			}
			return err != nil
		})
	}
	return slices.DeleteFunc(axes, func(a grid.Axis) bool { return len(a.Values) == 0 }), ctx.Err()
}

// Locate finds the place nearest to a lane's settings, and reports whether they lie on the map.
func (m *Map) Locate(s grid.Settings, lane int) (at image.Point, found bool) {
	across, _ := s.Target(lane, m.X.Key)
	up, _ := s.Target(lane, m.Y.Key)
	at = image.Pt(nearestOn(m.X, across.Present), nearestOn(m.Y, up.Present))
	return at, at.X >= 0 && at.Y >= 0
}

// nearestOn is the index of the value nearest to v by ratio, or −1 if v lies beyond the axis.
func nearestOn(axis grid.Axis, v catalogue.Value) int {
	if i := slices.IndexFunc(axis.Values, v.Equal); i >= 0 {
		return i
	}
	x, _ := v.Number()
	place, onAxis := placeOn(axis, ladder.Significant(x, 5)) // a scaled step is a little off
	if !onAxis {
		return -1
	}
	return int(math.Round(place))
}

// placeOn interpolates by ratio between the two positive values on either side of x.
func placeOn(axis grid.Axis, x float64) (place float64, onAxis bool) {
	for i := range len(axis.Values) - 1 {
		a, _ := axis.Values[i].Number()
		b, _ := axis.Values[i+1].Number()
		if 0 < min(a, b) && min(a, b) <= x && x <= max(a, b) {
			return float64(i) + math.Log(x/a)/math.Log(b/a), true
		}
	}
	return 0, false
}

// Written is a value of an axis, short and safe.
func Written(v catalogue.Value) string {
	if x, ok := v.Number(); ok {
		return text.Short(x)
	}
	return text.Truncate(text.Safe(v.String()), 14)
}

// ticks labels a long axis at 0 and the powers of ten, and a short one at its values. Unless between,
// a label stands only at a cell of that very value.
func ticks(axis grid.Axis, between bool, decade func(exponent int) string) []plot.Tick {
	const few = 7
	var each, round []plot.Tick
	for i, v := range axis.Values {
		if i%((len(axis.Values)+few-1)/few) == 0 || !between {
			each = append(each, plot.Tick{At: float64(i), Label: Written(v)})
		}
		if v.Equal(catalogue.Number(0)) {
			round = append(round, plot.Tick{At: float64(i), Label: "0"})
		}
	}
	for exponent := -300; exponent <= 300; exponent++ {
		if at, onAxis := placeOn(axis, ladder.Significant(math.Pow10(exponent), 1)); onAxis && (between || at == math.Round(at)) {
			round = append(round, plot.Tick{At: at, Label: decade(exponent)})
		}
	}
	if len(axis.Values) <= few || len(round) < 3 {
		return each
	}
	return round
}
