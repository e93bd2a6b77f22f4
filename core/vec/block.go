package vec

import "unsafe"

// Width is the most replicas that a block holds.
const Width = 8

// Block holds one vector of Dim coordinates for each of Width replicas.
// Coordinate j of replica r is Data[j*Width+r].
type Block struct {
	Dim, Width int
	Data       []float64
}

// NewBlock returns a block of zeros. It panics unless 1 ≤ width ≤ Width.
func NewBlock(dim, width int) *Block {
	if width < 1 || width > Width {
		panic("vec: block width out of range")
	}
	return &Block{Dim: dim, Width: width, Data: aligned(dim * width)}
}

// aligned returns n zeros that start a cache line and share none with other data.
func aligned(n int) []float64 {
	const line = 8
	buf := make([]float64, roundUp(n)+line)
	skip := int(-uintptr(unsafe.Pointer(&buf[0])) / 8 % line)
	return buf[skip : skip+n : skip+n]
}

// roundUp rounds to a multiple of eight: a row of lanes, a tile and a cache line.
func roundUp(n int) int { return (n + 7) &^ 7 }

// Column copies replica r into dst.
func (b *Block) Column(dst []float64, r int) {
	data, w := b.Data, b.Width
	for j := range dst[:b.Dim] {
		dst[j] = data[j*w+r]
	}
}

// ColumnOf returns a copy of replica r.
func ColumnOf(b *Block, r int) []float64 {
	x := make([]float64, b.Dim)
	b.Column(x, r)
	return x
}

// SetColumn copies src into replica r.
func (b *Block) SetColumn(r int, src []float64) {
	data, w := b.Data, b.Width
	for j, v := range src[:b.Dim] {
		data[j*w+r] = v
	}
}

// Broadcast sets every replica to x.
func (b *Block) Broadcast(x []float64) {
	for r := range b.Width {
		b.SetColumn(r, x)
	}
}

// Copy sets b = src.
func (b *Block) Copy(src *Block) { copy(b.Data, b.like(src)) }

// Zero sets b = 0.
func (b *Block) Zero() { clear(b.Data) }

// CopyColumns copies n replicas of src, starting at from, to those of b starting at at.
// The blocks may differ in width.
func (b *Block) CopyColumns(at int, src *Block, from, n int) {
	if b.Dim != src.Dim || at+n > b.Width || from+n > src.Width {
		panic(errShape)
	}
	if n == b.Width && n == src.Width {
		copy(b.Data, src.Data)
		return
	}
	to, data, toWidth, width := b.Data, src.Data, b.Width, src.Width
	for r := range n {
		for i, k := at+r, from+r; i < len(to); i, k = i+toWidth, k+width {
			to[i] = data[k]
		}
	}
}

const errShape = "vec: blocks differ in shape"

// like returns the data of x, which must have the shape of b: the assembly checks no bounds.
func (b *Block) like(x *Block) []float64 {
	if x.Width != b.Width || len(x.Data) != len(b.Data) {
		panic(errShape)
	}
	return x.Data[:len(b.Data)]
}
