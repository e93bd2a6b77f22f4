package core

import (
	"iter"
	"math/bits"

	"driftscope/core/vec"
)

// Block holds one vector for each of up to eight replicas. Its fields are Dim, Width and Data:
// coordinate j of replica r is Data[j*Width+r].
//
// Its methods act on all replicas at once. A result goes to the receiver b, which may also be an
// operand. All blocks of one call have the same shape.
//
//	func (b *Block) Zero()                                     // b = 0
//	func (b *Block) Copy(x *Block)                             // b = x
//	func (b *Block) Add(x, y *Block)                           // b = x + y
//	func (b *Block) Sub(x, y *Block)                           // b = x − y
//	func (b *Block) Mul(x, y *Block)                           // b = x ⊙ y
//	func (b *Block) Scale(a *Scalars, x *Block)                // b = a·x
//	func (b *Block) AddScaled(x *Block, a *Scalars, y *Block)  // b = x + a·y, rounded once
//	func (b *Block) SubScaled(x *Block, a *Scalars, y *Block)  // b = x − a·y, rounded once
//	func (b *Block) Blend(a *Scalars, x *Block, c *Scalars, y *Block) // b = a·x + c·y; y is not b
//	func (b *Block) Sin(x *Block)                              // b = sin x
//	func (b *Block) Tanh(x *Block)                             // b = tanh x
//	func (b *Block) AddSines(a *Scalars, f, x, phase *Block)   // b += a·sin(f ⊙ x + phase)
//
// These give a number for each replica:
//
//	func (b *Block) Sums(dst *Scalars)                         // dst = Σ b_j
//	func (b *Block) SquaredNorms(dst *Scalars)                 // dst = ‖b‖²
//	func (b *Block) SquaredDistances(dst *Scalars, x *Block)   // dst = ‖b − x‖²
//
// These reach single replicas:
//
//	func (b *Block) Column(dst []float64, r int)               // dst = replica r
//	func (b *Block) SetColumn(r int, x []float64)              // replica r = x
//	func (b *Block) Broadcast(x []float64)                     // every replica = x
//	func (b *Block) CopyColumns(at int, x *Block, from, n int) // n replicas of x, of any width
//
// These draw at random; replica r draws from s[r] and advances it:
//
//	func (b *Block) Normals(s *Streams)                        // N(0, 1)
//	func (b *Block) Students(s *Streams, df float64)           // Student's t, for df ≥ 0.5
//	func (b *Block) Uniforms(s *Streams, scale float64)        // uniform on [0, scale)
//	func (b *Block) PowersOfTwo(s *Streams)                    // 2^J, with P(J = j) = 2^(−j−1)
type Block = vec.Block

// Scalars holds one number for each replica of a block. It is an [8]float64.
type Scalars = vec.Scalars

// Streams holds one random stream for each replica of a block. s[r].Uint64() draws 64 bits, and
// s[r].Float64() draws uniformly from [0, 1).
type Streams = vec.Streams

// Matrix is an immutable matrix that multiplies blocks, of which dst and x must be distinct:
//
//	func (m *Matrix) Apply(dst, x *Block)           // dst = M x
//	func (m *Matrix) ApplyTransposed(dst, x *Block) // dst = Mᵀ x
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
