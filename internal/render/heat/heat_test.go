package heat

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// sample has values that rise to the right, lost cells at the top right and an outline at the bottom left.
func sample(panels, columns, rows int) Chart {
	h := &plot.Heat{Bar: plot.ColorBar{Label: "gap", High: float64(columns)}, Outline: "covered", X: []plot.Tick{{Label: "x0"}}, Y: []plot.Tick{{Label: "y0"}}}
	for y := range rows {
		h.Cells = append(h.Cells, nil)
		for x := range columns {
			h.Cells[y] = append(h.Cells[y], plot.HeatCell{Value: float64(x), Outlined: x < 2 && y < 2})
		}
	}
	h.Cells[rows-1][columns-1], h.Cells[rows-1][columns-2].Lost = plot.HeatCell{Value: math.NaN(), Lost: 1}, 0.5
	c := Chart{XLabel: "x", YLabel: "y"}
	for range panels {
		c.Panels = append(c.Panels, Panel{Title: "lane", Heat: h, Present: &image.Point{2, 0}})
	}
	return c
}

func TestMarksNeedNoColour(t *testing.T) {
	c := sample(1, 5, 3)
	c.Cursor = &image.Point{3, 1}
	const want = ` y lane
   ··░░▒▒▓/××
   ┌·─┐▒▒[]██
y0 └·─┘▒●▓▓██
   x0`
	if got := ansi.Strip(strings.Join(c.Render(13, 0).Lines, "\n")); !strings.HasPrefix(got, want) || !strings.Contains(got, "× all lost") {
		t.Errorf("got\n%s", got)
	}
}

func TestTheCursorIsInSightAtAnySize(t *testing.T) {
	for _, size := range []image.Point{{46, 12}, {78, 20}, {158, 40}, {318, 96}, {20, 8}} {
		for _, panels := range []int{1, 2, 5, 8} {
			c := sample(panels, 33, 33)
			c.Cursor, c.Focus, c.Look.Color = &image.Point{30, 3}, panels-1, true
			p := c.Render(size.X, size.Y)
			found := false
			for y, line := range p.Lines {
				for x, glyph := range []rune(ansi.Strip(line)) {
					panel, cell, onMap := p.At(image.Pt(x, y))
					found = found || onMap && panel == c.Focus && cell == *c.Cursor && strings.ContainsRune("[+", glyph)
				}
				if size.X > 40 && text.Width(line) > size.X {
					t.Errorf("%d panels in %v: line %d has %d cells", panels, size, y, text.Width(line))
				}
			}
			if !found || size.X > 40 && len(p.Lines) > size.Y {
				t.Errorf("%d panels in %v:\n%s", panels, size, strings.Join(p.Lines, "\n"))
			}
		}
	}
}
