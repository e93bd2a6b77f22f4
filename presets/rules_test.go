package presets

import (
	"fmt"
	"strings"
	"testing"

	"driftscope/core"
)

func final(t *testing.T, s *Scenario, m core.Metric) float64 {
	t.Helper()
	return simulate(t, build(t, s)).Final(0, m)[0]
}

func TestARuleThatFindsItsOwnStepGetsOne(t *testing.T) {
	const problem = `iterations = 300
problem = { name = "formula", f = "sum(i*(x[i] - 2)^2)", dim = 6, f_star = 0 }
lane = [{ method = "mine" }]
[method.mine]
`
	for name, rule := range map[string]string{
		"DoWG": `state = { r = 1e-4, w = 0 }
move = "r = max(r, norm(x - x0)); w += r^2*dot(v, v); x -= step*r^2/sqrt(w)*v"`,
		"Prodigy": `state = { m = 0, u = 0, s = 0, r = 0, reach = 1e-6 }
move = """
m = 0.9*m + 0.1*reach*v; u = 0.999*u + 0.001*reach^2*v^2
r = 0.9995*r + 0.0005*step*reach^2*dot(v, x0 - x); s = 0.9995*s + 0.0005*step*reach^2*v
x -= step*reach*m/(sqrt(u) + 1e-8*reach); reach = max(reach, r/norm(s, 1))"""`,
	} {
		if gap := final(t, must(parseText(problem+rule))(t), core.Gap); !(gap < 1e-6) {
			t.Errorf("%s ends at %g", name, gap)
		}
	}
	for _, method := range []string{"adagrad", "adamw", "rmsprop", "lion"} {
		s := must(parseText(strings.Replace(problem, `"mine"`, `"`+method+`"`, 1)))(t)
		if step := final(t, s, core.Step); step >= 1 {
			t.Errorf("%s, which needs a step, gets %g", method, step)
		}
	}
}

func TestAFirstStepOrMixOfZeroDividesNothingByZero(t *testing.T) {
	for _, method := range []string{"schedule-free-sgd", "nigt"} {
		s := must(parseText(fmt.Sprintf(`iterations = 100
problem = { name = "formula", f = "sum(x^2)", dim = 2, start = 1 }
lane = [{ method = %q, schedule = "custom", step = "0.1*min(1, k/10)", mix = "min(1, k/10)" }]`, method)))(t)
		if f := final(t, s, core.Gap); !(f < 0.02) {
			t.Errorf("%s ends at %g", method, f)
		}
	}
}

func TestOtherLibrariesNamesAreTranslated(t *testing.T) {
	for lane, want := range map[string]string{
		`method = "sgdm", momentum = 0.9, step = 0.01 }]`:   "write mix = 0.1. PyTorch's lr = 0.01 is then step = 0.1",
		`method = "sgd", momentum = 0.99 }]`:                `mix = 0.01 with method = "sgdm". The step is then 100 times`,
		`method = "adam", lr = 0.1 }]`:                      "called step",
		"method = 'mine' }]\nmethod.mine.move = 'x -= η*v'": "write step for the lane's step",
	} {
		if _, err := parseText("problem.name = 'convex'\nlane = [{ " + lane); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", lane, err, want)
		}
	}
}
