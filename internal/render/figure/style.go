package figure

import (
	"image/color"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

var (
	ink       = color.Gray{Y: 0x1a}
	guideInk  = color.Gray{Y: 0x70}
	gridInk   = color.Gray{Y: 0xe6}
	eventRule = draw.LineStyle{Color: guideInk, Width: 0.6, Dashes: []vg.Length{1, 2}}
)

// looks pairs colours that colour-blind readers can tell apart (Okabe and Ito's,
// with Tol's wine for their yellow) with markers that do the same in greyscale.
var looks = [...]struct {
	color  color.NRGBA
	marker draw.GlyphDrawer
}{
	{color.NRGBA{R: 0x00, G: 0x72, B: 0xb2, A: 0xff}, draw.CircleGlyph{}},
	{color.NRGBA{R: 0xe6, G: 0x9f, B: 0x00, A: 0xff}, draw.BoxGlyph{}},
	{color.NRGBA{R: 0x00, G: 0x9e, B: 0x73, A: 0xff}, draw.PyramidGlyph{}},
	{color.NRGBA{R: 0xcc, G: 0x79, B: 0xa7, A: 0xff}, diamond{}},
	{color.NRGBA{R: 0xd5, G: 0x5e, B: 0x00, A: 0xff}, draw.RingGlyph{}},
	{color.NRGBA{R: 0x56, G: 0xb4, B: 0xe9, A: 0xff}, draw.SquareGlyph{}},
	{color.NRGBA{R: 0x22, G: 0x22, B: 0x22, A: 0xff}, draw.TriangleGlyph{}},
	{color.NRGBA{R: 0x88, G: 0x22, B: 0x55, A: 0xff}, draw.PlusGlyph{}},
}

var guideDashes = [...][]vg.Length{{6, 2, 1, 2}, {1.5, 2}, {9, 3}, {6, 2, 1, 2, 1, 2}}

var laneDashes = [len(looks)][]vg.Length{nil, {6, 2}, {1.2, 1.4}, {6, 1.6, 1.2, 1.6}, {2.6, 1.6}, {11, 2}, {6, 1.4, 1.2, 1.4, 1.2, 1.4}, {1.2, 3}}

func cycle(i, n int) int { return (i%n + n) % n }

func (s series) color() color.NRGBA { return looks[cycle(s.Style, len(looks))].color }

func (s series) line() draw.LineStyle {
	line := draw.LineStyle{Color: s.color(), Width: 0.9}
	switch s.Role {
	case plot.Bound, plot.Level:
		line.Dashes = []vg.Length{4, 2.5}
	case plot.Guide:
		line.Color, line.Dashes = guideInk, guideDashes[cycle(s.Style, len(guideDashes))]
	case plot.Ground, plot.Ghost:
		line.Color = guideInk
	default:
		line.Width = 1.1
		if s.dashed {
			line.Dashes = laneDashes[cycle(s.Style, len(laneDashes))]
		}
	}
	return line
}

func (s series) marker() draw.GlyphStyle {
	return draw.GlyphStyle{Color: s.color(), Radius: 2.5, Shape: looks[cycle(s.Style, len(looks))].marker}
}

func (s series) shade() color.Color {
	c := s.color()
	c.A = 0x2c
	return c
}

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, sty draw.GlyphStyle, p vg.Point) {
	r := 1.25 * sty.Radius
	c.FillPolygon(sty.Color, []vg.Point{{X: p.X - r, Y: p.Y}, {X: p.X, Y: p.Y + r}, {X: p.X + r, Y: p.Y}, {X: p.X, Y: p.Y - r}})
}

// drawLoss draws a bold cross on a white rim, so that it shows over any line.
func drawLoss(c draw.Canvas, clr color.Color, p vg.Point) {
	const r = 3.5
	for _, sty := range []draw.LineStyle{{Color: color.White, Width: 3.2}, {Color: clr, Width: 1.6}} {
		c.StrokeLine2(sty, p.X-r, p.Y-r, p.X+r, p.Y+r)
		c.StrokeLine2(sty, p.X-r, p.Y+r, p.X+r, p.Y-r)
	}
}
