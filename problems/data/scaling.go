package data

import (
	"fmt"
	"math"

	"driftscope/problems/data/internal/dataset"
)

// scale turns a column's value v into (v − mean)/deviation, or into 0 if the deviation is 0.
type scale struct {
	mean, deviation float64
	// full says that the column is over half full. It is centred outright, since its mean may dwarf
	// its deviation. In any other the mean is at most the deviation, so the matrix's shift loses no digits.
	full bool
}

var unscaled = scale{deviation: 1}

// standardScales gives each column mean 0 and deviation 1. It also returns the constant columns,
// which stay as they are unless an intercept does their work.
func standardScales(set *dataset.Set, intercept bool) (scales []scale, constant []dataset.Feature) {
	n := float64(len(set.Target))
	scales, counts := make([]scale, len(set.Features)), make([]float64, len(set.Features))
	for k, j := range set.Column {
		counts[j]++
		scales[j].mean += set.Value[k]
	}
	for j := range scales {
		scales[j].mean /= n
	}
	for k, j := range set.Column {
		d := set.Value[k] - scales[j].mean
		scales[j].deviation += d * d
	}
	for j := range scales {
		s := &scales[j]
		s.deviation = math.Sqrt((s.deviation + (n-counts[j])*s.mean*s.mean) / n)
		s.full = 2*counts[j] > n
		// Rounding the mean can leave this much (Chan, Golub and LeVeque 1983), as scikit-learn also allows.
		switch isConstant := s.deviation <= n*epsilon*math.Abs(s.mean); {
		case counts[j] == 0:
			*s = unscaled
		case isConstant && intercept:
			*s, constant = scale{}, append(constant, set.Features[j])
		case isConstant:
			*s, constant = unscaled, append(constant, set.Features[j])
		}
	}
	return scales, constant
}

// chooseScales returns how each column is to be scaled, and warns of sizes that will then differ too much.
func (m *Model) chooseScales(set *dataset.Set, o Options) []scale {
	if !o.Standardize {
		m.checkSizes(set, o.Intercept)
		return nil
	}
	scales, constant := standardScales(set, o.Intercept)
	switch {
	case len(constant) > 0 && o.Intercept:
		m.note("The intercept takes the place of what is constant: %s.", dataset.Listed(constant))
	case len(constant) > 0:
		m.note("Standardizing leaves what is constant as it is: %s.", dataset.Listed(constant))
	}
	for k, j := range set.Column[:set.Start[1]] {
		if scales[j] == unscaled && math.Abs(set.Value[k]) > mostSizeRatio {
			m.warn("The columns are badly scaled, which will stall every method: %v is %g throughout. Set intercept = true to replace it.",
				set.Features[j], set.Value[k])
			break
		}
	}
	return scales
}

// mostSizeRatio is how far the sizes of two columns may differ. Their curvatures differ by its square.
const mostSizeRatio = 100

// checkSizes warns of columns whose typical sizes differ too much, the intercept included.
func (m *Model) checkSizes(set *dataset.Set, intercept bool) {
	dim, rows := len(set.Features), float64(len(set.Target))
	sizes, counts := make([]float64, dim), make([]float64, dim)
	for k, j := range set.Column {
		sizes[j] += set.Value[k] * set.Value[k]
		counts[j]++
	}
	if intercept {
		sizes, counts = append(sizes, rows), append(counts, rows)
	}
	small, large := -1, -1
	for j := range sizes {
		if sizes[j] == 0 {
			continue
		}
		sizes[j] = math.Sqrt(sizes[j] / counts[j])
		// A rare feature may be small by chance, and matters to few rows.
		isCommon := 10*counts[j] >= rows
		if isCommon && (small < 0 || sizes[j] < sizes[small]) {
			small = j
		}
		if large < 0 || sizes[j] > sizes[large] {
			large = j
		}
	}
	name := func(j int) string {
		if j == dim {
			return "the intercept"
		}
		return set.Features[j].String()
	}
	if small >= 0 && sizes[large] > mostSizeRatio*sizes[small] {
		m.warn("The columns are badly scaled, which will stall every method: values are near %.2g in %s and %.2g in %s. "+
			"Set standardize = true, and drop any column of IDs.", sizes[large], name(large), sizes[small], name(small))
	}
}

// transform scales the columns, unless scales is nil, and appends the intercept.
func (a *matrix) transform(scales []scale, intercept bool) error {
	var full []int32
	for j, s := range scales {
		if s.full {
			full = append(full, int32(j))
		} else if s.deviation > 0 && s != unscaled {
			a.shift[j], a.shifted = s.mean/s.deviation, append(a.shifted, j)
		}
	}
	room := a.rows() * (1 + len(full))
	for _, j := range a.Column {
		if scales != nil && scales[j].full {
			room--
		}
	}
	if len(a.Value)+room > dataset.MaxEntries {
		return fmt.Errorf("standardize fills in the zeros of %d columns, which takes the data over the limit of %d million values",
			len(full), dataset.MaxEntries/1_000_000)
	}
	// The old entries move up, and the new ones are written from the start without overtaking them.
	columns, values := movedUp(a.Column, room), movedUp(a.Value, room)
	a.Column, a.Value = columns[:0], values[:0]
	add := func(j int32, value float64) {
		s := unscaled
		if scales != nil {
			s = scales[j]
		}
		if s.full {
			value -= s.mean
		}
		if s.deviation > 0 {
			a.Column, a.Value = append(a.Column, j), append(a.Value, value/s.deviation)
		}
	}
	for r, k := 0, room; r < a.rows(); r++ {
		pending := full
		for ; k < room+a.Start[r+1]; k++ {
			j, raw := columns[k], values[k]
			for ; len(pending) > 0 && pending[0] <= j; pending = pending[1:] {
				if pending[0] < j {
					add(pending[0], 0)
				}
			}
			add(j, raw)
		}
		for _, j := range pending {
			add(j, 0)
		}
		if intercept {
			a.Column, a.Value = append(a.Column, int32(a.Cols)), append(a.Value, 1)
		}
		a.Start[r+1] = len(a.Value)
	}
	if intercept {
		a.Cols, a.shift = a.Cols+1, append(a.shift, 0)
	}
	return nil
}

// movedUp returns s after so many unused places, in its own memory if that is large enough.
func movedUp[T int32 | float64](s []T, places int) []T {
	moved := s[:cap(s)]
	if len(moved) < places+len(s) {
		moved = make([]T, places+len(s))
	}
	copy(moved[places:], s)
	return moved
}
