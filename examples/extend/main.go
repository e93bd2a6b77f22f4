// Extend is driftscope with one more objective and two more methods.
package main

import (
	"context"
	"os"

	"driftscope/cli"
	"driftscope/core"
	"driftscope/core/method"
	"driftscope/presets/catalogue"
)

// wells is Σ (x² − 1)², which has 2^d minimizers.
var wells = core.Func{
	Value: func(x []float64) (f float64) {
		for _, v := range x {
			f += (v*v - 1) * (v*v - 1)
		}
		return f
	},
	Gradient: func(dst, x []float64) {
		for j, v := range x {
			dst[j] = 4 * v * (v*v - 1)
		}
	},
}

// heavyBall is Polyak's move: u ← inertia·u + v, then x ← x − γ u.
type heavyBall struct{ inertia core.Scalars }

func (m *heavyBall) Apply(s *core.State) {
	u := s.Vectors[0]
	u.AddScaled(s.V, &m.inertia, u)
	s.Descend(&s.Step, u)
}

// halfStorm is the estimator of STORM with its correction halved.
type halfStorm struct{}

func (halfStorm) Traits() core.Traits {
	return core.Traits{Name: "half-storm", Memory: true, Calls: 2} // v depends on the last v; two gradients a sample
}

// v ← (1 − a)(v + ½(g − g_prev)) + a g
func (halfStorm) Update(s *core.State, o *core.Oracle) {
	now, before := o.Gradients() // one batch, at x and at the last x
	half, keep := core.Splat(0.5), s.Keep()
	s.Scratch.Sub(now, before)
	s.V.AddScaled(s.V, &half, s.Scratch)
	s.V.Scale(&keep, s.V)
	s.V.AddScaled(s.V, &s.Mix, now)
}

func main() {
	catalogue.RegisterProblem(catalogue.Problem{
		Entry: catalogue.Entry{Name: "wells", Summary: "two wells in each coordinate", Parameters: catalogue.StartParameters(10, 2)},
		Build: func(_ context.Context, a catalogue.Arguments, _ catalogue.Host) (catalogue.Instance, error) {
			start, err := a.Options().StartingPoint()
			return catalogue.Instance{Problem: &core.Problem{Objective: wells, Start: start, Constants: core.Constants{FStar: core.Known(0)}}}, err
		},
	})
	catalogue.RegisterMethod(catalogue.Method{
		Entry: catalogue.Entry{Name: "heavy-ball", Summary: "SGD with inertia", Schedule: "constant", Parameters: []catalogue.Parameter{{
			Name: "inertia", Kind: catalogue.KindNumber, Default: catalogue.Number(0.5), Bounds: catalogue.BelowOne, Role: catalogue.RoleMain,
			Help: "how much of the last move a move keeps",
		}}},
		Build: func(a catalogue.Arguments) core.Method {
			return core.Method{Name: "heavy-ball", Estimator: method.Plain{}, Move: &heavyBall{core.Splat(a.Number("inertia"))}, Vectors: 1}
		},
	})
	catalogue.RegisterMethod(catalogue.Method{
		Entry: catalogue.Entry{Name: "half-storm", Summary: "STORM with half its correction", Schedule: "constant"}, UsesMix: true,
		Build: func(catalogue.Arguments) core.Method {
			return core.Method{Name: "half-storm", Estimator: halfStorm{}, Move: method.SGD().Move}
		},
	})
	os.Exit(cli.Main())
}
