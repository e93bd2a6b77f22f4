package presets

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/presets/catalogue"
)

func lastPoint(t *testing.T, s *Scenario) []float64 {
	x, _ := simulate(t, build(t, s)).Iterate(0, 0)
	return x
}

func TestShippedRulesMatchOptax(t *testing.T) {
	var reference struct {
		Problem struct{ F string }
		Cases   []struct {
			Method string
			X      map[int][]float64
		}
	}
	if err := json.Unmarshal(must(os.ReadFile("../testdata/reference/optimizers.json"))(t), &reference); err != nil {
		t.Fatal(err)
	}
	settings := map[string]string{
		"nesterov": "step = 0.02, momentum = 0.8", "adagrad": "step = 0.3", "rmsprop": "step = 0.02", "adamw": "step = 0.05, weight_decay = 0.1",
		"amsgrad": "step = 0.05, beta2 = 0.99", "lion": "step = 0.03, weight_decay = 0.1", "signum": "step = 0.03", "dog": "reach = 1e-3",
		"schedule-free-sgd": "step = 0.05",
	}
	for _, c := range reference.Cases {
		for n, want := range c.X {
			s := must(parseText(fmt.Sprintf("iterations = %d\nproblem = { name = 'formula', f = %q, start = [2.5, -2, 1.5] }\nlane = [{ method = %q, %s }]",
				n, reference.Problem.F, c.Method, settings[c.Method])))(t)
			if got := lastPoint(t, s); !floats.EqualApprox(got, want, 1e-9) {
				t.Errorf("%s is at %v after %d updates, want %v", c.Method, got, n, want)
			}
		}
	}
	if len(reference.Cases) != len(settings) {
		t.Errorf("the reference has %d cases", len(reference.Cases))
	}
}

// The other shipped rules, written out from their papers for f = x⁴/4 with no noise.
func TestShippedRulesFollowTheirPapers(t *testing.T) {
	const n, step = 12, 0.02
	g := func(x float64) float64 { return x * x * x }
	descent, sam, nigt, m, mu2, w := 2.0, 2.0, 2.0, g(2), 2.0, 2.0
	for i := 1.0; i <= n; i++ {
		descent -= step * g(descent)
		sam -= step * g(sam+0.05)
		moved := -10 * step * math.Copysign(1, m)
		nigt, m = nigt+moved, 0.9*m+0.1*g(nigt+moved+9*moved)
		w -= step * (i + 1) * g(mu2)
		before, after := i*(i+3)/2, (i+1)*(i+4)/2 // sums of the weights t + 1
		mu2 = before/after*mu2 + (i+2)/after*w
	}
	for lane, want := range map[string][2]float64{ // the point, and the calls
		`"sam", step = 0.02`: {sam, 2*n + 1}, `"nigt", step = 0.2`: {nigt, n + 1}, `"mu2-sgd", step = 0.02`: {mu2, 2*n + 1},
		`"svrg", step = 0.02, period = 5`: {descent, 3*100 + 2*10}, `"sarah", step = 0.02, period = 5`: {descent, 3*100 + 2*10},
	} {
		run := simulate(t, build(t, must(parseText(fmt.Sprintf("iterations = %d\nproblem = { name = 'formula', f = 'x1^4/4', start = 2 }\nlane = [{ method = %s }]", n, lane)))(t)))
		if x, _ := run.Iterate(0, 0); math.Abs(x[0]-want[0]) > 1e-12 || run.Final(0, core.Calls)[0] != want[1] {
			t.Errorf("%s ends at %v after %v calls, want %v", lane, x, run.Final(0, core.Calls), want)
		}
	}
}

func TestSVRGConvergesWhereSGDStalls(t *testing.T) {
	run := simulate(t, build(t, must(parseText(`iterations = 10000
problem = { name = "least-squares", data = "../docs/examples/flats.csv", drop = ["id", "sold"], standardize = true, l2 = 0.1 }
noise.name = "sampling"
lane = [{ method = "sgd", step = 0.01 }, { method = "svrg", step = 0.01 }]`))(t)))
	if sgd, svrg := run.Final(0, core.GradNorm)[0], run.Final(1, core.GradNorm)[0]; !(svrg < 1e-9*sgd) {
		t.Errorf("SGD ends at %g, and SVRG at %g", sgd, svrg)
	}
}

