package core

// A source gives the batches of some trials under the noise of a stage, to all lanes of a crew. It
// has a sampler for each update of a stint, so that each meets the same batch several times in a row.
type source struct {
	stage    *Stage
	samplers []sampler // a power of two of them
}

type sampler struct {
	Sampler
	failure func() error

	// These describe the last batch, unless k is negative.
	k       int
	purpose uint64
	ordered bool
	streams Streams
	size    Scalars
	taken   Scalars // if it was ordered
}

func newSource(stage *Stage, problem *Problem, width, stint int) *source {
	s := &source{stage, make([]sampler, stint)}
	for i := range s.samplers {
		made := stage.Noise.Sampler(problem, width)
		s.samplers[i] = sampler{Sampler: made, failure: FailureOf(made), k: -1}
	}
	return s
}

// forget is for a source that may have been interrupted in its draws.
func (src *source) forget() {
	for i := range src.samplers {
		src.samplers[i].k = -1
	}
}

// samplerFor completes a batch whose sizes are set, and returns the sampler that must get it next.
func (src *source) samplerFor(b *Batch, roots *Streams, k int, purpose uint64) *sampler {
	s, ordered := &src.samplers[k&(len(src.samplers)-1)], b.Epochs != nil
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
	return s
}
