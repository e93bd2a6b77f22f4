package noise

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/vec"
	"driftscope/problems"
)

func checkMean(t *testing.T, what string, values []float64, want float64) {
	t.Helper()
	mean, std := stat.MeanStdDev(values, nil)
	if limit := 5*std/math.Sqrt(float64(len(values))) + 1e-12*want; math.Abs(mean-want) > limit {
		t.Errorf("%s is %g, want %g ± %g", what, mean, want, limit)
	}
}

// Each replica of the block has a batch size of its own.
func TestMeanAndVariance(t *testing.T) {
	const dim, draws = 3, 8000
	problem, err := problems.Nonconvex(problems.Options{Dim: dim, Start: []float64{2}, Rotate: true})
	if err != nil {
		t.Fatal(err)
	}
	x := []float64{0.3, -1, 2.5}
	drift := math.Pow(floats.Distance(x, problem.Start, 2), 2)
	cheap, summed := core.Scalars{1, 2, 7, 64, 65, 4096, 4097, 1e12}, core.Scalars{1, 2, 3, 4, 5, 9, 1, 16}
	for _, c := range []struct {
		noise    core.Noise
		variance float64
		sizes    core.Scalars
	}{
		{None{}, 0, cheap},
		{BG0{B: 1.5, G: 0.5}, 2.25*drift + 0.25, cheap},
		{BG0{B: 2}, 4 * drift, cheap},
		{Gaussian{Sigma: 2}, 4 * dim, cheap},
		{Rough{Sigma: 2}, 4 * dim, summed},
		{Student{DF: 10, Sigma: 2, B: 0.5}, 0.25*drift + 5*dim, summed},
	} {
		t.Run(fmt.Sprintf("%#v", c.noise), func(t *testing.T) {
			if model, err := c.noise.Model(problem); err != nil || math.Abs(model.Variance(drift)-c.variance) > 1e-12 {
				t.Errorf("the model's variance is %g (%v), want %g", model.Variance(drift), err, c.variance)
			}
			q := core.Query{X: core.NewBlock(dim, 8), Gradient: core.NewBlock(dim, 8), Mean: core.NewBlock(dim, 8)}
			q.X.Broadcast(x)
			q.Gradient.Broadcast(coretest.Gradient(problem, x))
			sampler, batch := c.noise.Sampler(problem, 8), core.Batch{Size: c.sizes, Interrupted: func() bool { return false }}
			var errors [dim * 8][]float64
			var squares [8][]float64
			for i := range draws {
				for r := range batch.Streams {
					batch.Streams[r] = vec.NewStream(1, uint64(r)).At(uint64(i), 0)
				}
				sampler.Sample(&batch, []core.Query{q})
				for at, g := range q.Mean.Data {
					errors[at] = append(errors[at], g-q.Gradient.Data[at])
				}
				var square core.Scalars
				q.Mean.SquaredDistances(&square, q.Gradient)
				for r := range square {
					squares[r] = append(squares[r], square[r]*c.sizes[r])
				}
			}
			for at := range errors {
				checkMean(t, fmt.Sprintf("the bias of a batch of %g", c.sizes[at%8]), errors[at], 0)
			}
			for r := range squares {
				checkMean(t, fmt.Sprintf("n × variance of a batch of %g", c.sizes[r]), squares[r], c.variance)
			}
		})
	}
}

func TestStudentHasItsDistribution(t *testing.T) {
	const draws = 50_000
	for _, df := range []float64{MinDF, 1, 1.5, 3, 1e12} {
		block := core.NewBlock(draws, 1)
		block.Students(&core.Streams{vec.NewStream(1, 0)}, df)
		values := block.Data
		for _, want := range []float64{0.001, 0.02, 0.25, 0.5, 0.6, 0.9, 0.999} {
			quantile := distuv.StudentsT{Sigma: 1, Nu: min(df, 1e5)}.Quantile(want)
			got := float64(floats.Count(func(v float64) bool { return v <= quantile }, values)) / draws
			if math.Abs(got-want) > 5*math.Sqrt(want*(1-want)/draws) {
				t.Errorf("df = %g: P(t ≤ %g) is %g, want %g", df, quantile, got, want)
			}
		}
	}
}

func TestHeadsAreBinomial(t *testing.T) {
	const draws = 200_000
	for _, n := range []float64{1, 5, 100, 4096, 4097, 1e5, 1e12} {
		cdf := distuv.Binomial{N: n, P: 0.5}.CDF
		if n > 1e6 { // the normal law is right to 1/n here
			cdf = func(k float64) float64 { return distuv.Normal{Mu: n / 2, Sigma: math.Sqrt(n) / 2}.CDF(k + 0.5) }
		}
		stream, heads := vec.NewStream(1, 0), make([]float64, draws)
		for i := range heads {
			heads[i] = countHeads(&stream, n)
		}
		for z := -3.5; z <= 3.5; z += 0.5 {
			k := math.Floor(n/2 + z*math.Sqrt(n)/2)
			got := float64(floats.Count(func(h float64) bool { return h <= k }, heads)) / draws
			if want := cdf(k); math.Abs(got-want) > 5*math.Sqrt(want*(1-want)/draws) {
				t.Errorf("n = %g: P(heads ≤ %g) is %g, want %g", n, k, got, want)
			}
		}
	}
}

func TestLogMassMatchesFactorials(t *testing.T) {
	const n = 5001
	exact := distuv.Binomial{N: n, P: 0.5}.LogProb
	for _, k := range []float64{2000, 2400, 2499, 2650} {
		if got, want := logMass(n, k)-logMass(n, 2501), exact(k)-exact(2501); math.Abs(got-want) > 1e-9 {
			t.Errorf("k = %g: %g, want %g", k, got, want)
		}
	}
}
