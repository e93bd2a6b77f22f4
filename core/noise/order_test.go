package noise

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/core/method/typed"
	"driftscope/core/schedule"
	"driftscope/core/vec"
)

// ledger is a finite sum that notes the batches of its one replica.
type ledger struct {
	core.Func
	rows    int
	batches *[][]int32
}

func (l ledger) Rows() int                               { return l.rows }
func (ledger) RowNoise([]float64) core.NoiseModel        { return core.NoiseModel{} }
func (l ledger) RowEvaluator(int, int) core.RowEvaluator { return l }
func (l ledger) RowGradients(b *core.RowBatch, _ []core.Query) {
	*l.batches = append(*l.batches, slices.Clone(b.Rows[0]))
}

// drawn lists the rows that a lane takes in ten updates, in a run that is rewound once.
func drawn(t *testing.T, order Order, m core.Method, batch float64) []int32 {
	t.Helper()
	var batches [][]int32
	flat := core.Func{Value: func([]float64) float64 { return 0 }, Gradient: func(_, _ []float64) {}}
	run, err := core.NewRun(core.Plan{
		Problem: &core.Problem{Objective: ledger{flat, 7, &batches}, Start: []float64{0}}, Noise: Sampling{Order: order}, Iterations: 10,
		Lanes: []core.Lane{{Method: m, Schedule: schedule.Constant{Step: 1}, Batch: batch}},
	}, core.Options{})
	if err != nil {
		t.Fatal(err)
	}
	advance := func(k int) {
		if err := run.Advance(t.Context(), k); err != nil {
			t.Fatal(err)
		}
	}
	var saved core.Snapshot
	advance(4)
	run.Save(&saved)
	before := len(batches)
	advance(8)
	run.Restore(&saved)
	batches = batches[:before]
	advance(10)
	return slices.Concat(slices.CompactFunc(batches, slices.Equal)...) // a batch may be evaluated again
}

func TestBatchesRunThroughEpochs(t *testing.T) {
	sam, err := typed.Rule{Move: "x -= grad(x + v)", Estimate: "v = grad(x + g)"}.Compile()
	if err != nil {
		t.Fatal(err)
	}
	inFile := []int32{0, 1, 2, 3, 4, 5, 6}
	for _, order := range []Order{Reshuffle, Once, Cyclic} {
		rows := drawn(t, order, method.SGD(), 3)
		epochs := slices.Collect(slices.Chunk(rows[:28], 7))
		for _, epoch := range epochs {
			if !slices.Equal(slices.Sorted(slices.Values(epoch)), inFile) {
				t.Errorf("order %d has the epoch %v", order, epoch)
			}
		}
		if slices.Equal(epochs[0], epochs[3]) != (order != Reshuffle) || slices.Equal(epochs[0], inFile) != (order == Cyclic) {
			t.Errorf("order %d has the epochs %v", order, epochs)
		}
		for _, other := range [][]int32{drawn(t, order, method.STORM(), 10), drawn(t, order, method.SPIDER(3, 5), 3), drawn(t, order, sam.Method("sam", nil), 3)} {
			if !slices.Equal(other[:len(rows)], rows) {
				t.Errorf("order %d: one lane takes %v, and another %v", order, rows, other)
			}
		}
	}
}

func TestEveryOrderOfAFewRowsIsAsLikely(t *testing.T) {
	const rows, orders, each = 4, 24, 200
	counts, random := map[string]float64{}, vec.NewStream(1, 0)
	for range orders * each {
		p := newPermutation(rows, &random)
		counts[fmt.Sprint(p.at(0), p.at(1), p.at(2), p.at(3))]++
	}
	chiSquared := 0.0
	for _, count := range counts {
		chiSquared += (count - each) * (count - each) / each
	}
	if len(counts) != orders || chiSquared > (distuv.ChiSquared{K: orders - 1}).Quantile(0.9999) {
		t.Errorf("χ² = %g for %v", chiSquared, counts)
	}
}

func TestALongPermutationTakesEachRowOnceAndKeepsNoNeighbours(t *testing.T) {
	const rows = 100_003
	random := vec.NewStream(1, 0)
	p, seen, distance := newPermutation(rows, &random), make([]bool, rows), make([]float64, rows)
	for place := range uint64(rows) {
		row, next := p.at(place), p.at((place+1)%rows)
		seen[row], distance[place] = true, float64(max(row, next)-min(row, next))/rows
	}
	if slices.Contains(seen, false) {
		t.Error("a row is left out")
	}
	checkMean(t, "the distance between successive rows", distance, 1.0/3)
}
