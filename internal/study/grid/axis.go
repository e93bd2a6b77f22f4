package grid

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"driftscope/core/ladder"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// MaxCells is the most cells of one lane in a grid.
const MaxCells = 4096

// An Axis is one key of a grid, with the values to try.
type Axis struct {
	Key    string
	Values []catalogue.Value
}

// ParseAxis reads "KEY=a,b,…", or the log range "KEY=LOW..HIGH:COUNT". With no count, a range has
// two values a decade.
func ParseAxis(typed string) (Axis, error) {
	whole, err := presets.ParseAssignment(typed)
	if err != nil {
		return Axis{}, err
	}
	_, written, _ := strings.Cut(typed, "=")
	axis := Axis{Key: whole.Key}
	values, isList := whole.Value.List()
	if low, rest, isRange := strings.Cut(written, ".."); isRange && !isList && isNumber(low) {
		if values, err = logRange(low, rest); err != nil {
			return axis, &presets.Error{Key: axis.Key, Cause: err.Error()}
		}
	} else if !isList {
		for item := range strings.SplitSeq(written, ",") {
			values = append(values, catalogue.ParseValue(item))
		}
	}
	if len(values) > MaxCells {
		return axis, tooMany(len(values))
	}
	for _, v := range values {
		if !v.IsZero() && !slices.ContainsFunc(axis.Values, v.Equal) {
			axis.Values = append(axis.Values, v)
		}
	}
	if len(axis.Values) == 0 {
		return axis, &presets.Error{Key: axis.Key, Cause: "give the values to try, as in 1e-3,1e-2 or 1e-4..1e-1"}
	}
	return axis, nil
}

func tooMany(cells int) error {
	return &presets.Error{Cause: fmt.Sprintf("the grid has at least %d cells; the limit is %d", cells, MaxCells)}
}

func isNumber(typed string) bool {
	_, ok := catalogue.ParseValue(typed).Number()
	return ok
}

func logRange(from, rest string) ([]catalogue.Value, error) {
	to, counted, hasCount := strings.Cut(rest, ":")
	low, _ := catalogue.ParseValue(from).Number()
	high, _ := catalogue.ParseValue(to).Number()
	if !(0 < low && low < high && high < math.Inf(1)) {
		return nil, fmt.Errorf("a log range is LOW..HIGH or LOW..HIGH:COUNT, with 0 < LOW < HIGH; not %q", from+".."+rest)
	}
	count := max(2, 1+int(math.Round(2*(math.Log10(high)-math.Log10(low)))))
	if hasCount {
		var err error
		if count, err = strconv.Atoi(strings.TrimSpace(counted)); err != nil || count < 2 || count > MaxCells {
			return nil, fmt.Errorf("a range's count must be a whole number from 2 to %d, not %q", MaxCells, counted)
		}
	}
	return LogSpaced(low, high, count), nil
}

// LogSpaced gives at least two values from low to high. Those between have three digits, fit to be
// typed again.
func LogSpaced(low, high float64, count int) []catalogue.Value {
	values := make([]catalogue.Value, count)
	for i, v := range floats.LogSpan(make([]float64, count), low, high) {
		values[i] = catalogue.Number(ladder.Significant(v, 3))
	}
	values[0], values[count-1] = catalogue.Number(low), catalogue.Number(high)
	return values
}

// Product lists every combination of the axes' values, the last axis changing fastest.
func Product(axes []Axis) ([][]presets.Assignment, error) {
	sets := [][]presets.Assignment{nil}
	for _, axis := range axes {
		if cells := len(sets) * len(axis.Values); cells > MaxCells {
			return nil, tooMany(cells)
		}
		var longer [][]presets.Assignment
		for _, set := range sets {
			for _, v := range axis.Values {
				longer = append(longer, append(slices.Clip(set), presets.Assignment{Key: axis.Key, Value: v}))
			}
		}
		sets = longer
	}
	return sets, nil
}
