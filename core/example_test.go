package core_test

import (
	"context"
	"fmt"
	"log"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/core/schedule"
)

// Minimize (x − 3)⁴ + (y + 1)² with NSTORM, under noise that grows with distance from the start.
func Example() {
	objective := core.Func{
		Value: func(p []float64) float64 {
			x, y := p[0]-3, p[1]+1
			return x*x*x*x + y*y
		},
		Gradient: func(dst, p []float64) {
			x, y := p[0]-3, p[1]+1
			dst[0], dst[1] = 4*x*x*x, 2*y
		},
	}
	run, err := core.Simulate(context.Background(), core.Plan{
		Problem:    &core.Problem{Objective: objective, Start: []float64{0, 0}},
		Noise:      noise.BG0{B: 0.1, G: 0.1},
		Lanes:      []core.Lane{{Method: method.NSTORM(), Schedule: schedule.BG0Alpha{Alpha: core.Known(2. / 3)}}},
		Iterations: 100_000,
	}, core.Options{})
	if err != nil {
		log.Fatal(err)
	}
	x, _ := run.Iterate(0, 0)
	fmt.Printf("x ≈ %.0f\n", x)
	// Output: x ≈ [3 -1]
}
