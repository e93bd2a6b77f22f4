package e2e

import (
	"context"
	"math"
	"os"
	"strconv"
	"strings"

	"driftscope/cli"
	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/noise"
	"driftscope/presets/catalogue"
)

// oddMain is the program with one more entry of each kind, none of whose keys has a name that a
// built-in entry gives to the same role.
func oddMain() {
	number := func(name string, value float64, role catalogue.Role) catalogue.Parameter {
		return catalogue.Parameter{Name: name, Kind: catalogue.KindNumber, Default: catalogue.Number(value), Bounds: catalogue.NonNegative, Role: role}
	}
	catalogue.RegisterSchedule(catalogue.Schedule{
		Entry: catalogue.Entry{Name: "tapering", Parameters: []catalogue.Parameter{number("pace", 0.01, catalogue.RoleStep)}},
		Build: func(a catalogue.Arguments) (core.Schedule, error) { return tapering(a.Number("pace")), nil },
	})
	catalogue.RegisterMethod(catalogue.Method{
		Entry: catalogue.Entry{Name: "zigzag", Summary: "an odd method", Schedule: "tapering", Parameters: []catalogue.Parameter{number("beta", 3, 0)}},
		Build: func(a catalogue.Arguments) core.Method {
			m := method.ClippedSGD(a.Number("beta"))
			m.Name = "zigzag"
			return m
		},
	})
	catalogue.RegisterNoise(catalogue.Noise{
		Entry: catalogue.Entry{Name: "hiss", Parameters: []catalogue.Parameter{
			number("g", 7, 0), number("swell", 1, catalogue.RoleNoiseGrowth), number("volume", 1, catalogue.RoleNoiseLevel),
		}},
		Build: func(a catalogue.Arguments, _ *core.Problem) (core.Noise, error) {
			return noise.BG0{B: a.Number("swell"), G: 4 * a.Number("volume")}, nil
		},
	})
	catalogue.RegisterProblem(catalogue.Problem{
		Entry: catalogue.Entry{Name: "dish", Parameters: []catalogue.Parameter{{Name: "centre_file", Kind: catalogue.KindPath, Required: true}}},
		Build: dish,
	})
	os.Exit(cli.Main())
}

type tapering float64

func (pace tapering) Rates(core.Conditions) (core.Rates, error) {
	return core.Rates{At: func(k int) (float64, float64) { return float64(pace) / math.Sqrt(float64(k+1)), 1 }}, nil
}

// dish is ½(x − c)², with the c that a file holds.
func dish(_ context.Context, a catalogue.Arguments, _ catalogue.Host) (catalogue.Instance, error) {
	written, err := os.ReadFile(a.Text("centre_file"))
	if err != nil {
		return catalogue.Instance{}, catalogue.Blame("centre_file", err)
	}
	centre, err := strconv.ParseFloat(strings.TrimSpace(string(written)), 64)
	return catalogue.Instance{Problem: &core.Problem{Start: []float64{0}, Objective: core.Func{
		Value:    func(x []float64) float64 { return (x[0] - centre) * (x[0] - centre) / 2 },
		Gradient: func(dst, x []float64) { dst[0] = x[0] - centre },
	}}}, catalogue.Blame("centre_file", err)
}
