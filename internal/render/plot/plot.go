// Package plot describes a plot: its series, its axes and its marks. Package chart draws one in a
// terminal, and package figure on a page.
//
// A plot holds plain numbers and accepts any of them: a value that an axis cannot show leaves a gap.
// Any text may hold mathematics between dollar signs.
package plot

// A Plot is one pair of axes, and what is drawn between them.
type Plot struct {
	Title  string // without one, a terminal's chart is headed by the label of Y
	X, Y   Axis
	Series []Series  // from back to front
	Events []float64 // the x of each change of settings

	Landmarks []Landmark // a terminal draws them on a Field alone

	// Smoothing is the share of the x axis over which measured lines are averaged, or 0. See [Smooth].
	Smoothing float64

	Heat  *Heat  // if given, a figure draws it in place of the series
	Field *Field // if given, lies behind them, on linear axes that give both their ends
}

// An Axis is fitted to the data, but for the ends that it gives. A terminal takes both ends or neither.
type Axis struct {
	Label    string
	Log      bool
	Min, Max *float64
	Count    bool // the values count things, so a terminal's ticks are whole, and read 2.5k
}

// Between returns the axis with both of its ends given.
func (a Axis) Between(low, high float64) Axis {
	a.Min, a.Max = &low, &high
	return a
}

// A Series is a set of points that are drawn one way.
type Series struct {
	Label  string // in a figure's legend, once however many panels have it; may be empty
	Role   Role
	Style  int // picks the colour and the marker; give a lane the same one in every plot
	Points []Point
	Fit    Fit

	Extremes bool      // each point's Low and High are the extremes of the values that it stands for
	Losses   []float64 // the x at which each lost trial diverged
	Remark   string    // a figure prints it inside the panel, after the series' marker
}

// A Point is a value Y at X. A Y that is NaN breaks the line.
type Point struct {
	X, Y      float64
	Low, High float64 // for a [Band], and for a series with Extremes
}

// A Landmark is a point with a name.
type Landmark struct {
	Point
	Label string
}

// A Role is what a series stands for, from which each renderer knows how to draw it.
type Role int

// The roles.
const (
	Measured Role = iota // a lane's line
	Path                 // a lane's way across a plane, marked at its end
	Scatter              // a few separate points
	Cloud                // many points, through which a fitted line must show
	Band                 // shading from Low to High
	Bound                // a dashed line in the colour of its Style
	Level                // a bound that holds at the end of the run alone: the Y of its one point
	Guide                // a grey dashed line, such as a slope or a fit
	Ground               // a grey line that the lanes move on, or within
	Ghost                // a lane as it would be without a change, drawn dim
)

// IsLane reports whether the series is a lane's own data, and not what those are compared with.
func (r Role) IsLane() bool { return r == Measured || r == Path || r == Scatter || r == Cloud }

// Fit says how far the y axis stretches to hold a series.
type Fit int

// The ways to fit a series.
const (
	FitAll     Fit = iota
	FitNone        // the axis ignores it
	FitRunaway     // it blows up, and may not flatten the others
)

// FitOf is the fit of a lane that does or does not blow up.
func FitOf(runsAway bool) Fit {
	if runsAway {
		return FitRunaway
	}
	return FitAll
}

// Points pairs each x with its y.
func Points(x, y []float64) []Point {
	points := make([]Point, min(len(x), len(y)))
	for i := range points {
		points[i] = Point{X: x[i], Y: y[i]}
	}
	return points
}

// Around is the point of a band y ± spread, down to zero at most. On a log axis, where zero has no
// place, the lower edge mirrors the upper: y²/(y + spread).
func Around(x, y, spread float64, log bool) Point {
	p := Point{X: x, Y: y, Low: max(y-spread, min(y, 0)), High: y + spread}
	if log {
		p.Low = y * (y / p.High)
	}
	return p
}
