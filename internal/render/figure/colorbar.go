package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

// viridis is van der Walt and Smith's colour map at nine even steps, from its light end. Its
// lightness falls steadily, so it reads in grey print too.
var viridis = [...][3]float64{
	{253, 231, 37}, {173, 220, 48}, {94, 201, 98}, {40, 174, 128}, {33, 145, 140}, {44, 114, 142}, {59, 82, 139}, {71, 45, 123}, {68, 1, 84},
}

// heatColor is the colour at a share of the bar's length.
func heatColor(share float64) color.NRGBA {
	at := share * float64(len(viridis)-1)
	i := min(int(at), len(viridis)-2)
	channel := func(c int) uint8 {
		return uint8(math.Round(viridis[i][c] + (at-float64(i))*(viridis[i+1][c]-viridis[i][c])))
	}
	return color.NRGBA{R: channel(0), G: channel(1), B: channel(2), A: 0xff}
}

// A barRow is the colour bar of a page. It is empty, with no height, if the page has no heat map.
type barRow struct {
	*plot.ColorBar
	style text.Style
}

func newBarRow(panels []panel, style text.Style) barRow {
	for _, p := range panels {
		if p.Heat != nil {
			return barRow{&p.Heat.Bar, style}
		}
	}
	return barRow{}
}

func (b barRow) height() vg.Length {
	if b.ColorBar == nil {
		return 0
	}
	return 3.4 * b.style.Font.Size
}

// draw centres the label and the bar, from top downward.
func (b barRow) draw(c draw.Canvas, top vg.Length) {
	if b.ColorBar == nil {
		return
	}
	const slices = 64
	style, em, s := b.style, b.style.Font.Size, scale{b.Scale()}
	label := fit(b.Label, style, c.Size().X/3)
	length := min(26*em, c.Size().X-style.Width(label)-6*em)
	left, bottom := c.Center().X-(length-style.Width(label)-em)/2, top-1.3*em
	style.XAlign, style.YAlign = text.XRight, text.YCenter
	c.FillText(style, vg.Point{X: left - em, Y: bottom + 0.6*em}, label)
	for i := range slices {
		from := vg.Point{X: left + length*vg.Length(i)/slices, Y: bottom}
		fill(c, heatColor((float64(i)+0.5)/slices), vg.Rectangle{Min: from, Max: from.Add(vg.Point{X: length / slices, Y: em})})
	}
	if right := left + length; b.Open {
		c.FillPolygon(heatColor(1), []vg.Point{{X: right, Y: bottom}, {X: right + em, Y: bottom + em/2}, {X: right, Y: bottom + em + 0.3}})
	}
	style.XAlign, style.YAlign = text.XCenter, text.YTop
	free := c.Min.X
	for _, t := range s.ticks(mostLabels) {
		if x, half := left+length*vg.Length(s.Fraction(t.Value)), style.Width(t.Label)/2; t.Label != "" && x-half > free {
			c.StrokeLine2(draw.LineStyle{Color: ink, Width: 0.5}, x, bottom, x, bottom-0.3*em)
			c.FillText(style, vg.Point{X: x, Y: bottom - 0.4*em}, t.Label)
			free = x + half + em/2
		}
	}
}
