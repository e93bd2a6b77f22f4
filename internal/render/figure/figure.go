// Package figure draws plots that are fit for a paper, as SVG, PNG or PDF.
package figure

import "driftscope/internal/render/plot"

// Figure is a grid of panels above one shared legend.
type Figure struct {
	Title  string
	Note   string // small print under the legend: trials, settings, what a band means
	Panels []plot.Plot
	Design Design
}
