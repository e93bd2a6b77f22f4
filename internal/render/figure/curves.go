package figure

import (
	"math"
	"slices"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

const (
	markEvery      = 16 // a series of up to so many points has a marker on each
	markersPerLine = 6
)

// curves draws the data of a panel.
type curves struct {
	panel
	x, y  scale
	names text.Style // of the landmarks
}

// Plot implements gonum.Plotter. Bands go under all lines, and losses over them.
func (v curves) Plot(c draw.Canvas, _ *gonum.Plot) {
	for _, at := range v.Events {
		if x := c.X(v.x.Fraction(v.x.Position(at))); c.ContainsX(x) {
			c.StrokeLine2(eventRule, x, c.Min.Y, x, c.Max.Y)
		}
	}
	var lines []series
	for _, s := range v.series {
		if s.Role == plot.Band {
			v.drawBand(c, s)
		} else {
			lines = append(lines, s)
		}
	}
	for i, s := range lines {
		v.drawLine(c, s, (float64(i)+0.5)/float64(len(lines)))
	}
	for _, s := range lines {
		v.drawLosses(c, s)
	}
	for _, mark := range v.Landmarks {
		if at, ok := v.point(c, mark.X, mark.Y); ok && c.Contains(at) {
			c.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 3, Shape: draw.PlusGlyph{}}, at)
			c.FillText(v.names, at.Add(vg.Point{X: -2, Y: 2}), mark.Label)
		}
	}
}

func (v curves) point(c draw.Canvas, x, y float64) (p vg.Point, ok bool) {
	x, y = v.x.Position(x), v.y.Position(y)
	return vg.Point{X: c.X(v.x.Fraction(x)), Y: c.Y(v.y.Fraction(y))}, !math.IsNaN(x) && !math.IsNaN(y)
}

func (v curves) drawBand(c draw.Canvas, s series) {
	var lower, upper []vg.Point
	flush := func() {
		if len(upper) > 1 {
			slices.Reverse(lower)
			c.FillPolygon(s.shade(), c.ClipPolygonXY(append(upper, lower...)))
		}
		lower, upper = nil, nil
	}
	for _, point := range s.Points {
		p, okLow := v.point(c, point.X, point.Low)
		q, okHigh := v.point(c, point.X, point.High)
		if okLow && okHigh {
			lower, upper = append(lower, p), append(upper, q)
		} else {
			flush()
		}
	}
	flush()
}

// stretches returns the unbroken runs of points that the axes can show.
func (v curves) stretches(c draw.Canvas, s series) [][]vg.Point {
	var runs [][]vg.Point
	broken := true
	for _, point := range s.Points {
		p, ok := v.point(c, point.X, point.Y)
		if ok && broken {
			runs = append(runs, nil)
		}
		if ok {
			runs[len(runs)-1] = append(runs[len(runs)-1], p)
		}
		broken = !ok
	}
	return runs
}

// drawLine staggers markers by phase, so that curves that coincide all show.
func (v curves) drawLine(c draw.Canvas, s series, phase float64) {
	runs := v.stretches(c, s)
	if s.Role == plot.Scatter || s.Role == plot.Cloud {
		dot := draw.GlyphStyle{Color: s.color(), Radius: 0.8, Shape: draw.CircleGlyph{}}
		for _, p := range slices.Concat(runs...) {
			c.DrawGlyph(dot, p)
		}
		return
	}
	for _, run := range runs {
		if len(run) > 1 {
			strokeInPieces(c, s, run)
		}
	}
	if all := slices.Concat(runs...); s.Role == plot.Path && len(all) > 0 {
		c.DrawGlyph(s.marker(), all[len(all)-1])
	}
	if s.Role != plot.Measured && len(s.Points) > 1 {
		return
	}
	gap := c.Size().X / markersPerLine
	next := c.Min.X + vg.Length(phase)*gap
	for _, run := range runs {
		for _, p := range run {
			if len(s.Points) <= markEvery || len(run) == 1 || p.X >= next {
				c.DrawGlyph(s.marker(), p)
			}
			for next <= p.X {
				next += gap
			}
		}
	}
}

// strokeInPieces draws a dense line segment by segment: vector canvases mitre
// their joins, which would turn each sharp corner into a spike that is not in the data.
func strokeInPieces(c draw.Canvas, s series, run []vg.Point) {
	sty := s.line()
	if len(sty.Dashes) > 0 || len(run) <= markEvery {
		c.StrokeLines(sty, c.ClipLinesXY(run)...)
		return
	}
	var path vg.Path
	for _, line := range c.ClipLinesXY(run) {
		for i, p := range line {
			if i > 0 {
				path.Line(p)
			}
			if i == 0 || i+1 < len(line) && p.Sub(line[i-1]).Dot(line[i+1].Sub(p)) < 0 {
				path.Move(p)
			}
		}
	}
	if len(path) > 0 {
		c.SetLineStyle(sty)
		c.Stroke(path)
	}
}

// drawLosses puts each cross where the line last was, or at the top edge.
func (v curves) drawLosses(c draw.Canvas, s series) {
	line := slices.Concat(v.stretches(c, s)...)
	drawn := map[int]bool{}
	for _, at := range s.Losses {
		p := vg.Point{X: c.Min.X, Y: c.Max.Y}
		if x := v.x.Position(at); !math.IsNaN(x) {
			p.X = c.X(v.x.Fraction(x))
		}
		if drawn[int(p.X)] || !c.ContainsX(p.X) {
			continue
		}
		drawn[int(p.X)] = true
		for _, q := range line {
			if q.X <= p.X {
				p.Y = max(c.Min.Y, min(q.Y, c.Max.Y))
			}
		}
		drawLoss(c, s.color(), p)
	}
}
