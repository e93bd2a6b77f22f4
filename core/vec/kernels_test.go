package vec

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// onEveryPath runs f once for each path that this build and processor have.
func onEveryPath[T interface{ Run(string, func(T)) bool }](t T, f func(T)) {
	defer func(was path) { active = was }(active)
	for _, p := range paths() {
		active = p
		t.Run(p.String(), f)
	}
}

// operands are the arguments of any kernel. Kernels leave their result in out, sums or streams.
type operands struct {
	out, x, y, z *Block
	a, sums      Scalars
	streams      Streams
}

// normalsOfSeed spares drawing the same operands again, which is slow under an emulator.
var normalsOfSeed = map[uint64][]float64{}

func normalSlice(seed uint64, n int) []float64 {
	if len(normalsOfSeed[seed]) < n {
		rng, s := rand.New(rand.NewPCG(seed, 1)), make([]float64, n)
		for i := range s {
			s[i] = 3 * rng.NormFloat64()
		}
		normalsOfSeed[seed] = s
	}
	return slices.Clone(normalsOfSeed[seed][:n])
}

// newOperands gives the replicas first, first+1, … operands that depend on their number alone.
func newOperands(dim, width, first int) *operands {
	o := &operands{out: NewBlock(dim, width), x: NewBlock(dim, width), y: NewBlock(dim, width), z: NewBlock(dim, width)}
	for r := range width {
		id := uint64(first + r)
		for k, b := range []*Block{o.out, o.x, o.y, o.z} {
			b.SetColumn(r, normalSlice(4*id+uint64(k), dim))
		}
		o.a[r], o.streams[r] = 0.3+float64(id), NewStream(1, id)
	}
	return o
}

// result returns the bits of all that a kernel may have done to replica r. All NaNs are alike.
func (o *operands) result(r int) []uint64 {
	column := make([]float64, o.out.Dim)
	o.out.Column(column, r)
	bits := []uint64{uint64(o.streams[r])}
	for _, v := range append(column, o.sums[r]) {
		if math.IsNaN(v) {
			v = math.NaN()
		}
		bits = append(bits, math.Float64bits(v))
	}
	return bits
}

func (p path) String() string { return [...]string{"portable", "AVX2", "AVX-512", "NEON"}[p] }

type kernel struct {
	name string
	// bind returns the call, with whatever it needs made beforehand.
	bind func(o *operands) func()
}

func direct(name string, f func(o *operands)) kernel {
	return kernel{name, func(o *operands) func() { return func() { f(o) } }}
}

func square(dim int) *Matrix { return NewMatrix(dim, dim, normalSlice(100, dim*dim)) }

var quadraticsOfShape = map[[2]int]*Quadratics{}

func evaluator(rows int, x *Block) *QuadraticsEvaluator {
	shape := [2]int{rows, x.Dim}
	if quadraticsOfShape[shape] == nil {
		quadraticsOfShape[shape] = NewQuadratics(rows, x.Dim, normalSlice(101, rows*x.Dim), normalSlice(102, rows))
	}
	return quadraticsOfShape[shape].Evaluator(x.Width)
}

