package core

import "math"

// The largest batches. A replica that needs more has diverged.
const (
	MaxBatch       = 1e12 // for a noise that draws any batch in O(d)
	MaxSummedBatch = 1e6  // for a noise that adds its samples up one by one
)

// Noise turns a problem's gradient into a stochastic oracle g(x, ξ).
type Noise interface {
	// Model describes one sample on this problem, or says why the noise does not suit it.
	Model(p *Problem) (NoiseModel, error)
	// Sampler returns a sampler for blocks of this width, for use by one goroutine.
	Sampler(p *Problem, width int) Sampler
}

// NoiseModel is what the engine, the schedules and the guarantees know about a noise.
type NoiseModel struct {
	// The variance of one sample at x is at most B²‖x − x_0‖² + G². Either is NaN when it is unknown.
	// G is +Inf when the variance is infinite, and B when it outgrows every such bound.
	B, G float64
	// Declared says that B and G are taken on the user's word, and that nothing else is known.
	Declared bool
	MaxBatch float64
	// Rough says that no finite ℒ has E‖g(x,ξ) − g(y,ξ)‖² ≤ ℒ²‖x − y‖².
	Rough bool
	// MeanSquare is that ℒ. Left unknown, it is √(L² + B²), provided that B is finite and not
	// Declared. Schedules use this figure under a rough noise too, where no guarantee follows from it.
	MeanSquare Constant
	// Standalone says that the sampler computes gradients itself and never reads Query.Gradient.
	Standalone bool
	// Distinct says that a batch holds no row twice, so that one of all the rows is exact.
	Distinct bool
	// Ordered says that batches go through the rows epoch by epoch, and so depend on each other.
	Ordered bool
	// Rows is that of the problem if it is a [FiniteSum], and otherwise 0. The engine sets it.
	Rows float64
}

// Variance is B²·drift + G², where drift is ‖x − x_0‖². Unless the model is Bounded, it may be NaN
// or +Inf.
func (m *NoiseModel) Variance(drift float64) float64 {
	if drift == 0 || math.IsInf(m.G, 1) {
		return m.G * m.G
	}
	return m.B*m.B*drift + m.G*m.G
}

// Bounded reports whether B and G are both known and finite.
func (m *NoiseModel) Bounded() bool { return finite(m.B) && finite(m.G) }

// unbounded says why the model is not Bounded, or is empty.
func (m *NoiseModel) unbounded() string {
	switch {
	case m.Bounded():
		return ""
	case math.IsInf(m.G, 1):
		return "its variance is infinite"
	case math.IsInf(m.B, 1):
		return "its variance outgrows every B"
	}
	return "they are unknown"
}

// Sampler draws batches for the replicas of a block, without allocating. It may be [Fallible].
type Sampler interface {
	// Sample draws one batch for each replica, and writes its mean gradient at every query's point.
	Sample(b *Batch, queries []Query)
}

// Batch says what to draw.
type Batch struct {
	Size    Scalars // whole numbers; a replica of size 0 wants nothing, and its result is ignored
	Streams Streams // the only source of randomness
	// Again says that this is the batch of the sampler's last call, as when lanes share it. A sampler
	// that has kept its draws need not make them again.
	Again bool
	// Epochs is set for the batches of a lane under an Ordered noise. Any other is drawn at random.
	Epochs *Epochs
	// Interrupted must be polled at least every millisecond or so of sampling. Once it returns
	// true the result is discarded, and Sample should return.
	Interrupted func() bool
	// Start has each replica's x_0, if that may not be the problem's. It must not be changed.
	Start *Block
}

// Query is one point at which a batch is evaluated.
type Query struct {
	X        *Block
	Gradient *Block // ∇f(X)
	Mean     *Block // the result
}
