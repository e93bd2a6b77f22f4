package vec

import "math"

// Add sets b = x + y.
func (b *Block) Add(x, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := range out {
		out[i] = p[i] + q[i]
	}
}

// Sub sets b = x − y.
func (b *Block) Sub(x, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := range out {
		out[i] = p[i] - q[i]
	}
}

// Mul sets b = x ⊙ y.
func (b *Block) Mul(x, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := range out {
		out[i] = p[i] * q[i]
	}
}

// Scale sets b = a·x.
func (b *Block) Scale(a *Scalars, x *Block) {
	for i, v := range b.like(x) {
		b.Data[i] = a[i%b.Width] * v
	}
}

// AddScaled sets b = x + a·y, rounded once.
func (b *Block) AddScaled(x *Block, a *Scalars, y *Block) {
	out, p, q := b.Data, b.like(x), b.like(y)
	for i := range out {
		out[i] = math.FMA(a[i%b.Width], q[i], p[i])
	}
}

// Sin sets b = sin x.
func (b *Block) Sin(x *Block) {
	for i, v := range b.like(x) {
		b.Data[i] = sin(v)
	}
}

// Tanh sets b = tanh x.
func (b *Block) Tanh(x *Block) {
	for i, v := range b.like(x) {
		b.Data[i] = tanh(v)
	}
}

// AddSines adds weight·sin(frequency ⊙ x + phase) to b.
func (b *Block) AddSines(weight *Scalars, frequency, x, phase *Block) {
	out, f, p, q := b.Data, b.like(frequency), b.like(x), b.like(phase)
	for i := range out {
		out[i] = math.FMA(weight[i%b.Width], sin(math.FMA(f[i], p[i], q[i])), out[i])
	}
}

// SquaredNorms sets dst to ‖b‖².
func (b *Block) SquaredNorms(dst *Scalars) {
	b.reduce(dst, func(i int, sum float64) float64 { return math.FMA(b.Data[i], b.Data[i], sum) })
}

// SquaredDistances sets dst to ‖b − y‖².
func (b *Block) SquaredDistances(dst *Scalars, y *Block) {
	q := b.like(y)
	b.reduce(dst, func(i int, sum float64) float64 { d := b.Data[i] - q[i]; return math.FMA(d, d, sum) })
}

// Sums sets dst to the sum of the coordinates.
func (b *Block) Sums(dst *Scalars) {
	b.reduce(dst, func(i int, sum float64) float64 { return sum + b.Data[i] })
}

func (b *Block) reduce(dst *Scalars, add func(i int, sum float64) float64) {
	for r := range b.Width {
		var s [4]float64
		for j := range b.Dim {
			s[j%4] = add(j*b.Width+r, s[j%4])
		}
		dst[r] = (s[0] + s[1]) + (s[2] + s[3])
	}
}
