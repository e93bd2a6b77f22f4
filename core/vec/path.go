package vec

//go:generate go run -C gen . -out ../kernels_amd64.s -stubs ../kernels.go -pkg vec
//go:generate go run -C gen . -arm64 -out ../kernels_arm64.s

// path is an implementation of the kernels. The assembly knows these numbers.
type path uint8

const (
	portable path = iota
	avx2
	avx512
	neon
)

// active is read by the assembly too. Only tests change it.
var active = paths()[0]

// fasterByReplica reports whether b is so narrow and long that a kernel should take one replica at
// a time, with its coordinates across the lanes. That way, gain long replicas cost as much as a full block.
func (b *Block) fasterByReplica(gain int) bool {
	const setup = 16 // for each replica, in coordinates
	return b.Width*(b.Dim+setup) < gain*b.Dim
}
