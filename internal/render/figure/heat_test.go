package figure

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"testing"

	"driftscope/internal/render/plot"
)

func TestAHeatMapExplainsItsMarks(t *testing.T) {
	heat := &plot.Heat{
		X: []plot.Tick{{Label: "<a>"}}, Bar: plot.ColorBar{Label: "gap", Low: 1e-3, High: 10, Log: true, Open: true}, Outline: "covered",
		Cells: [][]plot.HeatCell{{{Value: 0, Outlined: true}, {Value: math.Inf(1), Lost: 0.5}}, {{Value: math.NaN(), Lost: 1}, {Value: -1}}},
	}
	svg := written(t, Figure{Panels: []plot.Plot{{Heat: heat}}}, SVG)
	if bytes.Contains(svg, []byte("NaN")) {
		t.Error("the SVG has a coordinate that is not a number")
	}
	for _, want := range []string{"<a>", "gap", "10⁻²", "covered", "some lost", "every trial lost"} {
		if !slices.Contains(svgTexts(t, svg), want) {
			t.Errorf("the figure lacks %q", want)
		}
	}
	if got := heat.Bar.Share(0.1); math.Abs(got-0.5) > 1e-12 {
		t.Errorf("0.1 lies at %g of the bar", got)
	}
}

func TestHeatDarkensSteadilyInGrey(t *testing.T) {
	grey := func(i int) uint8 { return color.GrayModel.Convert(heatColor(float64(i) / 16)).(color.Gray).Y }
	for i := range 16 {
		if grey(i+1) >= grey(i) {
			t.Errorf("step %d has grey %d, and the next %d", i, grey(i), grey(i+1))
		}
	}
}
