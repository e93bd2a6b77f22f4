package vec

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

var _ rand.Source = new(Stream)

// Saved scenarios replay these numbers. If this test fails, the change is wrong.
func TestStreamIsPinned(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		s := Streams{NewStream(1, 2).At(3, 4)}
		if got, want := s[0].Uint64(), uint64(0xfa4b342591cc699a); got != want {
			t.Errorf("Uint64 = %#x, want %#x", got, want)
		}
		got, b := []float64{s[0].Float64()}, NewBlock(4, 1)
		b.Normals(&s)
		got = append(got, b.Data...)
		b.Uniforms(&s, 10)
		got = append(got, b.Data...)
		b.PowersOfTwo(&s)
		got = append(got, b.Data...)
		want := []float64{
			0.28586096533142813,
			-1.4658267822331583, 0.7470741661073136, 2.0659957538916314, -1.3751133074326218,
			9.04289284968678, 7.9569108303317915, 4.623420861501593, 1.2885946902024492,
			1, 8, 1, 1,
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestStreamsAtIsAtForEachReplica(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		var s Streams
		roots := newOperands(1, Width, 0).streams
		s.At(&roots, 5, 6)
		for r, root := range roots {
			if s[r] != root.At(5, 6) {
				t.Errorf("replica %d differs", r)
			}
		}
	})
}

// The statistical tests allow five standard errors.
const samples = 1 << 18

func sample(fill func(b *Block, s *Streams)) []float64 {
	o := newOperands(1, Width, 0)
	b := NewBlock(samples/Width, Width)
	fill(b, &o.streams)
	return b.Data
}

// expectDistribution is Pearson's test on bins of equal probability.
func expectDistribution(t *testing.T, name string, x []float64, cdf func(float64) float64) {
	t.Helper()
	const bins = 256
	counts := make([]float64, bins)
	for _, v := range x {
		counts[int(cdf(v)*bins)]++
	}
	chi := stat.ChiSquare(counts, slices.Repeat([]float64{float64(len(x)) / bins}, bins))
	if math.Abs(chi-(bins-1)) > 5*math.Sqrt(2*(bins-1)) {
		t.Errorf("%s: χ² = %.0f with %d degrees of freedom", name, chi, bins-1)
	}
}

func expectShare(t *testing.T, name string, x []float64, p float64, in func(float64) bool) {
	t.Helper()
	n := float64(len(x))
	count := n - float64(len(slices.DeleteFunc(slices.Clone(x), in)))
	if math.Abs(count-n*p) > 5*math.Sqrt(n*p*(1-p)) {
		t.Errorf("%s: %v of %v, want about %.0f", name, count, n, n*p)
	}
}

func TestNormalsAreNormal(t *testing.T) {
	x := sample((*Block).Normals)
	expectDistribution(t, "normals", x, distuv.UnitNormal.CDF)
	expectShare(t, "beyond 3.5σ", x, 2*distuv.UnitNormal.CDF(-3.5), func(v float64) bool { return math.Abs(v) > 3.5 })
	if mean, variance := stat.MeanVariance(x, nil); math.Abs(mean) > 5/math.Sqrt(samples) || math.Abs(variance-1) > 5*math.Sqrt(2.0/samples) {
		t.Errorf("mean %v, variance %v", mean, variance)
	}
}

func TestUniformsAreUniform(t *testing.T) {
	x := sample(func(b *Block, s *Streams) { b.Uniforms(s, 7) })
	expectDistribution(t, "uniforms", x, func(v float64) float64 { return v / 7 })
}

func TestPowersOfTwoAreGeometric(t *testing.T) {
	x := sample((*Block).PowersOfTwo)
	for j := range 12 {
		power := math.Ldexp(1, j)
		expectShare(t, "2^J", x, 0.5/power, func(v float64) bool { return v == power })
	}
}

// draw returns number at[4] of the stream for (seed, trial, iteration, purpose) = at[:4].
func draw(at [5]uint64) uint64 {
	s := NewStream(at[0], at[1]).At(at[2], at[3]) + Stream(at[4]*increment)
	return s.Uint64()
}

// Along every axis, a draw and its neighbour on every axis must be jointly uniform and share half their bits.
func TestNeighbouringStreamsAreIndependent(t *testing.T) {
	const n = 1 << 15
	names := [5]string{"seed", "trial", "iteration", "purpose", "position"}
	for along := range names {
		for across := range names {
			name, pairs, differing := names[across]+" along "+names[along], make([]float64, n), 0
			for i := range pairs {
				var at [5]uint64
				at[along] = 2 * uint64(i)
				a := draw(at)
				at[across]++
				b := draw(at)
				pairs[i] = float64(a>>60<<4|b>>60) / 256
				differing += bits.OnesCount64(a ^ b)
			}
			expectDistribution(t, name, pairs, func(v float64) float64 { return v })
			if math.Abs(float64(differing)-32*n) > 5*math.Sqrt(16*n) {
				t.Errorf("%s: %d of %d bits differ", name, differing, 64*n)
			}
		}
	}
}

// A sum or an exclusive or of the coordinates would make, say, (1, 0) and (0, 1) collide.
func TestNearbyStreamsShareNoNumber(t *testing.T) {
	seen := map[uint64][5]uint64{}
	for i := range uint64(1 << 15) {
		at := [5]uint64{i & 7, i >> 3 & 7, i >> 6 & 7, i >> 9 & 7, i >> 12}
		if other, ok := seen[draw(at)]; ok {
			t.Fatalf("%v and %v draw the same number", at, other)
		}
		seen[draw(at)] = at
	}
}
