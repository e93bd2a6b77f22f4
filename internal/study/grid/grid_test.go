package grid

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

const lanes = `format = 1
iterations = 100
trials = 2
[problem]
name = "nonconvex"
[noise]
name = "gaussian"
[[lane]]
method = "sgdm"
[[lane]]
method = "nsgdm"
[[lane]]
method = "storm"
schedule = "fixed-beta"
[[lane]]
method = "storm"
schedule = "custom"
mix = "0.5"
`

func start(t *testing.T) (Runner, Settings) {
	t.Helper()
	s, err := presets.Parse("t", strings.NewReader(lanes))
	if err != nil {
		t.Fatal(err)
	}
	runner := Runner{Builder: new(presets.Builder), Pool: core.NewPool(0)}
	settings, err := runner.Start(t.Context(), s, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	return runner, settings
}

func TestEveryLaneTakesTheStepAndTheMix(t *testing.T) {
	runner, settings := start(t)
	one := func(x float64) []catalogue.Value { return []catalogue.Value{catalogue.Number(x)} }
	// Two of the schedules depend on the iterations.
	sets, _ := Product([]Axis{{EveryStep, one(0.03)}, {"iterations", LogSpaced(10, 1000, 2)}, {EveryMix, one(0.2)}})
	sets, err := runner.Resolve(t.Context(), settings, []int{0, 1, 2, 3}, sets)
	if err != nil {
		t.Fatal(err)
	}
	var cells []Cell
	for i := range 8 {
		cells = append(cells, Cell{Lane: i % 4, Set: sets[i/4]})
	}
	ran := 0
	err = runner.Run(t.Context(), settings.Built.Scenario, cells, func(i int, r Result) {
		ran++
		if first := r.First; math.Abs(first.Step/0.03-1) > 1e-5 || math.Abs(first.Mix/0.2-1) > 1e-5 {
			t.Errorf("%v starts with %+v", cells[i], first)
		}
	})
	if err != nil || ran != len(cells) {
		t.Errorf("%d cells ran: %v", ran, err)
	}
}

func TestCancellingEndsTheCells(t *testing.T) {
	runner, settings := start(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	runner.Progress = func(float64) { cancel() }
	endless := []Cell{{Set: []presets.Assignment{{Key: "iterations", Value: catalogue.Number(1e9)}}}}
	if err := runner.Run(ctx, settings.Built.Scenario, endless, func(int, Result) { t.Error("a cell ended") }); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
