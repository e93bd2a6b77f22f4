package catalogue

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"driftscope/core"
	"driftscope/core/formula"
)

// The names in a setting's formula. Those that change with k come first.
var (
	boundNames    = append([]string{"k", "step", "mix", "batch", "N", "T"}, formula.ConstantNames...)
	scheduleNames = slices.Concat(boundNames[:1], boundNames[len(changing{}):])
)

// changing holds k, and for a bound the step, the mix and the batch.
type changing [4]float64

// A sequence is a setting's formula in k and what a lane's conditions fix. Goroutines may share it.
type sequence struct {
	*formula.Function
	key     string
	names   []string
	scratch sync.Pool
}

type sequenceScratch struct {
	*formula.Evaluator
	inputs []float64
}

func newSequence(key, source string, names []string) (*sequence, error) {
	f, err := formula.Scalar(source, names...)
	if err != nil {
		return nil, err
	}
	s := &sequence{Function: f, key: key, names: names}
	s.scratch.New = func() any { return &sequenceScratch{f.NewEvaluator(), make([]float64, len(names))} }
	return s, nil
}

// missing names a constant that the formula reads and the conditions lack, or is empty.
func (s *sequence) missing(c core.Conditions) string {
	known := c.Named()
	for _, name := range formula.ConstantNames {
		if math.IsNaN(known[name]) && s.Reads(name) {
			return name
		}
	}
	return ""
}

// bind gives the formula under the conditions, as a function of what changes.
func (s *sequence) bind(c core.Conditions) (func(changing) float64, error) {
	if missing := s.missing(c); missing != "" {
		return nil, core.Lacking("the formula for the "+s.key, missing)
	}
	known, fixed := c.Named(), make([]float64, len(s.names))
	for i, name := range s.names {
		fixed[i] = known[name]
	}
	return func(now changing) float64 {
		scratch := s.scratch.Get().(*sequenceScratch)
		defer s.scratch.Put(scratch)
		copy(scratch.inputs, fixed)
		copy(scratch.inputs[:slices.Index(s.names, "N")], now[:])
		return scratch.Value(scratch.inputs)
	}, nil
}

// under evaluates a formula in k, whose values accept rounds and checks. It tries the first
// iterations, the last, and some hundred in between. A bad value that these miss becomes NaN, so
// that the lane is lost and never climbs unseen.
func (s *sequence) under(c core.Conditions, allowed string, accept func(float64) (float64, bool)) (core.Series[float64], error) {
	const tries = 128
	raw, err := s.bind(c)
	if err != nil {
		return core.Series[float64]{}, err
	}
	at := func(k int) float64 {
		if value, ok := accept(raw(changing{float64(k)})); ok {
			return value
		}
		return math.NaN()
	}
	for i := range 2*tries + 1 {
		k := min(i, c.N)
		if i > tries {
			k = int(int64(c.N) * int64(i-tries) / tries)
		}
		if math.IsNaN(at(k)) {
			return core.Series[float64]{}, fmt.Errorf("the formula for the %s gives %g at k = %d; it must be %s from k = 0 to N", s.key, raw(changing{float64(k)}), k, allowed)
		}
		if !s.Reads("k") {
			return core.Steady(at(0)), nil
		}
	}
	return core.Series[float64]{At: at}, nil
}
