package presets_test

import (
	"context"
	"fmt"
	"log"

	"driftscope/core"
	"driftscope/presets"
)

// Run a preset without its noise, and read one lane's result.
func Example() {
	s, err := presets.Load("cubic")
	if err != nil {
		log.Fatal(err)
	}
	s, err = s.With(presets.Assignment{Key: "noise.name", Value: presets.Text("none")})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	built, err := new(presets.Builder).Build(ctx, s, nil)
	if err != nil {
		log.Fatal(err)
	}
	run, err := core.Simulate(ctx, built.Plan, core.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s ends at a gradient of %.3f\n", built.Labels[0], run.Report(0).Now.Stat(core.GradNorm).Mean)
	// Output: nsgdm ends at a gradient of 0.386
}
