package cli

import (
	"context"
	"slices"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/diagnose"
	"driftscope/internal/study/landscape"
	"driftscope/internal/study/report"
)

// recording adds to a run's options what these panels need in its history.
func recording(options core.Options, problem *core.Problem, panels []string) core.Options {
	for _, name := range panels {
		m, _ := core.MetricNamed(name)
		options.MeanGaps = options.MeanGaps || m.IsGap() && m != core.Gap || name == report.Guarantee
	}
	options.Companion = slices.Contains(panels, core.Companion.String())
	options.Variance = slices.Contains(panels, report.Variance)
	if slices.Contains(panels, report.Landscape) {
		options.Plane = landscape.PlaneOf(problem)
	}
	return options
}

// drawCharts makes the figure of some curves, with the panels that take a study.
func drawCharts(ctx context.Context, pool *core.Pool, curves report.Curves) (f figure.Figure, err error) {
	f = curves.Figure()
	for i, chart := range curves.Charts {
		if chart.Name == report.Variance {
			f.Panels[i], _ = diagnose.VariancePanel(curves, chart.LogY)
		}
		if chart.Name == report.Landscape && err == nil {
			f.Panels[i], err = landscape.Panel(ctx, pool, curves)
		}
	}
	return f, err
}
