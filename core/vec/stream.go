package vec

import "math"

// Stream is a sequence of random numbers: SplitMix64 (Steele, Lea and Flood
// 2014), whose n-th output is a hash of its start plus n increments. Saved
// scenarios depend on every bit of it. *Stream is a math/rand/v2 Source.
type Stream uint64

// Streams holds one stream per replica.
type Streams [Width]Stream

const increment = 0x9e3779b97f4a7c15

// mix is SplitMix64's output function, a bijection.
func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// key hashes an ordered pair.
func key(a, b uint64) uint64 { return mix(mix(a+increment) + (b+1)*increment) }

// NewStream returns the root of a trial's streams.
func NewStream(seed, trial uint64) Stream { return Stream(mix(key(seed, trial))) }

// At returns the stream that the root s has for one purpose at one iteration.
func (s Stream) At(iteration, purpose uint64) Stream {
	return Stream(mix(uint64(s) ^ key(iteration, purpose)))
}

// At sets s[r] = roots[r].At(iteration, purpose).
func (s *Streams) At(roots *Streams, iteration, purpose uint64) {
	k := key(iteration, purpose)
	for r := range s {
		s[r] = Stream(mix(uint64(roots[r]) ^ k))
	}
}

// Uint64 draws 64 random bits.
func (s *Stream) Uint64() uint64 {
	*s += increment
	return mix(uint64(*s))
}

// Float64 draws a multiple of 2⁻⁵² uniformly from [0, 1).
func (s *Stream) Float64() float64 { return math.Float64frombits(s.Uint64()>>12|oneBits) - 1 }

// normal draws from N(0, 1) by Box and Muller's method. Half a turn gives the
// sine its whole distribution, and needs no range reduction.
func (s *Stream) normal() float64 {
	radius := math.Sqrt(-2 * log(1-s.Float64()))
	return radius * sinReduced(float64((s.Float64()-0.5)*math.Pi))
}

// student draws √(df (U^(−2/df) − 1)) times the sine of a uniform angle, which has Student's
// distribution exactly (Bailey 1994, the polar method before its rejection step). The last bits of
// the library's functions depend on the architecture, and the kernel repeats those of amd64.
func (s *Stream) student(df float64) float64 {
	radius := math.Sqrt(df * math.Expm1(-2/df*math.Log(1-s.Float64())))
	return radius * math.Sin((s.Float64()-0.5)*math.Pi)
}

// powerOfTwo draws 2^J, where J ≤ 51 counts the leading zeros of a uniform fraction.
func (s *Stream) powerOfTwo() float64 {
	u := math.Float64frombits(s.Uint64()>>12|oneBits|1) - 1
	return math.Float64frombits(2045<<52 - math.Float64bits(u)&exponentBits)
}
