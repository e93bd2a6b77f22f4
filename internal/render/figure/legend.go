package figure

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

const (
	sampleWidth  vg.Length = 22
	sampleGap    vg.Length = 5
	entryGap     vg.Length = 14
	legendHeight vg.Length = 14 // of one row
)

// A legend is rows of entries.
type legend struct {
	style text.Style
	rows  [][]entry
}

type entry struct {
	label  string
	sample func(c draw.Canvas, centre vg.Point)
}

// newLegend fills rows of this width or, for a corner, makes one column.
func newLegend(panels []panel, l lettering, width vg.Length, place Place) legend {
	out := legend{style: l.style(8.5, text.XLeft, text.YCenter)}
	if place == Nowhere {
		return out
	}
	for _, e := range entries(panels) {
		e.label = fit(e.label, out.style, width-sampleWidth-sampleGap)
		if last := len(out.rows) - 1; last >= 0 && !place.inCorner() && out.width(append(out.rows[last], e)) <= width {
			out.rows[last] = append(out.rows[last], e)
		} else {
			out.rows = append(out.rows, []entry{e})
		}
	}
	return out
}

func entries(panels []panel) []entry {
	var listed []series
	var losses, events bool
	for _, p := range panels {
		events = events || len(p.Events) > 0
		for _, s := range p.series {
			losses = losses || len(s.Losses) > 0
			same := func(t series) bool {
				return t.Label == s.Label && (t.Role == s.Role || t.Role.IsLane() && s.Role.IsLane()) && t.Style == s.Style
			}
			switch i := slices.IndexFunc(listed, same); {
			case s.Label == "":
			case i < 0:
				listed = append(listed, s)
			case s.Role == plot.Measured: // a lane that has a line in any panel is listed by it
				listed[i] = s
			}
		}
	}
	rank := map[plot.Role]int{plot.Bound: 1, plot.Level: 1, plot.Guide: 2} // lanes come first
	slices.SortStableFunc(listed, func(s, t series) int { return rank[s.Role] - rank[t.Role] })
	var out []entry
	for _, s := range listed {
		out = append(out, entry{s.Label, s.drawSample})
	}
	if losses {
		out = append(out, entry{"trial diverged", func(c draw.Canvas, p vg.Point) { drawLoss(c, ink, p) }})
	}
	if events {
		out = append(out, entry{"settings changed", func(c draw.Canvas, p vg.Point) {
			c.StrokeLine2(eventRule, p.X, p.Y-5, p.X, p.Y+5)
		}})
	}
	return append(out, heatEntries(panels)...)
}

func (s series) drawSample(c draw.Canvas, p vg.Point) {
	if s.Role == plot.Scatter || s.Role == plot.Cloud {
		c.DrawGlyph(draw.GlyphStyle{Color: s.color(), Radius: 2, Shape: draw.CircleGlyph{}}, p)
		return
	}
	c.StrokeLine2(s.line(), p.X-sampleWidth/2, p.Y, p.X+sampleWidth/2, p.Y)
	if s.Role.IsLane() {
		c.DrawGlyph(s.marker(), p)
	}
}

func (g legend) width(row []entry) vg.Length {
	width := -entryGap
	for _, e := range row {
		width += sampleWidth + sampleGap + g.style.Width(e.label) + entryGap
	}
	return width
}

func (g legend) height() vg.Length { return legendHeight * vg.Length(len(g.rows)) }

// draw centres each row, from top downward.
func (g legend) draw(c draw.Canvas, top vg.Length) {
	for i, row := range g.rows {
		g.drawRow(c, row, vg.Point{X: c.Center().X - g.width(row)/2, Y: top - legendHeight*(vg.Length(i)+0.5)})
	}
}

func (g legend) drawRow(c draw.Canvas, row []entry, at vg.Point) {
	for _, e := range row {
		e.sample(c, at.Add(vg.Point{X: sampleWidth / 2}))
		c.FillText(g.style, at.Add(vg.Point{X: sampleWidth + sampleGap, Y: 1}), e.label)
		at.X += g.width([]entry{e}) + entryGap
	}
}

// drawIn puts the legend in a corner of a panel's data area, on a ground that lets the curves through.
func (g legend) drawIn(c draw.Canvas, corner Place) {
	const inset, padding, leading = 3, 3, 11
	size := vg.Point{Y: leading*vg.Length(len(g.rows)) + padding}
	for _, row := range g.rows {
		size.X = max(size.X, g.width(row)+2*padding)
	}
	box := vg.Rectangle{Min: c.Min.Add(vg.Point{X: inset, Y: inset})}
	if corner == UpperRight || corner == LowerRight {
		box.Min.X = c.Max.X - inset - size.X
	}
	if corner == UpperLeft || corner == UpperRight {
		box.Min.Y = c.Max.Y - inset - size.Y
	}
	box.Max = box.Min.Add(size)
	c.SetColor(color.NRGBA{R: 0xff, G: 0xff, B: 0xff, A: 0xd8})
	c.Fill(box.Path())
	c.SetLineStyle(draw.LineStyle{Color: color.Gray{Y: 0xc8}, Width: 0.5})
	c.Stroke(box.Path())
	for i, row := range g.rows {
		g.drawRow(c, row, vg.Point{X: box.Min.X + padding, Y: box.Max.Y - padding/2.0 - leading*(vg.Length(i)+0.5)})
	}
}
