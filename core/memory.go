package core

// What each replica is reckoned to take.
const (
	usualVectors    = 2  // of a method's own; the most that one written in Go here keeps
	scratchVectors  = 12 // the engine's, the noise's and the evaluator's
	bytesPerReplica = 1 << 10
)

// Memory estimates the bytes of a run's state, and of each snapshot of it, when no method keeps more
// than two vectors. The problem is not included.
func Memory(dim, replicas int) (run, snapshot int64) { return memory(dim, replicas, usualVectors, 0) }

func memory(dim, replicas, methodVectors int, opaqueBytes int64) (run, snapshot int64) {
	vector := 8 * int64(dim)
	snapshot = int64(replicas) * (int64(savedVectors+methodVectors)*vector + opaqueBytes + bytesPerReplica)
	// The old and the new opaque state exist side by side in an update.
	return snapshot + int64(replicas)*(scratchVectors*vector+opaqueBytes), snapshot
}

// LaneMemory is [Memory] of one lane, under the largest of the methods that it takes up.
func (p *Plan) LaneMemory(lane int) (run, snapshot int64) {
	first := p.Lanes[lane].Method
	vectors, opaqueBytes := max(usualVectors, first.Vectors), first.OpaqueBytes
	for _, change := range p.Changes {
		later := change.Lanes[lane].Method
		vectors, opaqueBytes = max(vectors, later.Vectors), max(opaqueBytes, later.OpaqueBytes)
	}
	return memory(p.Problem.Dim(), max(1, p.Trials), vectors, opaqueBytes)
}

// Memory is the sum of the lanes'.
func (p *Plan) Memory() (run, snapshot int64) {
	for lane := range p.Lanes {
		state, saved := p.LaneMemory(lane)
		run, snapshot = run+state, snapshot+saved
	}
	return run, snapshot
}
