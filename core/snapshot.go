package core

import "slices"

// Snapshot is a run's state at rest, history included. Restoring it and advancing gives the same
// bits as the run gave the first time.
type Snapshot struct {
	progress
	journals  []journal
	groups    []savedGroup
	companion bool
}

type savedGroup struct {
	ledger
	readout
	k         int
	tallies   []Scalars
	opaque    [len(Scalars{})][]byte
	vectors   []float64
	companion []float64
}

// K is the iteration at which the snapshot was taken, or one past the last if the run was done.
func (s *Snapshot) K() int { return s.next }

// HasCompanion reports whether the run was following the [Companion].
func (s *Snapshot) HasCompanion() bool { return s.companion }

// saved lists the blocks that carry a group from one update to the next.
func (g *group) saved() []*Block {
	return append([]*Block{g.X, g.V, g.gradient, g.sums[0], g.sums[1], g.sums[2]}, g.Vectors...)
}

// Save writes the run's state to s, reusing the memory that s has.
func (r *Run) Save(s *Snapshot) {
	groups := slices.Concat(r.lanes...)
	s.progress, s.journals = r.progress, append(s.journals[:0], r.journals...)
	s.companion = r.companion
	if len(s.groups) != len(groups) {
		s.groups = make([]savedGroup, len(groups))
	}
	for i, g := range groups {
		blocks := g.saved()
		vectors := slices.Grow(s.groups[i].vectors[:0], len(blocks)*len(g.X.Data))
		for _, b := range blocks {
			vectors = append(vectors, b.Data...)
		}
		saved := &s.groups[i]
		saved.ledger, saved.k, saved.opaque, saved.vectors = g.ledger, g.K, g.Opaque, vectors
		saved.tallies = append(saved.tallies[:0], g.Tallies...)
		saved.companion = g.saveCompanion(saved.companion[:0])
		saved.copy(&g.readout)
	}
}

// Restore returns the run to a snapshot taken of it, or of a run with the same options whose plan
// differs only in its changes from there on. One that did not follow the [Companion] makes
// the run give it up.
func (r *Run) Restore(s *Snapshot) {
	r.progress, r.torn = s.progress, false
	r.companion = r.companion && s.companion
	for i, j := range s.journals {
		j.points = slices.Clip(j.points) // later points must not overwrite another branch's
		r.journals[i] = j
	}
	for _, p := range r.packs {
		p.gradientAt, p.calmUntil = -1, 0
	}
	for i, g := range slices.Concat(r.lanes...) {
		saved := &s.groups[i]
		g.ledger, g.K, g.Opaque = saved.ledger, saved.k, saved.opaque
		g.copy(&saved.readout)
		g.restoreCompanion(saved.companion, r.companion)
		if g.source != nil {
			g.source.forget()
		}
		if s.begun {
			g.equip()
		}
		copy(g.Tallies, saved.tallies)
		rest := saved.vectors
		for _, b := range g.saved() {
			rest = rest[copy(b.Data, rest):]
		}
	}
}
