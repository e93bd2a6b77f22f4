package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"driftscope/internal/render/plot"
)

// grid is a field as gonum reads it. Its heights are the roots of ranks, so that the lines of a bowl
// are evenly spaced whatever its steepness. What is not a number is highest.
type grid struct {
	*plot.Field
	ranks []float64
}

func (g grid) Dims() (c, r int)   { return len(g.Field.X), len(g.Field.Y) }
func (g grid) X(c int) float64    { return g.Field.X[c] }
func (g grid) Y(r int) float64    { return g.Field.Y[r] }
func (g grid) Z(c, r int) float64 { return g.ranks[r*len(g.Field.X)+c] }

func contours(f *plot.Field) *plotter.Contour {
	sorted := slices.DeleteFunc(slices.Sorted(slices.Values(f.Z)), math.IsNaN)
	g := grid{f, make([]float64, len(f.Z))}
	for i, z := range f.Z {
		rank, _ := slices.BinarySearch(sorted, z)
		if g.ranks[i] = math.Sqrt(float64(rank) / float64(len(f.Z))); math.IsNaN(z) {
			g.ranks[i] = 1
		}
	}
	var levels []float64
	for level := 0.16; level < 1; level += 0.09 {
		levels = append(levels, level)
	}
	lines := plotter.NewContour(g, levels, nil)
	lines.LineStyles = []draw.LineStyle{{Color: color.Gray{Y: 0xb8}, Width: 0.5}}
	return lines
}
