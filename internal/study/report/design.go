package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/plot/vg"

	"driftscope/internal/render/figure"
	"driftscope/internal/render/plot"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

// Designed gives a figure what a scenario's [figure] table asks for.
func Designed(f figure.Figure, table presets.Figure) figure.Figure {
	f.Design = figure.Design{
		Width: vg.Length(table.Width), Height: vg.Length(table.Height), FontSize: vg.Length(table.FontSize), DPI: table.DPI,
		Columns: table.Columns, Legend: figure.Place(table.Legend), Dashes: table.Dashes,
	}
	f.Panels = slices.Clone(f.Panels)
	for i := range f.Panels {
		f.Panels[i].Smoothing = table.Smoothing
		x, y := table.Axes(i)
		designAxis(&f.Panels[i].X, x)
		designAxis(&f.Panels[i].Y, y)
	}
	if f.Smooths() {
		f.Note += fmt.Sprintf(" Curves are averaged over %.3g%% of the x axis.", 100*table.Smoothing)
	}
	replace(&f.Title, table.Title)
	replace(&f.Note, table.Caption)
	return f
}

func replace(usual *string, given catalogue.Value) {
	if text, ok := given.Text(); ok {
		*usual = text
	}
}

func designAxis(a *plot.Axis, given presets.FigureAxis) {
	replace(&a.Label, given.Label)
	if low, ok := given.Min.Number(); ok {
		a.Min = &low
	}
	if high, ok := given.Max.Number(); ok {
		a.Max = &high
	}
}
