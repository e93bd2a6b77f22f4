package figure

import (
	"slices"

	"gonum.org/v1/plot/vg"

	"driftscope/internal/render/plot"
)

// A Design fits a figure to the page that it is for. Zero fields leave the usual look.
type Design struct {
	Width, Height vg.Length
	FontSize      vg.Length // of the axes' labels; all text, lines and markers keep their proportion to it
	DPI           int       // of a PNG
	Columns       int       // of panels
	Legend        Place
	Dashes        bool // lanes differ in their dashes too
}

const usualFontSize vg.Length = 9

const usualDPI = 200

// A Place is where the legend goes. A corner is one of the first panel.
type Place string

// The places of a legend. The zero Place is Below.
const (
	Below      Place = "below"
	Above      Place = "above"
	UpperLeft  Place = "upper-left"
	UpperRight Place = "upper-right"
	LowerLeft  Place = "lower-left"
	LowerRight Place = "lower-right"
	Nowhere    Place = "none"
)

func (p Place) inCorner() bool {
	return slices.Contains([]Place{UpperLeft, UpperRight, LowerLeft, LowerRight}, p)
}

// zoom is how much larger than usual everything is drawn.
func (d Design) zoom() float64 {
	if d.FontSize == 0 {
		return 1
	}
	return float64(d.FontSize / usualFontSize)
}

// Smooths reports whether any curve is drawn smoothed.
func (f Figure) Smooths() bool {
	return slices.ContainsFunc(f.Panels, func(p plot.Plot) bool { return p.Smoothing > 0 && slices.ContainsFunc(p.Series, isCurve) })
}
