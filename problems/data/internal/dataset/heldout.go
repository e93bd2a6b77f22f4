package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

// reading is what was decided about a file, and holds for its test file too.
type reading struct {
	columns   []Feature // nil for LIBSVM
	roles     []role
	hasHeader bool
	zeroBased bool
	thousands mark
	classes   []label // the labels of −1 and +1, if there are no others
}

// LoadTest reads a file that has the columns of the one that gave s, with the same options. The
// result has the features of s.
func (s *Set) LoadTest(ctx context.Context, path string, o Options) (*Set, error) {
	o.training = &s.reading
	if s.thousands != noMark {
		o.Decimal = markText[s.thousands.other()]
	}
	test, err := Load(ctx, path, o)
	if err != nil {
		return nil, err
	}
	s.note("Test data: %s", test.Notes[0])
	s.noteUnseen(test.keepFeatures(s.Features))
	return test, nil
}

// Split moves a share of the rows, drawn by the seed, to the set that it returns. Both keep the order of the file.
func (s *Set) Split(share float64, seed uint64) (*Set, error) {
	const stream = 0x7e57 // apart from the seed's other uses
	rows := len(s.Target)
	wanted := int(math.Round(share * float64(rows)))
	switch {
	case s.weighted:
		return nil, errors.New("rows with weights cannot be split; put the test rows in a file, and name it as test_data")
	case wanted < 1 || wanted >= rows:
		return nil, fmt.Errorf("%g of %s leaves %d to test on and %d to train on, and each needs one",
			share, english.Plural(rows, "row", ""), wanted, rows-wanted)
	}
	// Selection sampling (Knuth's algorithm S), in whole numbers so that every machine draws the same rows.
	random, isTest, entries := rand.NewPCG(seed, stream), make([]bool, rows), 0
	for r, left := 0, wanted; left > 0; r++ {
		if random.Uint64()%uint64(rows-r) < uint64(left) {
			isTest[r] = true
			left--
			entries += s.Start[r+1] - s.Start[r]
		}
	}
	test := &Set{Features: s.Features}
	test.reserve(wanted, entries)
	all, from := *s, 0
	s.Start, s.Column, s.Value, s.Target = s.Start[:1], s.Column[:0], s.Value[:0], s.Target[:0]
	for r, target := range all.Target {
		part, to := s, all.Start[r+1]
		if isTest[r] {
			part = test
		}
		part.Column, part.Value = append(part.Column, all.Column[from:to]...), append(part.Value, all.Value[from:to]...)
		part.Start, part.Target = append(part.Start, len(part.Value)), append(part.Target, target)
		from = to
	}
	s.note("%d of the rows are held out for testing, drawn with seed %d, and %d are trained on.", wanted, seed, rows-wanted)

	used := make([]bool, len(s.Features))
	for _, j := range s.Column {
		used[j] = true
	}
	var features []Feature
	for j, feature := range s.Features {
		if used[j] || feature.level == "" {
			features = append(features, feature)
		}
	}
	s.keepFeatures(features)
	s.noteUnseen(test.keepFeatures(features))
	return test, nil
}

// keepFeatures gives s the features of another set, which are in the same order as its own, and
// returns those that it loses.
func (s *Set) keepFeatures(features []Feature) (lost []Feature) {
	places := make(map[Feature]int, len(features))
	for j, feature := range features {
		places[feature] = j
	}
	moves := make([]int, len(s.Features))
	for j, feature := range s.Features {
		place, kept := places[feature]
		if !kept {
			place, lost = -1, append(lost, feature)
		}
		moves[j] = place
	}
	s.Features = features
	s.renumber(func(j int, value float64) (int, float64) {
		if moves[j] < 0 {
			return 0, 0
		}
		return moves[j], value
	})
	return lost
}

func (s *Set) noteUnseen(features []Feature) {
	if len(features) > 0 {
		s.note("No training row has %s, so the test rows are scored without.", Listed(features))
	}
}

// followTraining gives a test table the roles of the training table, whose columns it must have.
func (t *tableReader) followTraining(training *reading) error {
	if training.columns == nil {
		return errors.New("it is a table, and the training data is LIBSVM")
	}
	byName := training.hasHeader && len(t.headers) > 0
	for j, want := range training.columns[:min(len(training.columns), len(t.columns))] {
		if got := t.columns[j]; byName && !strings.EqualFold(want.Name, got.Name) {
			return fmt.Errorf("line %d: column %d is named %s, and in the training data %s; the files need the same columns, in the same order",
				t.headers[0].line, got.Number, quote(got.Name), quote(want.Name))
		}
	}
	switch have, want := len(t.columns), len(training.columns); {
	case have < want:
		return fmt.Errorf("line %d: the rows have %d columns, and lack %s of the training data", t.first.line, have, Listed(training.columns[have:]))
	case have > want:
		return fmt.Errorf("line %d: the training data has %d columns, and lacks %s", t.first.line, want, Listed(t.columns[want:]))
	}
	for j, role := range training.roles {
		t.cols[j] = column{Feature: training.columns[j], role: role, allLevels: role == categorical}
	}
	t.source += fmt.Sprintf("; the target is %v", t.cols[slices.Index(training.roles, target)].Feature)
	return nil
}