var kernels = []kernel{
	direct("Add", func(o *operands) { o.out.Add(o.x, o.y) }),
	direct("Sub", func(o *operands) { o.out.Sub(o.x, o.y) }),
	direct("Mul", func(o *operands) { o.out.Mul(o.x, o.y) }),
	direct("Scale", func(o *operands) { o.out.Scale(&o.a, o.x) }),
	direct("AddScaled", func(o *operands) { o.out.AddScaled(o.x, &o.a, o.y) }),
	direct("AddScaledInPlace", func(o *operands) { o.out.AddScaled(o.out, &o.a, o.x) }),
	direct("SubScaled", func(o *operands) { o.out.SubScaled(o.x, &o.a, o.y) }),
	direct("Blend", func(o *operands) { o.out.Blend(&o.a, o.x, new(Splat(0.7)), o.y) }),
	direct("Shorten", func(o *operands) {
		var normsSq, rates Scalars
		o.x.SquaredNorms(&normsSq)
		rates.Shorten(&o.a, &normsSq, 1, 6)
		rates.Shorten(&rates, &normsSq, 0, 1)
		copy(o.sums[:o.x.Width], rates[:])
	}),
	direct("LogisticSlopes", func(o *operands) { LogisticSlopes(o.out, o.y, o.x) }),
	direct("Sin", func(o *operands) { o.out.Sin(o.x) }),
	direct("SinInPlace", func(o *operands) { o.out.Copy(o.x); o.out.Sin(o.out) }),
	direct("Tanh", func(o *operands) { o.out.Tanh(o.x) }),
	direct("AddSines", func(o *operands) { o.out.AddSines(&o.a, o.y, o.x, o.z) }),
	direct("AdamDirection", func(o *operands) {
		o.z.Mul(o.y, o.y)
		AdamDirection(o.out, o.y, o.z, o.x, AdamRates{0.9, 0.999, 0.19, 0.002, 1e-8})
		AdamDirection(o.out, o.y, o.z, o.x, AdamRates{0.9, 0.999, 0.27, 0.003, 1e-8})
	}),
	direct("Sums", func(o *operands) { o.x.Sums(&o.sums) }),
	direct("SquaredNorms", func(o *operands) { o.x.SquaredNorms(&o.sums) }),
	direct("SquaredDistances", func(o *operands) { o.x.SquaredDistances(&o.sums, o.y) }),
	direct("Normals", func(o *operands) { o.out.Normals(&o.streams) }),
	direct("Uniforms", func(o *operands) { o.out.Uniforms(&o.streams, 2*math.Pi) }),
	direct("PowersOfTwo", func(o *operands) { o.out.PowersOfTwo(&o.streams) }),
	direct("Students", func(o *operands) { o.out.Students(&o.streams, 1.5) }),
	direct("At", func(o *operands) { o.streams.At(&o.streams, 7, 2) }),
	{"Apply", func(o *operands) func() { m := square(o.x.Dim); return func() { m.Apply(o.out, o.x) } }},
	{"ApplyTransposed", func(o *operands) func() { m := square(o.x.Dim); return func() { m.ApplyTransposed(o.out, o.x) } }},
	{"Values", func(o *operands) func() { e := evaluator(chunkRows+13, o.x); return func() { e.Values(&o.sums, o.x) } }},
	{"Gradients", func(o *operands) func() { e := evaluator(chunkRows+13, o.x); return func() { e.Gradients(o.out, o.x) } }},
}

// spoil puts an awkward number into replica 2, if o, which starts at replica first, has it.
func (o *operands) spoil(first int, v float64) *operands {
	if r := 2 - first; r >= 0 && r < o.x.Width {
		o.x.Data[o.x.Dim/2*o.x.Width+r] = v
	}
	return o
}

// alone returns each replica's result in a block of its own on the portable path.
func alone(k kernel, dim int, awkward float64) (results [Width][]uint64) {
	defer func(was path) { active = was }(active)
	active = portable
	for id := range results {
		o := newOperands(dim, 1, id).spoil(id, awkward)
		k.bind(o)()
		results[id] = o.result(0)
	}
	return results
}

func sameBitsEverywhere(t *testing.T, k kernel, dim int, awkward float64) {
	t.Helper()
	want := alone(k, dim, awkward)
	defer func(was path) { active = was }(active)
	for _, active = range paths() {
		for width := 1; width <= Width; width++ {
			first := min(2, Width-width)
			o := newOperands(dim, width, first).spoil(first, awkward)
			k.bind(o)()
			for r := range width {
				if got := o.result(r); !slices.Equal(got, want[first+r]) {
					t.Fatalf("%s, %v, dim %d, with %g: replica %d of %d is\n%x, but alone\n%x", k.name, active, dim, awkward, r, width, got, want[first+r])
				}
			}
		}
	}
}

func TestAReplicaHasTheSameBitsOnEveryPathAndInEveryBlock(t *testing.T) {
	for _, k := range kernels {
		for _, dim := range []int{1, 2, 3, 4, 5, 7, 8, 9, 10, 12, 13, 16, 23, 33, 67} {
			sameBitsEverywhere(t, k, dim, 1)
		}
	}
}

