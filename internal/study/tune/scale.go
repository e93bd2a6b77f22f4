package tune

import (
	"cmp"
	"context"
	"math"

	"driftscope/core/ladder"
	"driftscope/internal/study/grid"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// A scale lays one key's values along a line, on which equal moves matter about equally. On a log
// scale the unit is a decade.
type scale struct {
	key       string
	value     func(u float64) presets.Value
	low, high float64 // what lies beyond is not allowed, or makes no difference
	// The coarse grid has count places, spacing apart, around centre. Refinement stops at finest.
	centre, spacing, finest float64
	count                   int

	present presets.Value // the lane's own value, and its place
	at      float64
}

const (
	finestSpacing = 1.0 / 16 // of a decade: 15%
	digits        = 3
)

// coarse lists the places of the coarse grid, moved as far as need be to lie within the scale.
func (s scale) coarse() []float64 {
	first := math.Round(s.centre) - float64((s.count-1)/2)*s.spacing
	first = max(min(first, math.Floor(s.high)-float64(s.count-1)*s.spacing), math.Floor(s.low))
	places := make([]float64, s.count)
	for i := range places {
		places[i] = min(max(first+float64(i)*s.spacing, s.low), s.high)
	}
	return places
}

// listed is the scale of a grid's axis, whose values are all that there is to try.
func listed(axis grid.Axis) scale {
	return scale{
		key: axis.Key, value: func(u float64) presets.Value { return axis.Values[int(u)] },
		high: float64(len(axis.Values) - 1), spacing: 1, finest: 1, count: len(axis.Values),
	}
}

// scaleOf suits a scale to the values that a setting may take. If none are declared, as in a typed
// method, its value is the clue: one such as 0.9 is a rate of decay, and any other keeps its sign.
func scaleOf(f presets.Field) scale {
	const reach = 30 // decades
	x, _ := f.Value.Number()
	bounds, sign := f.Bounds, 1.0
	if bounds == (catalogue.Interval{}) {
		if bounds = catalogue.Positive; 0.8 <= x && x < 1 {
			bounds = catalogue.BelowOne
		} else if x < 0 {
			x, sign = -x, -1
		}
	}
	s := scale{key: f.Key, spacing: 1, finest: finestSpacing, count: 4, present: f.Value}
	place, value := math.Log10, func(u float64) float64 { return ladder.Significant(math.Pow(10, u), digits) }
	switch width := bounds.High - bounds.Low; {
	case bounds == catalogue.BelowOne: // 0, 0.9, 0.99, 0.999
		place = func(x float64) float64 { return -math.Log10(1 - x) }
		value = func(u float64) float64 { return ladder.Significant(1-ladder.Significant(math.Pow(10, -u), digits), 12) }
		bounds = catalogue.Between(0, 1-1e-6)
	case f.Kind == presets.KindNumber && width < math.Inf(1) && (bounds.Low < 0 || bounds.Holds(0)):
		low := bounds.Low
		place = func(x float64) float64 { return 3 * (x - low) / width }
		value = func(u float64) float64 { return ladder.Significant(low+u*width/3, digits) }
	default:
		x = cmp.Or(x, 0.01)
		bounds.Low, bounds.High = max(bounds.Low, x/math.Pow10(reach)), min(bounds.High, x*math.Pow10(reach))
	}
	low, high := closed(bounds)
	s.low, s.high = place(low), place(high)
	s.at = math.Round(place(min(max(x, low), high))/finestSpacing) * finestSpacing
	s.centre, s.value = s.at, func(u float64) presets.Value {
		v := min(max(value(u), low), high)
		if f.Kind == presets.KindWhole {
			v = math.Round(v)
		}
		return presets.Number(cmp.Or(sign*v, 0))
	}
	return s
}

// closed gives ends that the interval holds.
func closed(b catalogue.Interval) (low, high float64) {
	inward := func(end float64, open bool) float64 {
		if !open {
			return 0
		}
		return 1e-3 * min(b.High-b.Low, cmp.Or(math.Abs(end), math.Inf(1)))
	}
	return b.Low + inward(b.Low, b.OpenLow), b.High - inward(b.High, b.OpenHigh)
}

// stepScale centres on the step that is fitted to the problem, so that a lane gains nothing from a
// better first guess than another's.
func (s *Search) stepScale(ctx context.Context, lane int) (_ scale, found bool) {
	f, found := s.start.Step(lane)
	if !found {
		return scale{}, false
	}
	own, fit := scaleOf(f), presets.Assignment{Key: f.Key}
	if len(f.Choices) > 0 {
		fit.Value = presets.Text(f.Choices[0])
	}
	if built, err := s.runner.Build(ctx, s.choosing, []presets.Assignment{fit}, nil); err == nil { // some steps have no default
		fitted, _ := grid.SettingsOf(built).Step(lane)
		centred := scaleOf(fitted)
		centred.present, centred.at, centred.key = own.present, own.at, own.key
		return centred, true
	}
	return own, true
}

// mainScale is that of the first number that a lane declares as its main parameter or its mix.
func (s *Search) mainScale(lane int) (_ scale, found bool) {
	f, found := s.start.WithRole(grid.LaneGroup(lane), catalogue.RoleMain, catalogue.RoleMix)
	x, isNumber := f.Value.Number()
	if !found || !isNumber {
		return scale{}, false
	}
	own, n := scaleOf(f), s.start.Stages[0].Lanes[lane].Conditions.N
	_, first := s.start.Rates(lane, 0)
	_, last := s.start.Rates(lane, n)
	if f.Role == catalogue.RoleMix && first > 0 && last > 0 {
		// The mix is capped at 1, and one far below 1/N is as good as none.
		own.high = min(own.high, math.Log10(x/min(first, last)))
		own.low = max(own.low, math.Floor(math.Log10(x/max(first, last)/float64(n)))-1)
	}
	return own, true
}
