package core

// A source is the sampler of some trials under the noise of a stage. The lanes of a crew share it,
// and it tells the sampler when they ask for the same batch in a row.
type source struct {
	Sampler
	failure func() error
	stage   *Stage

	// These describe the last batch, unless k is negative.
	k       int
	purpose uint64
	streams Streams
	size    Scalars
	ordered bool
	taken   Scalars // if it was ordered
}

func newSource(stage *Stage, problem *Problem, width int) *source {
	sampler := stage.Noise.Sampler(problem, width)
	return &source{Sampler: sampler, failure: FailureOf(sampler), stage: stage, k: -1}
}

// forget is for a sampler that may have been interrupted in its draws.
func (s *source) forget() { s.k = -1 }

// seed completes a batch whose sizes are set, and which the sampler must get next.
func (s *source) seed(b *Batch, roots *Streams, k int, purpose uint64) {
	ordered := b.Epochs != nil
	sameStreams := s.k == k && s.purpose == purpose
	b.Again = sameStreams && s.size.Same(&b.Size) && s.ordered == ordered && (!ordered || s.taken.Same(&b.Epochs.Taken))
	if !sameStreams {
		s.k, s.purpose = k, purpose
		s.streams.At(roots, uint64(k), purpose)
	}
	if !b.Again {
		s.size, s.ordered = b.Size, ordered
	}
	if ordered {
		s.taken = b.Epochs.Taken
	}
	b.Streams = s.streams
}
