package tui

import (
	"strings"
	"testing"

	"driftscope/tui/internal/theme"
)

const ownMetrics = `format = 1
iterations = 100
rank_by = "tail_distance"
problem.name = "convex"
lane = [{ method = "sgd" }]
metric.signed.value = "k - 50"
metric.distance = { value = "norm(x - x0)^2", label = '$\|x_k - x_0\|^2$' }
view.seconds = 0.001
`

func TestAnyMetricIsAChart(t *testing.T) {
	t.Parallel()
	term := play(t, ownMetrics).see("finished", `‖x_k − x_0‖²  log +signed\n`, `-\d0 ┤`).press("y").lose(`‖²  log`)
	term.enter(":min grad").press("enter").see("least ‖∇f‖ so far")
	play(t, ownMetrics+`view.charts = ["signed", "mean_grad_norm"]`).see("finished", `signed +mean of ‖∇f‖ so far  log`)
}

func TestAnOwnMetricSurvivesARewindAndHasAGhost(t *testing.T) {
	t.Parallel()
	term := play(t, ownMetrics).see("finished", ` signed ─`, `sgd .* 50\.0 `).press("home").see(`sgd .* -50\.0 `)
	term.press("pgdown", "[").see(`‖x_k − x_0‖²: .* lower than unchanged`, `sgd .* 50\.0 `).press("home").see(`sgd .* -50\.0 `)
}

func TestTheFirstChartIsTheRankedOne(t *testing.T) {
	t.Parallel()
	const bowl = "format = 1\nproblem = { name = 'formula', f = 'x^2', start = 1, f_star = 0 }\nlane = [{ method = 'sgd' }]\n"
	play(t, bowl).see(`gap f\(x\) − f\*.* gradient norm`, `f = x\^2`)
}

func TestTheLegendsSignsDifferInASCII(t *testing.T) {
	for _, mono := range []bool{false, true} {
		th, meanings := theme.New(theme.Mode{ASCII: true, Mono: mono}), map[rune]string{}
		for _, sign := range legend(th).Keys {
			for _, glyph := range strings.ReplaceAll(th.Finish(sign.Key), " ", "") {
				if other, taken := meanings[glyph]; taken && other != sign.Does {
					t.Errorf("%c is both %q and %q", glyph, other, sign.Does)
				}
				meanings[glyph] = sign.Does
			}
		}
	}
}

func TestStationarityTakesTheGradientNormsPlace(t *testing.T) {
	t.Parallel()
	const ball = `format = 1
iterations = 500
problem = { name = "formula", f = "(x - 3)^2 + y^2", radius = 1 }
lane = [{ method = "sgd", step = 0.1 }]
view.seconds = 0.001
`
	term := start(t, setup{width: 120, height: 36}, ball).see("finished", "stationarity ‖x − prox", " stationarity ").lose("‖∇f‖|gradient norm")
	term.press("1").lose("prox")
}

func TestALanesOwnBoundIsDrawn(t *testing.T) {
	t.Parallel()
	const bounded = `format = 1
iterations = 100
problem.name = "convex"
lane = [{ method = "sgd", bound = "1000/(k + 1)", bound_metric = "mean_grad_norm_sq" }]
view.seconds = 0.001
`
	play(t, bounded).see("finished", `mean of ‖∇f‖² so far +╌ your bound`).press("t").see("your bound applies", `1000/\(k \+ 1\)`)
}
