package tui

import "testing"

const ownMetrics = `format = 1
iterations = 100
rank_by = "tail_distance"
problem.name = "convex"
lane = [{ method = "sgd" }]
metric.signed.value = "k - 50"
metric.distance = { value = "norm(x - x0)^2", label = '$\|x_k - x_0\|^2$' }
`

func TestAnyMetricIsAChart(t *testing.T) {
	t.Parallel()
	play(t, ownMetrics).see("finished", `gradient norm.*‖x_k − x_0‖²  log`).press("c", "y").lose(`‖²  log`)
	term := play(t, ownMetrics+`view.charts = ["signed", "mean_grad_norm"]`)
	term.see("finished", `signed +mean of ‖∇f‖ so far  log`, `-\d0 ┤`)
}
