package vec

import "math"

// Each function here goes on in Go from the index at which the assembly stopped:
// the end as a rule, the last whole row with NEON, and the start on the portable path.

// Add sets b = x + y.
func (b *Block) Add(x, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := addRows(out, p, q); i < len(out); i++ {
		out[i] = p[i] + q[i]
	}
}

// Sub sets b = x − y.
func (b *Block) Sub(x, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := subRows(out, p, q); i < len(out); i++ {
		out[i] = p[i] - q[i]
	}
}

// Mul sets b = x ⊙ y.
func (b *Block) Mul(x, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := mulRows(out, p, q); i < len(out); i++ {
		out[i] = p[i] * q[i]
	}
}

// Scale sets b = a·x.
func (b *Block) Scale(a *Scalars, x *Block) {
	out, p, w := b.Data, b.like(x), b.Width
	i := scaleRows(out, p, a.array(), w)
	if i == len(out) {
		return
	}
	for r := i % w; i < len(out); i, r = i+1, next(r, w) {
		out[i] = a[r] * p[i]
	}
}

// AddScaled sets b = x + a·y, rounded once.
func (b *Block) AddScaled(x *Block, a *Scalars, y *Block) {
	out, p, q, w := b.Data, b.like(x), b.like(y), b.Width
	i := addScaledRows(out, p, q, a.array(), w)
	if i == len(out) {
		return
	}
	for r := i % w; i < len(out); i, r = i+1, next(r, w) {
		out[i] = math.FMA(a[r], q[i], p[i])
	}
}

// SubScaled sets b = x − a·y, rounded once.
func (b *Block) SubScaled(x *Block, a *Scalars, y *Block) {
	if active != portable && b.Width == Width {
		subScaledRows(b.Data, b.like(x), b.like(y), a.array())
		return
	}
	var negated Scalars
	for r, v := range a {
		negated[r] = -v
	}
	b.AddScaled(x, &negated, y)
}

// Blend sets b = a·x + c·y, where only the first product is rounded by itself. y must not be b.
func (b *Block) Blend(a *Scalars, x *Block, c *Scalars, y *Block) {
	if active != portable && b.Width == Width {
		blendRows(b.Data, b.like(x), b.like(y), a.array(), c.array())
		return
	}
	b.Scale(a, x)
	b.AddScaled(b, c, y)
}

// Tanh sets b = tanh x.
func (b *Block) Tanh(x *Block) {
	out, p := b.Data, b.like(x)
	for i := tanhRows(out, p); i < len(out); i++ {
		out[i] = tanh(p[i])
	}
}

// LogisticSlopes sets slopes = −y·sigmoid(−y·z), for labels y of ±1. A label of 0 gives 0.
func LogisticSlopes(slopes, y, z *Block) {
	out, p, q := slopes.Data, slopes.like(y), slopes.like(z)
	// The assembly also stops at a score beyond expRange.
	for i := logisticRows(out, p, q); i < len(out); i++ {
		out[i] = -p[i] / (1 + exp(p[i]*q[i]))
	}
}

// Sin sets b = sin x.
func (b *Block) Sin(x *Block) {
	out, p := b.Data, b.like(x)
	// The assembly also stops at an argument beyond sinRange.
	for i := sinRows(out, p); i < len(out); i++ {
		out[i] = sin(p[i])
	}
}

// AddSines adds weight·sin(frequency ⊙ x + phase) to b.
func (b *Block) AddSines(weight *Scalars, frequency, x, phase *Block) {
	out, f, p, q, w := b.Data, b.like(frequency), b.like(x), b.like(phase), b.Width
	i := addSinesRows(out, f, p, q, weight.array(), w)
	if i == len(out) {
		return
	}
	for r := i % w; i < len(out); i, r = i+1, next(r, w) {
		out[i] = math.FMA(weight[r], sin(math.FMA(f[i], p[i], q[i])), out[i])
	}
}

// next returns the replica that follows r in a block's data.
func next(r, width int) int {
	if r+1 == width {
		return 0
	}
	return r + 1
}