const ownMethods = `iterations = 200
problem.name = "nonconvex"
noise.name = "bg0"

[method.My-Lion]
summary = "the sign of an \"interpolated\" momentum"
parameters = { beta2 = 0.99, beta = 0.9 }
state = { m = 0, z = "x" }
move = """
x = x - step*sign(beta*m + (1 - beta)*v)  # a \\ comment
m = beta2*m + (1 - beta2)*v
"""

[method.sgd]
move = "x = x - 2*step*v"

[method.plain]

[[lane]]
method = "my-lion"
beta = 0.8

[[lane]]
method = "sgd"
step = 0.01

[[lane]]
method = "plain"
step = 0.02

[[event]]
at = 100
set = { "lane.1.beta" = 0.5 }
`

func TestAScenariosOwnMethods(t *testing.T) {
	s := must(parseText(ownMethods))(t)
	run := simulate(t, build(t, s))
	if hiding, plain := run.Final(1, core.Drift)[0], run.Final(2, core.Drift)[0]; math.Abs(hiding/plain-1) > 1e-9 {
		t.Errorf("the file's sgd ends at a drift of %v, want %v", hiding, plain)
	}
	saved := must(parseText(string(s.TOML(""))))(t)
	if !slices.Equal(lastPoint(t, saved), lastPoint(t, s)) || string(saved.TOML("")) != string(s.TOML("")) {
		t.Errorf("saving changes the scenario:\n%s", s.TOML(""))
	}
	if first := saved.Methods()[0]; first.Name != "my-lion" || first.Parameters[0].Name != "beta2" {
		t.Errorf("the first method is %+v", first)
	}
	byDefault, byLane := with(t, s, "method.my-lion.parameters.beta2=0.5"), with(t, s, "lane.1.beta2=0.5")
	if !slices.Equal(lastPoint(t, byDefault), lastPoint(t, byLane)) || slices.Equal(lastPoint(t, byLane), lastPoint(t, s)) {
		t.Error("a parameter does not follow its default and its lane alike")
	}
}

func TestFaultsInARuleNameTheirPlace(t *testing.T) {
	for _, c := range [][3]string{
		{"m = beta2*m", "m = betta2*m", "11: method.my-lion.move: line 2, column 5 of the rule: "},
		{"2*step*v", "step*g", "15: method.sgd.move: line 1, column 14 of the rule: "},
		{`z = "x"`, `z = "x +"`, "8: method.my-lion.state.z: "},
		{"beta2 = 0.99", "beta2 = 0.99, batch = 2", "7: method.my-lion.parameters.batch: every lane has a key of this name"},
		{"beta2 = 0.99", `beta2 = "high"`, "7: method.My-Lion.parameters.beta2: must be a number"},
		{"summary", "summry", `6: method.My-Lion.summry: unknown key; did you mean "summary"?`},
		{"[method.plain]", `[method."μ²"]`, "a method's name is up to 40 letters"},
		{"beta = 0.8", `schedule = "fixed-beta"`, "my-lion and the schedule fixed-beta both have a key beta"},
		{`"lane.1.beta" = 0.5`, `"method.sgd.move" = "x = x"`, "cannot change in mid-run"},
	} {
		if _, err := parseText(strings.Replace(ownMethods, c[0], c[1], 1)); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s gives %v, want %s", c[1], err, c[2])
		}
	}
}

func TestEveryMethodsRuleCanBeCopiedAndGetsALikeStep(t *testing.T) {
	for _, m := range catalogue.Methods().Entries() {
		s := must(parseText(fmt.Sprintf("problem = { name = 'convex', dim = 200 }\nnoise.name = 'gaussian'\nlane = [{ method = %q }]", m.Name)))(t)
		if _, name, err := s.WithMethod(must(MethodSource(m.Name))(t)); err != nil || name != m.Name {
			t.Errorf("the rule of %s reads as %s, %v", m.Name, name, err)
		}
		b := build(t, s)
		copied, name, err := s.WithMethod(b.DraftMethod(0, 0))
		if err != nil {
			t.Fatal(err)
		}
		if m.Schedule != "constant" || b.Plan.Lanes[0].TargetVariance > 0 { // a copy has neither by default
			continue
		}
		step := func(b *Built) float64 { first, _ := stages(t, b)[0].Lanes[0].Rates.At(0); return first }
		if ratio := step(build(t, with(t, copied, "lane.1.method="+name))) / step(b); ratio < 0.19 || ratio > 5.1 {
			t.Errorf("%s gets %g times the step of %s", name, ratio, m.Name)
		}
	}
}
