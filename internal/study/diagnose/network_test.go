package diagnose_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/noise"
)

const inputs, units = 12, 12

// A network is the logistic loss of Σ u_h tanh(w_h·a) on its rows a. x holds each w_h, and then u.
type network struct {
	core.Func
	rows [][]float64
}

func newNetwork(rows [][]float64) *network {
	n := &network{rows: rows}
	n.Value = func(x []float64) float64 { return n.mean(make([]float64, len(x)), x) }
	n.Gradient = func(dst, x []float64) { n.mean(dst, x) }
	return n
}

// add adds a share of one row's gradient to dst, and returns that share of its loss.
func (n *network) add(dst, x, a []float64, share float64) float64 {
	var hidden [units]float64
	for h := range hidden {
		hidden[h] = math.Tanh(floats.Dot(x[h*inputs:][:inputs], a))
	}
	u, label := x[units*inputs:], math.Copysign(1, a[0]*a[1])
	margin := label * floats.Dot(u, hidden[:])
	slope := -share * label / (1 + math.Exp(margin))
	for h, out := range hidden {
		floats.AddScaled(dst[h*inputs:][:inputs], slope*u[h]*(1-out*out), a)
		dst[units*inputs+h] += slope * out
	}
	return share * math.Log1p(math.Exp(-margin))
}

func (n *network) mean(dst, x []float64) (loss float64) {
	clear(dst)
	for _, a := range n.rows {
		loss += n.add(dst, x, a, 1/float64(len(n.rows)))
	}
	return loss
}

func (n *network) variance(x []float64) (sum float64) {
	mean := make([]float64, len(x))
	n.mean(mean, x)
	for _, a := range n.rows {
		g := make([]float64, len(x))
		n.add(g, x, a, 1)
		sum += math.Pow(floats.Distance(g, mean, 2), 2)
	}
	return sum / float64(len(n.rows))
}

func (n *network) Rows() int { return len(n.rows) }

func (n *network) RowNoise([]float64) core.NoiseModel {
	return core.NoiseModel{B: math.NaN(), G: math.NaN()}
}

func (n *network) RowEvaluator(_, _ int) core.RowEvaluator { return n }

func (n *network) RowGradients(b *core.RowBatch, queries []core.Query) {
	var x, gradient [units * (inputs + 1)]float64
	for _, q := range queries {
		for r, rows := range b.Rows[:q.X.Width] {
			q.X.Column(x[:], r)
			clear(gradient[:])
			for _, row := range rows {
				n.add(gradient[:], x[:], n.rows[row], 1/float64(len(rows)))
			}
			q.Mean.SetColumn(r, gradient[:])
		}
	}
}

// A random ray saturates the units, and one along a single u_h does not, so its variance is many times greater.
func TestBCoversANetworksOutputWeights(t *testing.T) {
	const rowCount, reach, runs = 48, 10, 2
	random := rand.New(rand.NewPCG(1, 1))
	normals := func(count int, scale float64) (x []float64) {
		for range count {
			x = append(x, scale*random.NormFloat64())
		}
		return x
	}
	net, start := newNetwork(slices.Collect(slices.Chunk(normals(rowCount*inputs, 1), inputs))), normals(units*(inputs+1), 0.15)
	far := slices.Clone(start)
	far[units*inputs] += reach
	for seed := range runs {
		built := build(t, scenario("name='convex'", "name='none'", seed))
		built.Plan.Problem, built.Plan.Noise = &core.Problem{Objective: net, Start: start}, noise.Sampling{}
		n := run(t, built).Noise
		if bound := n.B.High*n.B.High*reach*reach + n.G.High*n.G.High; bound < net.variance(far) {
			t.Errorf("seed %d: B = %v and G = %v allow a variance of %.4g, and it is %.4g", seed, n.B, n.G, bound, net.variance(far))
		}
	}
}
