package formula

import (
	"slices"

	"driftscope/core/vec"
)

// Tiled code computes a vector again in each round that needs it, which along a chain of reductions
// would take quadratic time. So it keeps a few dear vectors whole.
const (
	maxKept = 8
	// dear is the number of operations from which keeping a vector pays.
	dear = 6
)

// keeping is what a scheduler knows of the vectors that outlast their loop.
type keeping struct {
	held  [maxKept]*node
	costs map[*node]int // of computing a tile again, up to dear
}

// cost notes what it takes to compute n again, once its arguments are placed.
func (s *scheduler) cost(n *node, args []*node) {
	s.costs[n] = 1
	for _, a := range args {
		if !slices.Contains(s.held[:], a) {
			s.costs[n] = min(dear, s.costs[n]+s.costs[a])
		}
	}
}

// keepDear ends a loop over anyLength by storing the dear vectors that the later rounds need, in
// the places of those that they no longer do.
func (s *scheduler) keepDear(later []*round) {
	var pending, needed, worthKeeping []*node
	for _, r := range later {
		for _, n := range slices.Concat(r.reductions, r.calls) {
			pending = append(pending, n.args[0])
		}
		for _, o := range r.outputs {
			pending = append(pending, o.value)
		}
	}
	for seen := map[*node]bool{}; len(pending) > 0; pending = pending[1:] {
		n := pending[0]
		switch {
		case seen[n] || !n.vector || n.kind != kindApply:
		case slices.Contains(s.held[:], n):
			needed = append(needed, n)
		case s.costs[n] == dear && s.places[tableKey{n, anyLength}].storage == inTile && len(worthKeeping) < maxKept:
			worthKeeping = append(worthKeeping, n)
		default:
			pending = append(pending, n.arguments()...)
		}
		seen[n] = true
	}
	for i := range s.held {
		if slices.Contains(needed, s.held[i]) {
			continue
		}
		s.held[i] = nil
		if len(worthKeeping) > 0 {
			s.held[i], worthKeeping = worthKeeping[0], worthKeeping[1:]
			s.emit(instruction{kernel: vec.Copy, out: place{storage: inKept, index: int32(i)}}, s.place(s.held[i]))
			s.kept = max(s.kept, i+1)
		}
	}
}
