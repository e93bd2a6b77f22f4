package vec

// Normals fills b from N(0, 1). Replica r draws from s[r] and advances it.
func (b *Block) Normals(s *Streams) {
	for i := range b.Data {
		b.Data[i] = s[i%b.Width].normal()
	}
}

// Uniforms fills b uniformly from [0, scale). Replica r draws from s[r] and advances it.
func (b *Block) Uniforms(s *Streams, scale float64) {
	for i := range b.Data {
		b.Data[i] = s[i%b.Width].Float64() * scale
	}
}

// PowersOfTwo fills b with 2^J, where P(J = j) = 2^(−j−1). Replica r draws from s[r] and advances it.
func (b *Block) PowersOfTwo(s *Streams) {
	for i := range b.Data {
		b.Data[i] = s[i%b.Width].powerOfTwo()
	}
}
