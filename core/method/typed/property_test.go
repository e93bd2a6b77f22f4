package typed_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/method/typed"
	"driftscope/core/noise"
	"driftscope/core/seeded"
)

// interpreter runs a rule one statement at a time, on one replica with exact gradients. A scalar
// is held as a vector of equal numbers.
type interpreter struct {
	problem *core.Problem
	names   map[string][]float64
}

func (in *interpreter) scalar(v float64) []float64 {
	return slices.Repeat([]float64{v}, in.problem.Dim())
}

// term is a random formula, as text and as a function.
type term struct {
	text string
	eval func(*interpreter) []float64
}

func name(text string) term {
	return term{text, func(in *interpreter) []float64 { return in.names[text] }}
}

func combine(format string, a, b term, f func(a, b float64) float64) term {
	return term{fmt.Sprintf(format, a.text, b.text), func(in *interpreter) []float64 {
		out, other := slices.Clone(a.eval(in)), b.eval(in)
		for j := range out {
			out[j] = f(out[j], other[j])
		}
		return out
	}}
}

// drawTerm keeps numbers near 1 and functions continuous, so that rounding stays small.
func drawTerm(t *rapid.T, depth int, vector bool) term {
	kind := rapid.IntRange(0, 7).Draw(t, "kind")
	if depth == 0 || kind == 0 {
		names := map[bool][]string{true: {"x", "v", "m", "u", "x0", "x_prev"}, false: {"s", "r", "step", "mix", "beta"}}
		return name(rapid.SampledFrom(names[vector]).Draw(t, "name"))
	}
	a := drawTerm(t, depth-1, vector || kind == 1)
	b := drawTerm(t, depth-1, vector && rapid.Bool().Draw(t, "vector"))
	switch {
	case kind == 1 && !vector:
		return term{"mean(" + a.text + ")", func(in *interpreter) []float64 { return in.scalar(floats.Sum(a.eval(in)) / float64(in.problem.Dim())) }}
	case kind == 1:
		return term{"clip(" + a.text + ", 3)", func(in *interpreter) []float64 {
			v := slices.Clone(a.eval(in))
			floats.Scale(min(1, 3/floats.Norm(v, 2)), v)
			return v
		}}
	case kind == 2 && vector:
		return term{"tanh(grad(" + a.text + "))", func(in *interpreter) []float64 {
			g := coretest.Gradient(in.problem, a.eval(in))
			for j := range g {
				g[j] = math.Tanh(g[j])
			}
			return g
		}}
	case kind <= 3:
		period := rapid.IntRange(2, 3).Draw(t, "period")
		return term{fmt.Sprintf("(k %% %d == 0 ? %s : %s)", period, a.text, b.text), func(in *interpreter) []float64 {
			if int(in.names["k"][0])%period == 0 {
				return a.eval(in)
			}
			return b.eval(in)
		}}
	case kind == 4:
		return combine("(%s - 0.5*%s)", a, b, func(a, b float64) float64 { return a - 0.5*b })
	case kind == 5:
		return combine("(%s*sin(%s))", a, b, func(a, b float64) float64 { return a * math.Sin(b) })
	case kind == 6:
		return combine("(%s/(1 + %s^2))", a, b, func(a, b float64) float64 { return a / (1 + b*b) })
	}
	return combine("max(%s, %s)", a, b, math.Max)
}

func drawPiece(t *rapid.T, result string) (text string, run func(*interpreter)) {
	targets := append(rapid.SliceOfN(rapid.SampledFrom([]string{result, "v", "m", "u", "s", "r"}), 0, 3).Draw(t, "targets"), result)
	targets = rapid.Permutation(targets).Draw(t, "order")
	terms := make([]term, len(targets))
	for i, target := range targets {
		terms[i] = drawTerm(t, rapid.IntRange(0, 3).Draw(t, "depth"), target != "s" && target != "r")
		text += target + " = " + terms[i].text + "\n"
	}
	return text, func(in *interpreter) {
		for i, target := range targets {
			in.names[target] = terms[i].eval(in)
		}
	}
}

