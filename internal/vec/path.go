package vec

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels_amd64.go -pkg vec

// path is an implementation of the kernels. The assembly knows these numbers.
type path uint8

const (
	portable path = iota
	avx2
	avx512
)

// active is read by the assembly too. Only tests change it.
var active = bestPath()

func (p path) String() string { return [...]string{"portable", "AVX2", "AVX-512"}[p] }

// fillsVectors reports whether the assembly can give each replica a lane.
func (b *Block) fillsVectors() bool { return b.Width == Width && active != portable }
