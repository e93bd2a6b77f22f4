package cli

import (
	"context"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/diagnose"
	"driftscope/internal/study/landscape"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// recording adds to a run's options what the panels of its figure need in its history.
func recording(options core.Options, built *presets.Built) core.Options {
	options.History = true
	options.Follow = append(options.Follow, report.Asked(built)...)
	for _, name := range built.Scenario.Figure().Panels {
		m, isMetric := built.Plan.Metrics.Named(name)
		switch {
		case isMetric:
			options.Follow = append(options.Follow, m)
		case name == report.Guarantee:
			options.Follow = append(options.Follow, built.Plan.Metrics.Summary()...)
		case name == report.Variance:
			options.Follow = append(options.Follow, core.OracleVariance)
		case name == report.Landscape:
			options.Plane = landscape.PlaneOf(built.Plan.Problem)
		}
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
