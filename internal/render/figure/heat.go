package figure

import (
	"image/color"
	"math"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

var (
	lostGround  = color.Gray{Y: 0xf4}
	lostInk     = color.NRGBA{R: 0xc0, G: 0x30, B: 0x20, A: 0xff}
	outlineRim  = draw.LineStyle{Color: color.White, Width: 2}
	outlineLine = draw.LineStyle{Color: color.Black, Width: 0.9}
)

// A heatMap draws a panel's heat map.
type heatMap struct{ *plot.Heat }

// addTo puts the map on a plot whose axes are already styled.
func (h heatMap) addTo(p *gonum.Plot) {
	fit := func(a *gonum.Axis, cells int, ticks []plot.Tick) {
		marks := make([]gonum.Tick, len(ticks))
		for i, t := range ticks {
			marks[i] = gonum.Tick{Value: t.At, Label: printable(t.Label)}
		}
		a.Min, a.Max, a.Tick.Marker = -0.5, float64(cells)-0.5, gonum.ConstantTicks(marks)
	}
	fit(&p.X, len(h.Cells[0]), h.X)
	fit(&p.Y, len(h.Cells), h.Y)
	p.Add(h)
}

// Plot implements gonum.Plotter.
func (h heatMap) Plot(c draw.Canvas, p *gonum.Plot) {
	toX, toY := p.Transforms(&c)
	box := func(x, y int) vg.Rectangle {
		return vg.Rectangle{
			Min: vg.Point{X: toX(float64(x) - 0.5), Y: toY(float64(y) - 0.5)},
			Max: vg.Point{X: toX(float64(x) + 0.5), Y: toY(float64(y) + 0.5)},
		}
	}
	outlined := func(x, y int) bool {
		return y >= 0 && y < len(h.Cells) && x >= 0 && x < len(h.Cells[y]) && h.Cells[y][x].Outlined
	}
	var edges [][]vg.Point
	for y, row := range h.Cells {
		for x, cell := range row {
			r := box(x, y)
			drawCell(c, h.Bar, r, cell)
			corners := []vg.Point{r.Min, {X: r.Max.X, Y: r.Min.Y}, r.Max, {X: r.Min.X, Y: r.Max.Y}, r.Min}
			for side, beside := range [][2]int{{x, y - 1}, {x + 1, y}, {x, y + 1}, {x - 1, y}} {
				if cell.Outlined && !outlined(beside[0], beside[1]) {
					edges = append(edges, corners[side:side+2])
				}
			}
		}
	}
	c.StrokeLines(outlineRim, edges...)
	c.StrokeLines(outlineLine, edges...)
}

// fill paints a little past the top and the right, where the next rectangle will cover it: viewers
// leave a seam between two that only touch.
func fill(c draw.Canvas, clr color.Color, r vg.Rectangle) {
	r.Max = r.Max.Add(vg.Point{X: 0.3, Y: 0.3})
	c.SetColor(clr)
	c.Fill(r.Path())
}

// drawCell crosses out a cell that lost every trial, and strikes through one that lost some. One that
// went uphill has a caret.
func drawCell(c draw.Canvas, b plot.ColorBar, r vg.Rectangle, cell plot.HeatCell) {
	var ground color.Color = lostGround
	if !math.IsNaN(cell.Value) && cell.Lost < 1 {
		ground = heatColor(b.Share(cell.Value))
	}
	fill(c, ground, r)
	if cell.Uphill {
		half, middle := min(r.Size().X, r.Size().Y)/4, r.Min.Add(r.Size().Scale(0.5))
		caret := []vg.Point{middle.Add(vg.Point{X: -half, Y: -half}), middle.Add(vg.Point{Y: half}), middle.Add(vg.Point{X: half, Y: -half})}
		c.StrokeLines(draw.LineStyle{Color: color.White, Width: 1.3}, caret)
		c.StrokeLines(draw.LineStyle{Color: lostInk, Width: 0.5}, caret)
	}
	stroke := draw.LineStyle{Color: lostInk, Width: 0.4}
	if cell.Lost == 1 {
		c.StrokeLine2(stroke, r.Min.X, r.Max.Y, r.Max.X, r.Min.Y)
	} else if cell.Lost > 0 {
		c.StrokeLine2(draw.LineStyle{Color: color.White, Width: 1.3}, r.Min.X, r.Min.Y, r.Max.X, r.Max.Y)
	}
	if cell.Lost > 0 {
		c.StrokeLine2(stroke, r.Min.X, r.Min.Y, r.Max.X, r.Max.Y)
	}
}

// heatEntries explains the marks that the panels' maps have.
func heatEntries(panels []panel) (out []entry) {
	var all, some, uphill bool
	outline := ""
	for _, p := range panels {
		if p.Heat == nil {
			continue
		}
		for _, row := range p.Heat.Cells {
			for _, cell := range row {
				all, some = all || cell.Lost == 1, some || 0 < cell.Lost && cell.Lost < 1
				uphill = uphill || cell.Uphill
				if cell.Outlined {
					outline = p.Heat.Outline
				}
			}
		}
	}
	square := func(p vg.Point) vg.Rectangle {
		return vg.Rectangle{Min: p.Sub(vg.Point{X: 4, Y: 4}), Max: p.Add(vg.Point{X: 4, Y: 4})}
	}
	sample := func(cell plot.HeatCell) func(draw.Canvas, vg.Point) {
		cell.Value = 0.8
		return func(c draw.Canvas, p vg.Point) {
			drawCell(c, plot.ColorBar{High: 1}, square(p), cell)
		}
	}
	if all {
		out = append(out, entry{"every trial lost", sample(plot.HeatCell{Lost: 1})})
	}
	if some {
		out = append(out, entry{"some lost", sample(plot.HeatCell{Lost: 0.5})})
	}
	if uphill {
		out = append(out, entry{"ends above f(x₀)", sample(plot.HeatCell{Uphill: true})})
	}
	if outline != "" {
		out = append(out, entry{outline, func(c draw.Canvas, p vg.Point) {
			c.SetLineStyle(outlineLine)
			c.Stroke(square(p).Path())
		}})
	}
	return out
}
