package scene

import "driftscope/core"

// Ghost is the course that a lane would have taken without the latest change: the selected lane's
// or, if the change left that alone, the changed lane's. The history is empty if there is none.
func (s *Scene) Ghost() (lane int, history []*core.Point) {
	order := s.Order()
	for i := len(order) - 1; i >= 0; i-- {
		if ghost := s.Frame.Lanes[order[i]].Ghost; len(ghost) > 0 {
			return order[i], ghost
		}
	}
	return 0, nil
}
