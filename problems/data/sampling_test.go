package data

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/coretest"
	"driftscope/core/noise"
	"driftscope/core/vec"
)

func query(x []float64, width int) core.Query {
	q := core.Query{X: core.NewBlock(len(x), width), Mean: core.NewBlock(len(x), width)}
	q.X.Broadcast(x)
	return q
}

func never() bool { return false }

// rowMoments returns the exact variance of one row's gradient, and mean ‖a‖².
func rowMoments(tb table, loss Loss, x []float64) (variance, meanNormSq float64) {
	n, mean := float64(len(tb.y)), make([]float64, len(x))
	for r, y := range tb.y {
		a := tb.a.RawRowView(r)
		slope := floats.Dot(a, x) - y
		if loss == Logistic {
			slope = -y / (1 + math.Exp(y*floats.Dot(a, x)))
		}
		floats.AddScaled(mean, slope/n, a)
		variance += slope * slope * floats.Dot(a, a) / n
		meanNormSq += floats.Dot(a, a) / n
	}
	return variance - floats.Dot(mean, mean), meanNormSq
}

func TestSamplingHasTheRightMeanAndVariance(t *testing.T) {
	const draws = 20000
	tb, x := randomTable(4, 25, 4, 0.4), []float64{1, -2, 0.5, 1, 0.3}
	for _, loss := range []Loss{LeastSquares, Logistic} {
		o := Options{Loss: loss, Standardize: true, Intercept: true, L2: 0.2}
		_, p := mustLoad(t, writeFile(t, tb.libsvm()), o, 0.1)
		variance, meanNormSq := rowMoments(tb.prepared(o), loss, x)

		model, _ := noise.Sampling{}.Model(p)
		if atStart, _ := rowMoments(tb.prepared(o), loss, p.Start); loss == LeastSquares {
			checkClose(t, "G²", model.G*model.G, 2*atStart)
			checkClose(t, "B", model.B, math.Sqrt2*(model.MeanSquare.Value-o.L2))
		} else {
			checkClose(t, "G²", model.G*model.G, meanNormSq)
			checkClose(t, "B", model.B, 0)
		}
		if bound := model.Variance(math.Pow(floats.Distance(x, p.Start, 2), 2)); variance > bound {
			t.Errorf("the variance %v is over its bound %v", variance, bound)
		}

		sampler, queries := noise.Sampling{}.Sampler(p, 3), []core.Query{query(x, 3)}
		batch := &core.Batch{Size: core.Scalars{1, 0, 7}, Streams: core.Streams{1, 2, 3}, Interrupted: never}
		truth, total := query(coretest.Gradient(p, x), 3).X, core.NewBlock(len(x), 3)
		var measured, errorSq, biasSq core.Scalars
		for range draws {
			sampler.Sample(batch, queries)
			queries[0].Mean.SquaredDistances(&errorSq, truth)
			floats.AddScaled(measured[:], 1./draws, errorSq[:])
			floats.AddScaled(total.Data, 1./draws, queries[0].Mean.Data)
		}
		total.SquaredDistances(&biasSq, truth)
		for _, r := range []int{0, 2} {
			if want := variance / batch.Size[r]; math.Abs(measured[r]/want-1) > 0.05 || biasSq[r] > 16*want/draws {
				t.Errorf("loss %d, batch %v: variance %v, want %v; squared bias %v", loss, batch.Size[r], measured[r], want, biasSq[r])
			}
		}
		if n := testing.AllocsPerRun(5, func() { sampler.Sample(batch, queries) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func TestBothPointsGetTheSameRows(t *testing.T) {
	_, p := mustLoad(t, writeFile(t, randomTable(5, 50, 2, 1).libsvm()), Options{})
	sample := func(queries ...core.Query) []float64 {
		noise.Sampling{}.Sampler(p, 1).Sample(&core.Batch{Size: core.Splat(3), Streams: core.Streams{9}, Interrupted: never}, queries)
		return queries[len(queries)-1].Mean.Data
	}
	if second, alone := sample(query([]float64{1, 2}, 1), query([]float64{3, 4}, 1)), sample(query([]float64{3, 4}, 1)); !slices.Equal(second, alone) {
		t.Errorf("%v as the second point, %v alone", second, alone)
	}
}

func TestAHugeBatchStopsWhenInterrupted(t *testing.T) {
	_, p := mustLoad(t, writeFile(t, "1,2\n3,4\n"), Options{})
	polls := 0
	batch := &core.Batch{Size: core.Splat(core.MaxSummedBatch), Interrupted: func() bool { polls++; return polls >= 2 }}
	if (noise.Sampling{}).Sampler(p, 8).Sample(batch, []core.Query{query(p.Start, 8)}); polls != 2 {
		t.Errorf("%d polls", polls)
	}
}

func TestStride(t *testing.T) {
	m := &Model{objective: objective{a: &matrix{Sparse: vec.Sparse{Cols: 20, Value: make([]float64, 2_000_000)}}, y: make([]float64, 100_000)}}
	for _, c := range [][2]int{{30, 1}, {150, 1}, {10_000, 100}, {30_000, 200}, {1e8, 20_000}} {
		if got := m.Stride(c[0]); got != c[1] {
			t.Errorf("%d iterations: stride %d, want %d", c[0], got, c[1])
		}
	}
}
