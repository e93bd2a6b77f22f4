package core

// Retire stops a lane for good, to spare its cost. The other lanes give the same numbers as they
// would have; the retired one's report is of no further use.
func (r *Run) Retire(lane int) {
	for _, g := range r.lanes[lane] {
		g.running = 0
	}
	if r.options.History {
		r.journals[lane].closed = true
	}
}
