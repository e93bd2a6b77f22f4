package noise

import (
	"math"

	"driftscope/core/vec"
)

// Order says which rows the batches of [Sampling] take.
type Order int

// The orders. In all but the first, batches take successive rows of an epoch, and run on into the next.
const (
	Independent Order = iota // each batch is drawn at random
	Reshuffle                // each epoch has an order of its own
	Once                     // each trial has one order for all its epochs
	Cyclic                   // every epoch has the rows' own order
)

// purposeShuffle is apart from the purposes for which the engine draws.
const purposeShuffle = 0xff

// takeInOrder fills a batch with the rows that follow the first so many of a trial.
func (s *rowSampler) takeInOrder(batch []int32, trial *vec.Stream, taken uint64) {
	for epoch, place := taken/s.rows, taken%s.rows; len(batch) > 0; epoch, place = epoch+1, 0 {
		part := batch[:min(uint64(len(batch)), s.rows-place)]
		batch = batch[len(part):]
		if s.order == Cyclic {
			for i := range part {
				part[i] = int32(place) + int32(i)
			}
			continue
		}
		key := trial.At(0, purposeShuffle)
		if s.order == Reshuffle {
			key = trial.At(epoch, purposeShuffle)
		}
		shuffle := newPermutation(s.rows, &key)
		for i := range part {
			part[i] = int32(shuffle.at(place + uint64(i)))
		}
	}
}

// A permutation of 0 … n − 1 is computed and not stored, since every trial has its own. It is a
// Feistel network on a square of at least n cells, applied again until it lands below n (Black and
// Rogaway 2002).
type permutation struct {
	n, side uint64
	keys    [feistelRounds]uint64
}

// With fewer rounds, or on a smaller square, some orders of a few rows would be favoured.
const feistelRounds, leastSide = 8, 8

func newPermutation(n uint64, random *vec.Stream) permutation {
	p := permutation{n: n, side: max(leastSide, uint64(math.Ceil(math.Sqrt(float64(n)))))}
	for i := range p.keys {
		p.keys[i] = random.Uint64()
	}
	return p
}

func (p *permutation) at(place uint64) uint64 {
	left, right := place/p.side, place%p.side
	for {
		for _, key := range p.keys {
			sum := left + below(p.side, scramble(right+key))
			left, right = right, min(sum, sum-p.side) // modulo side, as the difference wraps around
		}
		if row := left*p.side + right; row < p.n {
			return row
		}
	}
}

// scramble is the finalizer of SplitMix64, less its last shift: only the high bits are used.
func scramble(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	return (z ^ z>>27) * 0x94d049bb133111eb
}