func TestAwkwardNumbersStayInTheirReplica(t *testing.T) {
	for _, k := range kernels {
		for _, v := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), 1e300, -3e15, sinRange, 5e-324, math.Copysign(0, -1)} {
			sameBitsEverywhere(t, k, 11, v)
		}
	}
}

func TestKernelsWriteNothingOutsideTheirBlock(t *testing.T) {
	const margin, mark = 64, 12345.0
	onEveryPath(t, func(t *testing.T) {
		for _, k := range kernels {
			for _, width := range []int{1, 3, Width} {
				for dim := 1; dim <= 17; dim++ {
					o, n := newOperands(dim, width, 0), dim*width
					memory := slices.Repeat([]float64{mark}, margin+1+n+margin)
					o.out.Data, o.sums = memory[margin+1:][:n], Splat(mark) // not aligned
					k.bind(o)()
					outside := slices.Concat(memory[:margin+1], memory[margin+1+n:], o.sums[width:])
					if slices.ContainsFunc(outside, func(v float64) bool { return v != mark }) {
						t.Fatalf("%s wrote outside a block of %d × %d", k.name, dim, width)
					}
					if k.name != "At" && slices.Max(append(o.streams[width:], 0)) != 0 {
						t.Fatalf("%s moved a stream that a block of width %d does not have", k.name, width)
					}
				}
			}
		}
	})
}

func TestKernelsDoNotAllocate(t *testing.T) {
	onEveryPath(t, func(t *testing.T) {
		for _, width := range []int{1, 5, Width} {
			o := newOperands(10, width, 0)
			locals := direct("local arguments", func(o *operands) {
				a, s := Splat(2), Streams{}
				o.out.Scale(&a, o.x)
				o.out.AddScaled(o.x, &a, o.y)
				o.out.AddSines(&a, o.x, o.y, o.z)
				o.out.SquaredNorms(&a)
				o.out.Normals(&s)
			})
			for _, k := range append(slices.Clone(kernels), locals) {
				if n := testing.AllocsPerRun(10, k.bind(o)); n != 0 {
					t.Errorf("%s at width %d: %v allocations", k.name, width, n)
				}
			}
		}
	})
}

func TestBlocksOfAnotherShapeAreRefused(t *testing.T) {
	b := NewBlock(4, 4)
	for name, call := range map[string]func(){
		"shorter":  func() { b.Add(b, NewBlock(3, 4)) },
		"reshaped": func() { b.Sin(NewBlock(2, 8)) },
		"product":  func() { square(5).Apply(b, NewBlock(5, 4)) },
		"columns":  func() { b.CopyColumns(3, NewBlock(4, 2), 0, 2) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if got := recover(); got != errShape {
					t.Errorf("panic: %v", got)
				}
			}()
			call()
		})
	}
}

func BenchmarkKernels(b *testing.B) {
	for _, k := range kernels {
		for _, shape := range [][2]int{{10, Width}, {10, 3}, {100, 3}, {1000, 1}} {
			b.Run(fmt.Sprintf("%s/%dx%d", k.name, shape[0], shape[1]), func(b *testing.B) {
				onEveryPath(b, func(b *testing.B) {
					call := k.bind(newOperands(shape[0], shape[1], 0))
					for b.Loop() {
						call()
					}
				})
			})
		}
	}
}

// BenchmarkPhaseGradient has the size of paper A's phase retrieval.
func BenchmarkPhaseGradient(b *testing.B) {
	const rows, dim = 3000, 100
	for _, width := range []int{1, 2, 3, Width} {
		b.Run(fmt.Sprint(width), func(b *testing.B) {
			onEveryPath(b, func(b *testing.B) {
				o := newOperands(dim, width, 0)
				e := evaluator(rows, o.x)
				for b.Loop() {
					e.Gradients(o.out, o.x)
				}
				b.ReportMetric(4*rows*dim*float64(width*b.N)/float64(b.Elapsed().Nanoseconds()), "GFLOP/s")
			})
		})
	}
}
