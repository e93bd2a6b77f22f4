package chart

import (
	"cmp"
	"math"
	"slices"

	"driftscope/internal/render/plot"
	"driftscope/internal/render/text"
)

// A Terrain shades a field in bands of height, two pixels to a cell. It keeps them from one frame to the next.
type Terrain struct {
	Bands int
	// Ground is the background of a band, and Upper the same colour as an ink. Without Upper a cell has
	// one band, and without Ground their borders are dotted.
	Ground, Upper func(band int) text.Ink

	Low, High float64 // of the field, as last drawn

	field  *plot.Field
	x, y   scale
	pixels []int // row by row from the bottom; −1 where the field is not a number
}

// MapSize is the number of pixels, which are about square, that a field has in a chart of this size.
func MapSize(width, height int) (columns, rows int) {
	return max(width-minGutter-1, 1), 2 * max(height-chromeRows, 1)
}

// cut puts the borders between bands at quantiles of the field, closer together near the bottom: any
// function then shows its shape, and its valleys most finely.
func (t *Terrain) cut(field *plot.Field, x, y scale) {
	const crowding = 1.8
	if t.field == field && t.x == x && t.y == y {
		return
	}
	t.field, t.x, t.y, t.pixels, t.Low, t.High = field, x, y, t.pixels[:0], math.NaN(), math.NaN()
	var heights, borders []float64
	for row := range y.cells {
		for column := range x.cells {
			heights = append(heights, field.At([2]float64{x.value(column), y.value(row)}))
		}
	}
	if sorted := slices.DeleteFunc(slices.Sorted(slices.Values(heights)), math.IsNaN); len(sorted) > 0 {
		t.Low, t.High = sorted[0], sorted[len(sorted)-1]
		for band := 1; band < t.Bands; band++ {
			borders = append(borders, sorted[int(float64(len(sorted))*math.Pow(float64(band)/float64(t.Bands), crowding))])
		}
	}
	for _, height := range heights {
		band, _ := slices.BinarySearch(borders, height)
		if math.IsNaN(height) {
			band = -1
		}
		t.pixels = append(t.pixels, band)
	}
}

func (t *Terrain) at(column, row int) int {
	return t.pixels[max(row, 0)*t.x.cells+min(column, t.x.cells-1)]
}

func (t *Terrain) paint(g *grid, border text.Ink) {
	for row := range g.rows {
		for column := range t.x.cells {
			lower, upper := t.at(column, 2*row), t.at(column, 2*row+1)
			if t.Ground == nil {
				right, below := t.at(column+1, 2*row+1), t.at(column, 2*row-1)
				if upper/2 != right/2 || upper/2 != below/2 { // every other border, or they would touch
					g.plot(column, row, '·', border)
				}
				continue
			}
			g.cells[(g.rows-1-row)*g.width+g.left+column].ground = g.index(t.Ground(lower))
			if t.Upper != nil && upper != lower && upper >= 0 {
				g.plot(column, row, '▀', t.Upper(upper))
			}
		}
	}
}

func (c Chart) isMap() bool { return c.Field != nil && c.Terrain != nil }

// drawMap draws the field, and over it each series as a path.
func (c Chart) drawMap(g *grid, x, y scale) {
	c.Terrain.cut(c.Field, x, y.divided(2))
	c.Terrain.paint(g, c.Inks.Axis)
	x, y = x.divided(dotsAcross), y.divided(dotsDown)
	pens, ranks := make([]Pen, len(c.Series)), make([]rank, len(c.Series))
	for i := range c.Series {
		pens[i], ranks[i] = c.pen(&c.Series[i]), equal
		switch {
		case pens[i].Stroke == Heavy:
			ranks[i] = ahead
		case c.Series[i].Role == plot.Guide:
			ranks[i] = behind
		}
	}
	dots := newDotGrid(g.columns, g.rows, ranks)
	var heads []head
	for i, s := range c.Series {
		follow(s.Points, x, y, func(column, row int) { dots.set(i, column, y.cells-1-row) })
		if len(s.Points) == 0 || pens[i].Head == 0 {
			continue
		}
		if column, row, ok := cellOf(s.Points[len(s.Points)-1], x, y); ok {
			heads = append(heads, headAt(Pen{Ink: c.Inks.Title + pens[i].Ink, Head: pens[i].Head}, column, float64(row), x, y))
		}
	}
	dots.draw(g, func(curve int, glyph rune) (rune, text.Ink) {
		if !c.Inks.Fine {
			glyph = cmp.Or(pens[curve].Glyph, '·')
		}
		return glyph, pens[curve].Ink
	})
	for _, mark := range c.Landmarks { // named on the left, since heads stand on the right
		if column, row, ok := cellOf(mark.Point, x, y); ok {
			label := c.Say(mark.Label) + " +"
			g.write(g.left+column/x.dots+1-text.Width(label), g.rows-1-row/y.dots, label, c.Inks.Title)
		}
	}
	drawHeads(g, heads)
}

// follow calls draw for each dot of a path. Most of a long path's points add none.
func follow(points []plot.Point, x, y scale, draw func(column, row int)) {
	var from [2]float64
	for i, p := range points {
		to := [2]float64{x.position(p.X), y.position(p.Y)}
		switch {
		case i == 0:
			from = to
		case i < len(points)-1 && math.Abs(to[0]-from[0]) < 1 && math.Abs(to[1]-from[1]) < 1:
			continue
		}
		join(from, to, [2]int{x.cells, y.cells}, draw)
		from = to
	}
}

// join calls draw for each dot of a straight piece that lies on a grid of this size.
func join(from, to [2]float64, size [2]int, draw func(column, row int)) {
	first, last := 0.0, 1.0 // the shares of the piece between which it is in sight
	for axis, start := range from {
		enters, leaves := (-0.5-start)/(to[axis]-start), (float64(size[axis])-0.5-start)/(to[axis]-start)
		first, last = max(first, min(enters, leaves)), min(last, max(enters, leaves))
	}
	dx, dy := to[0]-from[0], to[1]-from[1]
	steps := min(math.Ceil((last-first)*max(math.Abs(dx), math.Abs(dy))), float64(size[0]+size[1]))
	for step := 0.0; first <= last && step <= steps; step++ {
		share := first + (last-first)*step/max(steps, 1)
		draw(int(math.Round(from[0]+share*dx)), int(math.Round(from[1]+share*dy)))
	}
}
