package figure

import (
	"image/color"
	"math"
	"slices"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

// contours draws a field's level lines, by marching triangles. gonum's come in the order of a map, so
// that no two files would be the same.
type contours struct{ *plot.Field }

// heights are the roots of the values' ranks, so that the lines of a bowl are evenly spaced whatever
// its steepness. What is not a number is highest.
func (f contours) heights() []float64 {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(f.F)), math.IsNaN)
	heights := make([]float64, len(f.F))
	for i, z := range f.F {
		rank, _ := slices.BinarySearch(sorted, z)
		if math.IsNaN(z) {
			rank = len(f.F)
		}
		heights[i] = math.Sqrt(float64(rank) / float64(len(f.F)))
	}
	return heights
}

// Plot implements gonum.Plotter.
func (f contours) Plot(c draw.Canvas, p *gonum.Plot) {
	const lowest, spacing = 0.16, 0.09
	toX, toY := p.Transforms(&c)
	heights, columns := f.heights(), f.Columns
	at := func(i int) vg.Point { return vg.Point{X: toX(f.Node(i)[0]), Y: toY(f.Node(i)[1])} }
	var path vg.Path
	cross := func(level float64, corners ...int) {
		var ends []vg.Point // a level crosses two sides of a triangle, or none
		for side, from := range corners {
			if to := corners[(side+1)%len(corners)]; (heights[from] < level) != (heights[to] < level) {
				share := (level - heights[from]) / (heights[to] - heights[from])
				ends = append(ends, at(from).Add(at(to).Sub(at(from)).Scale(vg.Length(share))))
			}
		}
		for _, line := range c.ClipLinesXY(ends) {
			path.Move(line[0])
			path.Line(line[len(line)-1])
		}
	}
	for i := range len(heights) - columns {
		for level := lowest; level < 1 && i%columns < columns-1; level += spacing {
			cross(level, i, i+1, i+columns)
			cross(level, i+1, i+columns, i+columns+1)
		}
	}
	c.SetLineStyle(draw.LineStyle{Color: color.Gray{Y: 0xb8}, Width: 0.5})
	c.Stroke(path)
}
