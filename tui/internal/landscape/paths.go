package landscape

import (
	"math"

	"driftscope/internal/render/chart"
	"driftscope/internal/render/text"
	sampling "driftscope/internal/study/landscape"
)

// An overlay is what lies on top of the map: the lanes' paths, and labels over those.
type overlay struct {
	region        sampling.Region
	columns, rows int
	pens          []chart.Pen // of each of the paths
	paths         *chart.Dots
	labels        map[[2]int]label // by column and row
}

type label struct {
	glyph rune
	ink   text.Ink
}

func (m *Map) overlay(columns, rows int) *overlay {
	s, th, plane := m.scene, m.scene.Theme, m.scene.Frame.Plane
	o := &overlay{region: m.asked.region, columns: columns, rows: rows, labels: map[[2]int]label{}}
	lanes := s.Order()
	var ranks []chart.Rank
	for _, lane := range lanes {
		rank := chart.Equal
		if lane == s.Selected {
			rank = chart.Ahead
		}
		ranks, o.pens = append(ranks, rank), append(o.pens, chart.Pen{Ink: th.Lane(lane), Stroke: th.Stroke(lane, false)})
	}
	haunted, ghost := s.Ghost()
	o.pens = append(o.pens, chart.Pen{Ink: th.Ghost(haunted), Stroke: th.GhostStroke()})
	o.paths = chart.NewDots(columns, rows, append(ranks, chart.Equal))
	o.trace(len(lanes), path(s, ghost))
	o.name(plane.Project(m.problem().Start), "○ x0", th.Title)
	if minimizer := m.problem().Minimizer; minimizer != nil {
		o.name(plane.Project(minimizer), "+ x*", th.Title)
	}
	for i := len(lanes) - 1; i >= 0; i-- { // the selected lane has first choice of a cell
		if points := path(s, s.Frame.Lanes[lanes[i]].History); len(points) > 0 {
			o.trace(i, points)
			o.mark(points[len(points)-1], label{th.Head(lanes[i]), th.Title + th.Lane(lanes[i])})
		}
	}
	return o
}

// dot gives a point's place in dots from the top left.
func (o *overlay) dot(point [2]float64) (x, y float64) {
	x = (point[0] - o.region.Low[0]) / (o.region.High[0] - o.region.Low[0]) * float64(chart.DotsAcross*o.columns)
	y = (o.region.High[1] - point[1]) / (o.region.High[1] - o.region.Low[1]) * float64(chart.DotsDown*o.rows)
	return x, y
}

func (o *overlay) holds(x, y float64) bool {
	return x >= 0 && y >= 0 && x < float64(chart.DotsAcross*o.columns) && y < float64(chart.DotsDown*o.rows)
}

func (o *overlay) cell(point [2]float64) (column, row int, ok bool) {
	x, y := o.dot(point)
	return int(x) / chart.DotsAcross, int(y) / chart.DotsDown, o.holds(x, y)
}

// trace joins the points. A piece that starts out of sight is left out.
func (o *overlay) trace(path int, points [][2]float64) {
	for i := 1; i < len(points); i++ {
		x, y := o.dot(points[i-1])
		toX, toY := o.dot(points[i])
		steps := max(math.Abs(toX-x), math.Abs(toY-y), 1)
		dx, dy := (toX-x)/steps, (toY-y)/steps
		for ; steps > 0 && o.holds(x, y); x, y, steps = x+dx, y+dy, steps-1 {
			o.paths.Set(path, int(x), int(y))
		}
	}
}

// name writes a sign at a point, and its name after it.
func (o *overlay) name(point [2]float64, words string, ink text.Ink) {
	if column, row, ok := o.cell(point); ok {
		for i, glyph := range []rune(words) {
			o.labels[[2]int{column + i, row}] = label{glyph, ink}
		}
	}
}

// mark puts a label at a point or, if that cell has one, in the nearest that is free.
func (o *overlay) mark(point [2]float64, l label) {
	column, row, ok := o.cell(point)
	for _, by := range [][2]int{{0, 0}, {-1, 0}, {1, 0}, {0, -1}, {0, 1}, {-1, -1}, {-1, 1}, {1, -1}, {1, 1}, {-2, 0}, {2, -1}, {2, 1}} {
		at := [2]int{column + by[0], row + by[1]}
		if _, taken := o.labels[at]; ok && !taken && min(at[0], at[1]) >= 0 && at[0] < o.columns && at[1] < o.rows {
			o.labels[at] = l
			return
		}
	}
}

// nearLabel reports whether a cell is next to a label, which a contour there would blur.
func (o *overlay) nearLabel(column, row int) bool {
	return o.labels[[2]int{column - 1, row}].glyph != 0 || o.labels[[2]int{column + 1, row}].glyph != 0
}
