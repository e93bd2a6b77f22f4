package scene

import (
	"slices"

	"driftscope/core"
	"driftscope/internal/study/judge"
	"driftscope/tui/worker"
)

// Standings are the frame's, by the statistic that the user chose.
func (s *Scene) Standings() *worker.Standings {
	if s.Median {
		return s.Frame.Standings[judge.Median]
	}
	return s.Frame.Standings[judge.Mean]
}

// HasResult reports whether the end of a race is being looked at.
func (s *Scene) HasResult() bool {
	return len(s.Frame.Lanes) > 1 && s.Standings().Final && !s.InPast()
}

// Rows lists the lanes as the table has them: by number while they run, and then by rank.
func (s *Scene) Rows() []int {
	rows := make([]int, len(s.Frame.Lanes))
	for i := range rows {
		rows[i] = i
		if s.HasResult() {
			rows[i] = s.Standings().Race().Places[i].Lane
		}
	}
	return rows
}

// Changed is the lane whose ghost is shown: the selected one or, if the latest change left that
// alone, the changed one. It is false if no lane in sight has a ghost.
func (s *Scene) Changed() (lane int, ok bool) {
	for _, lane := range slices.Backward(s.Order()) {
		if s.Standings().Effects[lane] != nil {
			return lane, true
		}
	}
	return 0, false
}

// Ghost is the course that the [Scene.Changed] lane would have taken without the change. The history
// is empty if there is none.
func (s *Scene) Ghost() (lane int, history []*core.Point) {
	lane, ok := s.Changed()
	if !ok {
		return 0, nil
	}
	return lane, s.Frame.Lanes[lane].Ghost
}
