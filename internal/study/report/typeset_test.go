package report

import (
	"math"
	"strings"
	"testing"
)

func TestMeasurementsShareTheirLastPlace(t *testing.T) {
	for want, v := range map[string][2]float64{
		"0.0143 ± 0.0031": {0.01434, 0.0031}, "6.490 ± 0.004": {6.49, 0.004}, "1.00 ± 0.00": {1, 1e-15}, "1000.002 ± 0.001": {1000.002, 1e-3}, "10.0": {9.9996, 0},
		"(5.40 ± 2.00)e-4": {5.4e-4, 2e-4}, "(0.30 ± 1.20)e5": {3e4, 1.2e5}, "-78.3": {-78.33, 0}, "0": {}, "–": {math.NaN(), 0},
	} {
		if got := Markdown.measurement(v[0], v[1]); got != want {
			t.Errorf("%v is %q, want %q", v, got, want)
		}
	}
}

func TestALabelIsMathematicsInATable(t *testing.T) {
	r, _ := simulate(t, `iterations = 1
problem.name = "convex"
lane = [{ method = "sgd", label = '$\|x_k - x^*\|^2$' }, { method = "sgd", label = '[a] $\hat v_k$' }]`)
	var table strings.Builder
	if err := r.Typeset(&table, TeX); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`{$\|x_k - x^*\|^2$}`, `{[a] $\hat v_k$} &`} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("the table lacks %s:\n%s", want, &table)
		}
	}
}

func TestCellsAreAboutAsWideAsPdfLaTeXSetsThem(t *testing.T) {
	for cell, want := range map[string]float64{
		`{NSTORM}`:          41.2,
		`{strongly-convex}`: 63.0,
		`{tail \ensuremath{\Vert}\ensuremath{\nabla}f\ensuremath{\Vert}}`: 36.2,
		`$0.173{\pm}0.086$\textsuperscript{\ensuremath{\dagger}}`:         53.3,
		`{\bfseries\boldmath $0.198{\pm}0.118$}`:                          56.8,
		`$(1.49{\pm}0.04){\times}10^{-4}$`:                                73.7,
		`$0.408_{0.273}^{0.466}$`:                                         38.5,
	} {
		if got := typesetWidth(cell); got < 0.98*want || got > 1.2*want {
			t.Errorf("%s is %g points, not %g", cell, want, got)
		}
	}
}