func TestCompiledRulesAgreeWithAnInterpreter(t *testing.T) {
	problems := []*core.Problem{bowl(t, 1), bowl(t, 8), bowl(t, 131)}
	seeded.Check(t, func(rt *rapid.T) {
		move, runMove := drawPiece(rt, "x")
		estimate, runEstimate := drawPiece(rt, "v")
		m := bind(t, typed.Rule{State: state{"m": "v", "u": "2*x", "s": "1", "r": "mean(v)"}, Move: move, Estimate: estimate}, values{"beta": 0.7})
		p, trials := rapid.SampledFrom(problems).Draw(rt, "problem"), rapid.IntRange(1, 8).Draw(rt, "trials")
		got, gotV := simulate(t, core.Plan{Problem: p, Noise: noise.None{}, Lanes: []core.Lane{laneOf(m)}, Iterations: 3, Trials: trials}).Iterate(0, trials-1)

		in, v := &interpreter{problem: p}, coretest.Gradient(p, p.Start)
		in.names = map[string][]float64{
			"x": p.Start, "x0": p.Start, "x_prev": p.Start, "v": v, "m": v, "u": floats.ScaleTo(in.scalar(0), 2, p.Start),
			"s": in.scalar(1), "r": in.scalar(floats.Sum(v) / float64(p.Dim())), "step": in.scalar(0.03), "mix": in.scalar(0.2), "beta": in.scalar(0.7),
		}
		for k := range 3 {
			before := in.names["x"]
			in.names["k"] = in.scalar(float64(k))
			runMove(in)
			in.names["x_prev"] = before
			runEstimate(in)
		}
		if !floats.EqualApprox(got, in.names["x"], 1e-8) || !floats.EqualApprox(gotV, in.names["v"], 1e-8) {
			rt.Fatalf("move:\n%sestimate:\n%sx = %v, want %v\nv = %v, want %v", move, estimate, got, in.names["x"], gotV, in.names["v"])
		}
	})
}

// FuzzRule checks that a rule is refused in good form, or else gives a trial the same bits and the
// same bill alone as among others.
func FuzzRule(f *testing.F) {
	for _, name := range []string{"nstorm", "beta-ngd", "spider", "page"} {
		rule, parameters := twinRule(f, name)
		for _, parameter := range slices.Sorted(maps.Keys(parameters)) {
			rule.Move, rule.Estimate = strings.ReplaceAll(rule.Move, parameter, "p"), strings.ReplaceAll(rule.Estimate, parameter, "p")
		}
		f.Add(rule.Move, rule.Estimate, "0", uint8(3))
	}
	f.Add("t = coin(0.5); m = t ? grad(x + m) : clip(m, p)\nx -= step*m/(1 + dot(v, x_prev)^2) # why", "v += t || norm(g) > 1 ? g - g_prev : fresh(x0, 2)", "unit(v)", uint8(200))
	f.Fuzz(func(t *testing.T, move, estimate, first string, dim uint8) {
		compiled, err := typed.Rule{Parameters: []string{"p"}, State: state{"m": first}, Move: move, Estimate: estimate}.Compile()
		if err != nil {
			if _, ok := errors.AsType[*typed.Error](err); !ok || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("bad error %q", err)
			}
			return
		}
		m := compiled.Method("typed", func(string) float64 { return 2 })
		plan := core.Plan{Problem: bowl(t, int(dim)+1), Noise: noise.BG0{B: 1, G: 1}, Lanes: []core.Lane{laneOf(m)}, Iterations: 4, Trials: 1}
		alone := simulate(t, plan)
		plan.Trials = 2 + int(dim)%7
		among := simulate(t, plan)
		x, v := alone.Iterate(0, 0)
		y, w := among.Iterate(0, 0)
		if !floats.Same(x, y) || !floats.Same(v, w) || !floats.Same(alone.Final(0, core.Calls), among.Final(0, core.Calls)[:1]) {
			t.Fatalf("alone %v, %v; among others %v, %v", x, v, y, w)
		}
	})
}
