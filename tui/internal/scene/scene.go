// Package scene is what all of the explorer's views look at: the latest frame,
// and the choices of the user that they share.
package scene

import (
	"cmp"
	"slices"

	"driftscope/core"
	"driftscope/internal/render/tex"
	"driftscope/internal/render/text"
	"driftscope/tui/internal/theme"
	"driftscope/tui/worker"
)

// A Scene belongs to the root model, which changes it in place. Views keep a
// pointer to it, and only read it, never from a command's goroutine.
type Scene struct {
	Theme    *theme.Theme
	Frame    *worker.Frame // never nil, but it has no lanes until a scenario is built
	Selected int           // a lane, from 0
	Hidden   [core.MaxLanes]bool
	Cursor   int  // an iteration, or worker.Now
	Median   bool // of the trials, in place of their mean
	ByCalls  bool // x is oracle calls, in place of iterations
	InEpochs bool // and they are counted in passes over the problem's rows, if it has any

	digest digest
}

// Ready reports whether there is a run to look at.
func (s *Scene) Ready() bool { return len(s.Frame.Lanes) > 0 }

// InPast reports whether the cursor is showing.
func (s *Scene) InPast() bool { return s.Cursor != worker.Now }

// K is the iteration being looked at.
func (s *Scene) K() int {
	if s.InPast() {
		return s.Cursor
	}
	return s.Frame.K
}

// KnowsMinimum reports whether f* is known. If not, the gaps hold f itself.
func (s *Scene) KnowsMinimum() bool { return s.Frame.Built.Plan.Problem.Constants.FStar.Known }

// Say makes the text of a user, or one with mathematics in it, ready to lay out.
func (s *Scene) Say(words string) string { return s.Theme.Spell(text.Safe(words)) }

// Label is the name of a lane, ready to lay out.
func (s *Scene) Label(lane int) string { return s.Say(tex.Plain(s.Lane(lane).Label)) }

// Order lists the visible lanes from back to front, the selected one last.
func (s *Scene) Order() []int {
	var order []int
	for i := range s.Frame.Lanes {
		if i != s.Selected && !s.Hidden[i] {
			order = append(order, i)
		}
	}
	if s.Ready() && !s.Hidden[s.Selected] {
		order = append(order, s.Selected)
	}
	return order
}

// Value is the mean or the median of a metric, as the user chose.
func (s *Scene) Value(p *core.Point, m core.Metric) float64 {
	if s.Median {
		return p.Stat(m).Median
	}
	return p.Stat(m).Mean
}

// EpochSize is the oracle calls in a unit of the x axis, or 0 unless that counts epochs.
func (s *Scene) EpochSize() float64 {
	if !s.ByCalls || !s.InEpochs || !s.Ready() {
		return 0
	}
	return float64(s.Frame.Built.Plan.Problem.Rows())
}

// NextXAxis goes from iterations to oracle calls and, where rows are sampled, on to epochs.
func (s *Scene) NextXAxis() {
	s.InEpochs = s.ByCalls && !s.InEpochs && s.Ready() && s.Frame.Stage.Model.Rows > 0
	s.ByCalls = !s.ByCalls || s.InEpochs
}

// X is where a point lies on the x axis.
func (s *Scene) X(p *core.Point) float64 {
	if s.ByCalls {
		return s.Value(p, core.Calls) / max(1, s.EpochSize())
	}
	return float64(p.K)
}

// XOf is where a lane was on the x axis at iteration k, or when last seen.
func (s *Scene) XOf(lane, k int) float64 {
	if !s.ByCalls {
		return float64(k)
	}
	l := &s.Frame.Lanes[lane]
	if p := pointAt(l, k); p.Alive > 0 {
		return s.X(p)
	}
	for _, p := range slices.Backward(l.History) {
		if p.Alive > 0 {
			return s.X(p)
		}
	}
	return 0
}

// Point is a lane's point under the cursor, or its present one. On the axis of
// oracle calls, the lanes are compared at the cost of the selected one.
func (s *Scene) Point(lane int) *core.Point {
	l := &s.Frame.Lanes[lane]
	switch {
	case !s.InPast():
		return l.Now
	case !s.ByCalls || lane == s.Selected || len(l.History) == 0:
		return pointAt(l, s.Cursor)
	}
	calls := s.XOf(s.Selected, s.Cursor)
	if after := slices.IndexFunc(l.History, func(p *core.Point) bool { return s.X(p) > calls }); after >= 0 {
		return l.History[max(after-1, 0)]
	}
	return l.Now
}

// pointAt is the last point at or before k.
func pointAt(l *worker.Lane, k int) *core.Point {
	if k >= l.Now.K || len(l.History) == 0 {
		return l.Now
	}
	after, _ := slices.BinarySearchFunc(l.History, k+1, func(p *core.Point, k int) int { return cmp.Compare(p.K, k) })
	return l.History[max(after-1, 0)]
}

// Timeline is the points among which the cursor moves: those of the selected
// lane on the axis of oracle calls, and otherwise of the lane that went furthest.
func (s *Scene) Timeline() []*core.Point {
	points := s.Frame.Lanes[s.Selected].History
	for _, l := range s.Frame.Lanes {
		if !s.ByCalls && len(l.History) > len(points) {
			points = l.History
		}
	}
	return points
}
