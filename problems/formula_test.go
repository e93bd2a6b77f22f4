package problems

import (
	"slices"
	"testing"

	"driftscope/core/coretest"
)

func TestFormulaTakesItsDimFromTheStart(t *testing.T) {
	p, notes, err := Formula(Options{Start: []float64{1, 2, 3}}, "sum(x[i]*x[i+1])")
	if err != nil {
		t.Fatal(err)
	}
	if f, g := coretest.Value(p, p.Start), coretest.Gradient(p, p.Start); f != 8 || !slices.Equal(g, []float64{2, 4, 2}) || len(notes) != 1 {
		t.Errorf("f = %v, gradient %v, notes %q", f, g, notes)
	}
}
