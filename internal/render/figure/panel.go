package figure

import (
	"math"

	gonum "gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"driftscope/internal/render/plot"
)

// A panel is a plot as a figure draws it.
type panel struct {
	plot.Plot
	series []series
}

// A series is one of a panel's.
type series struct {
	plot.Series
	dashed bool // lanes differ in their dashes
}

func newPanel(described plot.Plot, dashed bool) panel {
	p := panel{Plot: described}
	x, y := p.scales()
	for _, s := range p.Series {
		if p.Smoothing > 0 && isCurve(s) {
			s.Points = p.smoothed(s.Points, x, y)
		}
		if s.Role == plot.Level && len(s.Points) > 0 { // over the last tenth of the axis
			end := s.Points[0]
			s.Points = []plot.Point{{X: x.Value(x.Position(end.X) - (x.High-x.Low)/10), Y: end.Y}, end}
		}
		p.series = append(p.series, series{s, dashed})
	}
	return p
}

// isCurve is false of a few separate measurements, such as those of a sweep.
func isCurve(s plot.Series) bool {
	return (s.Role == plot.Measured || s.Role == plot.Band) && len(s.Points) > markEvery
}

func (p panel) smoothed(points []plot.Point, x, y scale) []plot.Point {
	var at, ys, lows, highs, walls []float64
	for _, point := range points {
		at, ys = append(at, x.Position(point.X)), append(ys, point.Y)
		lows, highs = append(lows, point.Low), append(highs, point.High)
	}
	for _, event := range p.Events {
		walls = append(walls, x.Position(event))
	}
	smooth := func(values []float64) []float64 {
		return plot.Smooth(at, values, y.Scale, p.Smoothing*(x.High-x.Low)/2, walls)
	}
	ys, lows, highs = smooth(ys), smooth(lows), smooth(highs)
	smoothed := make([]plot.Point, len(points))
	for i, point := range points {
		smoothed[i] = plot.Point{X: point.X, Y: ys[i], Low: lows[i], High: highs[i]}
	}
	return smoothed
}

// axes builds the axes of a panel that is drawn in a cell of the given size.
func (p panel) axes(l lettering, cell vg.Point) *gonum.Plot {
	x, y := p.scales()
	remarks := p.remarks(l)
	y = remarks.clear(y, cell.Y).limited(p.Y)
	out := gonum.New()
	out.TextHandler, out.BackgroundColor = l, nil
	out.Title.TextStyle = l.style(9.5, text.XCenter, text.YTop)
	out.Title.Text = fit(p.Title, out.Title.TextStyle, cell.X-2*margin)
	out.Title.Padding = 4
	setAxis(&out.X, l, p.X.Label, x, cell.X)
	setAxis(&out.Y, l, p.Y.Label, y, cell.Y)
	const forLabels = 45 // about what the other axis takes of a cell
	out.X.Tick.Marker = gonum.ConstantTicks(x.ticksThatFit(cell.X-forLabels, func(label string) vg.Length { return out.X.Tick.Label.Width(label) + 4 }))
	out.Y.Tick.Marker = gonum.ConstantTicks(y.ticksThatFit(cell.Y-forLabels, func(string) vg.Length { return 10 }))
	if p.Heat != nil {
		heatMap{p.Heat}.addTo(out)
		return out
	}

	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridInk, gridInk
	grid.Vertical.Width, grid.Horizontal.Width = 0.5, 0.5
	var ground gonum.Plotter = grid
	if p.Field != nil {
		ground = contours{p.Field}
	}
	out.Add(ground, curves{p, x, y, l.style(8, text.XRight, text.YBottom)}, remarks)
	return out
}

func setAxis(a *gonum.Axis, l lettering, label string, s scale, length vg.Length) {
	a.Min, a.Max, a.Padding = s.Low, s.High, 0
	a.Label.TextStyle = l.style(9, a.Label.TextStyle.XAlign, a.Label.TextStyle.YAlign)
	a.Label.Text = fit(label, a.Label.TextStyle, length-margin)
	a.Label.Padding = 3
	a.Tick.Label = l.style(8, a.Tick.Label.XAlign, a.Tick.Label.YAlign)
	a.Tick.Length = 4
}

// scales fits both axes to the data. A log axis with nothing to show, such as
// the error of a noise-free estimate, becomes linear so that its zeros appear.
func (p panel) scales() (x, y scale) {
	if x = p.xScale(p.X.Log); x.Empty() {
		x = p.xScale(false)
	}
	x = x.padded(0.02).limited(p.X)
	if y = p.yScale(x, p.Y.Log); y.Empty() {
		y = p.yScale(x, false)
	}
	return x, y.padded(0.04).limited(p.Y)
}

func (p panel) xScale(log bool) scale {
	x := plot.NewScale(log)
	for _, s := range p.Series {
		for _, point := range s.Points {
			x.Include(point.X)
		}
		for _, at := range s.Losses {
			x.Include(at)
		}
	}
	return scale{x}
}

// yScale lets a series that blows up run off the panel, rather than flatten the rest.
func (p panel) yScale(x scale, log bool) scale {
	all, sound := plot.NewScale(log), plot.NewScale(log)
	for _, s := range p.Series {
		for _, point := range s.Points {
			at := x.Position(point.X)
			if s.Fit == plot.FitNone || !(x.Low <= at && at <= x.High) {
				continue
			}
			values := []float64{point.Y}
			if s.Role == plot.Band {
				values = []float64{point.Low, point.High}
			}
			for _, v := range values {
				all.Include(v)
				if s.Fit == plot.FitAll {
					sound.Include(v)
				}
			}
		}
	}
	const headroom = 3 // decades
	switch {
	case sound.Empty():
	case log:
		all.High = min(all.High, sound.High+headroom)
	default:
		all.Low = max(all.Low, sound.Low-max(sound.High-sound.Low, math.Abs(sound.Low)))
		all.High = min(all.High, sound.High+max(sound.High-all.Low, math.Abs(sound.High)))
	}
	return scale{all}
}
