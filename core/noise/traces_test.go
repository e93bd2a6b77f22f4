package noise

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/schedule"
	"driftscope/problems"
)

type listedSample struct {
	Rho       float64
	U, J, Phi []float64
}

// scripted feeds listed samples to a real sampler, in place of its random draws.
type scripted struct {
	core.Noise
	samples []listedSample
	sampler core.Sampler
}

func (s *scripted) Sampler(p *core.Problem, width int) core.Sampler {
	s.sampler = s.Noise.Sampler(p, width)
	return s
}

func (s *scripted) Sample(b *core.Batch, queries []core.Query) {
	next := s.samples[0]
	s.samples = s.samples[1:]
	switch sampler := s.sampler.(type) {
	case *bg0Sampler:
		sampler.draws.Broadcast(next.U)
		sampler.slope[0], sampler.spread[0] = sampler.b*next.Rho, s.Noise.(BG0).G
		sampler.evaluate(b, queries)
	case *roughSampler:
		for j, exponent := range next.J {
			sampler.frequency.Data[j] = math.Exp2(exponent)
		}
		sampler.phase.Broadcast(next.Phi)
		sampler.begin(queries)
		sampler.add(&core.Scalars{sampler.amplitude}, queries)
		sampler.end(queries)
	}
}

func TestReferenceTraces(t *testing.T) {
	var traces []struct {
		Scenario struct {
			Iterations int
			Problem    struct{ Start []float64 }
			Noise      struct {
				Name        string
				B, G, Sigma float64
			}
			Lane []struct {
				Method    string
				Step, Mix float64
			}
		}
		Samples []listedSample
		X, V    [][]float64
		SFO     []float64
	}
	text, err := os.ReadFile("../../testdata/reference/traces.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &traces); err != nil || len(traces) == 0 {
		t.Fatal("no traces:", err)
	}
	methods := map[string]core.Method{}
	for _, m := range []core.Method{method.SGD(), method.SGDM(), method.STORM(), method.NSGD(), method.NSGDM(), method.NSTORM()} {
		methods[m.Name] = m
	}
	for _, trace := range traces {
		s, lane := trace.Scenario, trace.Scenario.Lane[0]
		t.Run(lane.Method+"/"+s.Noise.Name, func(t *testing.T) {
			problem, err := problems.Nonconvex(problems.Options{Dim: len(s.Problem.Start), Start: s.Problem.Start})
			if err != nil {
				t.Fatal(err)
			}
			noises := map[string]core.Noise{"bg0": BG0{s.Noise.B, s.Noise.G}, "rough": Rough{s.Noise.Sigma}}
			run, err := core.NewRun(core.Plan{
				Problem: problem, Iterations: s.Iterations,
				Noise: &scripted{Noise: noises[s.Noise.Name], samples: trace.Samples},
				Lanes: []core.Lane{{Method: methods[lane.Method], Schedule: schedule.Constant{Step: lane.Step, Mix: lane.Mix}}},
			}, core.Options{})
			if err != nil {
				t.Fatal(err)
			}
			for k := range trace.X {
				if err := run.Advance(t.Context(), k); err != nil {
					t.Fatal(err)
				}
				x, v := run.Iterate(0, 0)
				calls := run.Report(0).Now.Stat(core.Calls).Mean
				if !floats.EqualApprox(x, trace.X[k], 1e-12) || !floats.EqualApprox(v, trace.V[k], 1e-12) || calls != trace.SFO[k] {
					t.Fatalf("k = %d: x %v, v %v, %v calls; want %v, %v, %v", k, x, v, calls, trace.X[k], trace.V[k], trace.SFO[k])
				}
			}
		})
	}
}
