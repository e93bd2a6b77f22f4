package figure

import (
	"slices"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const remarkHeight vg.Length = 10 // of one line

// remarks lists the series' remarks above the x axis, each after its marker.
type remarks struct {
	series []series
	style  text.Style
}

func (p panel) remarks(l lettering) remarks {
	return remarks{slices.DeleteFunc(slices.Clone(p.series), func(s series) bool { return s.Remark == "" }), l.style(7.5, text.XLeft, text.YCenter)}
}

// clear lowers a y scale until the remarks fit under the data, in a cell of this height.
func (r remarks) clear(y scale, height vg.Length) scale {
	const axes = 45 // about what the x axis and the title take
	if len(r.series) > 0 {
		share := min(0.5, float64(remarkHeight*vg.Length(len(r.series))/max(height-axes, 1)))
		y.Low -= (y.High - y.Low) * share / (1 - share)
	}
	return y
}

// Plot implements gonum.Plotter.
func (r remarks) Plot(c draw.Canvas, _ *gonum.Plot) {
	for i, s := range r.series {
		at := vg.Point{X: c.Min.X + 8, Y: c.Min.Y + 2 + remarkHeight*(vg.Length(len(r.series)-i)-0.5)}
		c.DrawGlyph(s.marker(), at)
		c.FillText(r.style, at.Add(vg.Point{X: 6, Y: 1}), fit(s.Remark, r.style, c.Size().X-16))
	}
}
