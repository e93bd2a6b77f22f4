package core_test

import (
	"context"
	"fmt"
	"math"
	"strings"

	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
	"driftscope/problems"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func simulate(plan core.Plan, options core.Options) *core.Run {
	return must(core.Simulate(context.Background(), plan, options))
}

func advance(t failer, run *core.Run, k int) {
	t.Helper()
	if err := run.Advance(context.Background(), k); err != nil {
		t.Fatal(err)
	}
}

func lane(m core.Method, step, mix float64) core.Lane {
	return core.Lane{Method: m, Schedule: schedule.Constant{Step: step, Mix: mix}}
}

// bowl is a plan on ½‖x‖² in one dimension, from 2.
func bowl(n core.Noise, iterations int, lanes ...core.Lane) core.Plan {
	problem := must(problems.StronglyConvex(problems.Options{Dim: 1, Start: []float64{2}}))
	return core.Plan{Problem: problem, Noise: n, Iterations: iterations, Lanes: lanes, Seed: 1}
}

func final(run *core.Run, m core.Metric) float64 { return run.Report(0).Now.Stat(m).Mean }

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(1, math.Abs(b)) }

// outcome spells out a lane's results in its first trials, to the last bit.
func outcome(run *core.Run, lane, trials int) string {
	var text strings.Builder
	for _, m := range core.BuiltIn().Summary() {
		fmt.Fprintln(&text, m, run.Final(lane, m)[:trials])
	}
	return text.String()
}

// spelledHistory spells out a lane's history, to the last bit.
func spelledHistory(run *core.Run, lane int) string {
	var text strings.Builder
	for _, p := range run.Report(lane).History {
		fmt.Fprintln(&text, *p)
	}
	return text.String()
}

var allMethods = []core.Method{
	method.SGD(), method.SGDM(), method.STORM(), method.NSGD(), method.NSGDM(), method.NSTORM(),
	method.ClippedSGD(1), method.BetaNGD(0.5), method.SPIDER(5, 7), method.ClippedSPIDER(4, 3, 2, 0),
	method.PAGE(0.3, 6), method.PASTA(method.Plain{}, 0.5, 7), method.AdaptiveSTORM(0.2, 1, 10),
	method.STORMPlus(), method.Adam(0.9, 0.999, 1e-8),
}

var allNoises = []core.Noise{noise.None{}, noise.BG0{B: 1, G: 0.5}, noise.Gaussian{Sigma: 1}, noise.Rough{Sigma: 1}}

func drawLane(t *rapid.T) core.Lane {
	l := lane(rapid.SampledFrom(allMethods).Draw(t, "method"), rapid.SampledFrom([]float64{0.01, 0.2, 1e8}).Draw(t, "step"), 0.3)
	l.Batch = float64(rapid.IntRange(1, 3).Draw(t, "batch"))
	l.TargetVariance = rapid.SampledFrom([]float64{0, 0, 2}).Draw(t, "target")
	return l
}

// drawPlan mixes every method and noise with changes, budgets, strides and steps that diverge.
func drawPlan(t *rapid.T) core.Plan {
	options := problems.Options{Dim: rapid.IntRange(1, 11).Draw(t, "dim"), Start: []float64{2}, Rotate: true}
	plan := core.Plan{
		Problem:    must(problems.Nonconvex(options)),
		Noise:      rapid.SampledFrom(allNoises).Draw(t, "noise"),
		Lanes:      rapid.SliceOfN(rapid.Custom(drawLane), 1, 4).Draw(t, "lanes"),
		Iterations: rapid.IntRange(1, 60).Draw(t, "iterations"),
		Trials:     rapid.IntRange(1, 11).Draw(t, "trials"),
		Seed:       rapid.Uint64().Draw(t, "seed"),
		Budget:     rapid.SampledFrom([]float64{0, 0, 50}).Draw(t, "budget"),
		Stride:     rapid.SampledFrom([]int{1, 1, 7}).Draw(t, "stride"),

		AdaptiveStride: rapid.Bool().Draw(t, "adaptive"),
	}
	if rapid.Bool().Draw(t, "phase") {
		plan.Problem = must(problems.PhaseRetrieval(options, 30))
	}
	for at := rapid.IntRange(0, 40).Draw(t, "at"); at < 60; at += rapid.IntRange(1, 40).Draw(t, "later") {
		change := core.Change{At: at, Lanes: map[int]core.Lane{0: drawLane(t)}}
		if rapid.Bool().Draw(t, "new noise") {
			change.Noise = rapid.SampledFrom(allNoises).Draw(t, "noise")
		}
		plan.Changes = append(plan.Changes, change)
	}
	return plan
}
