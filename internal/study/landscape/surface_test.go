package landscape_test

import (
	"slices"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/render/plot"
	"driftscope/internal/study/landscape"
	"driftscope/presets"
)

func TestSurfaceIsExactInTwoDimensions(t *testing.T) {
	scenario, err := presets.Parse("valley.toml", strings.NewReader(`format = 1
problem = { name = "formula", f = "(1 - x)^2 + 10*(y - x^2)^2", start = [-1, 1] }
lane = [{ method = "sgd" }]`))
	if err != nil {
		t.Fatal(err)
	}
	built, err := new(presets.Builder).Build(t.Context(), scenario, nil)
	if err != nil {
		t.Fatal(err)
	}
	problem, region := built.Plan.Problem, plot.Region{Low: [2]float64{-1, 0}, High: [2]float64{1, 3}}
	surface, err := landscape.Sample(t.Context(), core.NewPool(1), problem, landscape.PlaneOf(problem), region, 3, 4)
	want := []float64{14, 1, 10, 4, 11, 0, 14, 41, 10, 44, 91, 40}
	if err != nil || !slices.Equal(surface.F, want) || surface.At([2]float64{0.5, 0.5}) != 5.5 {
		t.Errorf("got %v, %v", surface, err)
	}
}
