package core

import (
	"iter"
	"math/bits"

	"driftscope/internal/vec"
)

// Block holds one vector for each of up to eight replicas: coordinate j of replica r is
// Data[j*Width+r]. Its methods (Add, Sub, Mul, Scale, AddScaled, SquaredNorms, Column and others)
// act on all replicas at once, and leave their result in the receiver.
type Block = vec.Block

// Scalars holds one number for each replica of a block.
type Scalars = vec.Scalars

// Streams holds one random stream for each replica of a block.
type Streams = vec.Streams

// Matrix is an immutable matrix that multiplies blocks.
type Matrix = vec.Matrix

// NewBlock returns a block of zeros for width replicas.
func NewBlock(dim, width int) *Block { return vec.NewBlock(dim, width) }

// Splat gives every replica the same number.
func Splat(v float64) Scalars { return Scalars{v, v, v, v, v, v, v, v} }

// Mask is a set of a block's replicas: bit r stands for replica r.
type Mask uint8

// Has reports whether replica r is in the set.
func (m Mask) Has(r int) bool { return m>>r&1 != 0 }

// All yields the replicas of the set in ascending order.
func (m Mask) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := m; rest != 0; rest &= rest - 1 {
			if !yield(bits.TrailingZeros8(uint8(rest))) {
				return
			}
		}
	}
}
