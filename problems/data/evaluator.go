package data

import (
	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/core/vec"
)

const (
	// chunkRows is how many rows the loss takes at a time. As a multiple of 4, it keeps a replica's
	// bits apart from the sizes of its neighbours' batches.
	chunkRows = 64
	// pollWork is about how many entries are read between two polls for an interrupt.
	pollWork = 1 << 18
)

// evaluator computes an objective and its minibatch gradients for the blocks of one width. For
// each chunk of rows it forms the scores z = Ax, has the loss give their slopes, and adds Aᵀ·slopes.
type evaluator struct {
	*objective
	losses [formula.Value | formula.Gradient + 1]*formula.LossEvaluator // made when first needed

	z, targets, counts, slopes *vec.Block // of a chunk; a count is 1, or 0 past the end of a batch
	offset, slopeSum, l2s      vec.Scalars
	rows                       [chunkRows * vec.Width]int32
	drawn                      vec.Rows
	share                      vec.Scalars // of a row in the mean of the present batch
	longest                    int         // of the replicas' batches
	holdsBatch                 bool        // the chunk is the whole of the present batch, so another point or lane can use it

	interrupted func() bool // may be nil
	stopped     bool
	rowWork     int // of a row
	work        int // since the last poll
}

func (o *objective) evaluator(width int) *evaluator {
	chunk := func() *vec.Block { return vec.NewBlock(chunkRows, width) }
	return &evaluator{
		objective: o, l2s: vec.Splat(o.l2), rowWork: rowOverhead + len(o.a.Value)/len(o.y),
		z: chunk(), targets: chunk(), counts: chunk(), slopes: chunk(),
	}
}

// jointEvaluator is for a typed loss, which may have a domain to leave.
type jointEvaluator struct{ *evaluator }

// ValuesAndGradients implements [core.JointEvaluator].
func (e jointEvaluator) ValuesAndGradients(values *core.Scalars, gradients, x *core.Block) {
	e.overAllRows(formula.Value|formula.Gradient, values, gradients, x)
}

// SetInterrupt implements [core.Interruptible].
func (e *evaluator) SetInterrupt(interrupted func() bool) { e.interrupted = interrupted }

// Values implements [core.Evaluator].
func (e *evaluator) Values(dst *core.Scalars, x *core.Block) {
	e.overAllRows(formula.Value, dst, nil, x)
}

// Gradients implements [core.Evaluator].
func (e *evaluator) Gradients(dst, x *core.Block) { e.overAllRows(formula.Gradient, nil, dst, x) }

func (e *evaluator) overAllRows(results formula.Results, values *vec.Scalars, gradients, x *vec.Block) {
	loss, n := e.begin(results, gradients, x), len(e.y)
	for i := range e.resize(min(n, chunkRows)).counts.Data {
		e.counts.Data[i] = 1
	}
	for from := 0; from < n && !e.stopped; from += chunkRows {
		rows := e.takeConsecutive(from, min(chunkRows, n-from))
		e.a.Apply(e.z, rows, x)
		e.addLoss(loss, gradients != nil)
		if gradients != nil {
			e.a.AddTransposed(gradients, rows, e.slopes)
		}
		e.spend(len(e.z.Data))
	}
	e.finish(loss, new(vec.Splat(1/float64(n))), values, gradients, x)
}

// RowGradients implements [core.RowEvaluator].
func (e *evaluator) RowGradients(b *core.RowBatch, queries []core.Query) {
	batches := e.takeBatch(b)
	isPlain := e.loss != Typed && len(e.a.shifted) == 0 && 0 < e.longest && e.longest <= chunkRows
	for _, q := range queries {
		if isPlain { // the mean and the l2 term then come with the product
			e.scoreDrawn(batches, 0, q.X)
			e.addLoss(e.lossAt(formula.Gradient, q.X), true)
			e.drawn.BlendTransposed(q.Mean, &e.share, e.slopes, &e.l2s, q.X)
			continue
		}
		loss := e.begin(formula.Gradient, q.Mean, q.X)
		for from := 0; from < e.longest && !e.stopped; from += chunkRows {
			e.scoreDrawn(batches, from, q.X)
			e.addLoss(loss, true)
			e.drawn.AddTransposed(q.Mean, e.slopes)
		}
		if e.stopped {
			return
		}
		e.finish(loss, &e.share, nil, q.Mean, q.X)
	}
}

// RowLosses writes to dst the mean loss of each replica's rows at x, with the l2 term.
func (e *evaluator) RowLosses(dst *core.Scalars, b *core.RowBatch, x *core.Block) {
	batches := e.takeBatch(b)
	loss := e.begin(formula.Value, nil, x)
	for from := 0; from < e.longest && !e.stopped; from += chunkRows {
		e.scoreDrawn(batches, from, x)
		e.addLoss(loss, false)
	}
	e.finish(loss, &e.share, dst, nil, x)
}

// takeBatch returns each replica's rows.
func (e *evaluator) takeBatch(b *core.RowBatch) (batches [][]int32) {
	e.interrupted, e.stopped, batches = b.Interrupted, false, b.Rows[:e.z.Width]
	if b.Again {
		return batches
	}
	e.holdsBatch, e.longest = false, 0
	for r, rows := range batches {
		e.share[r], e.longest = 1/float64(max(1, len(rows))), max(e.longest, len(rows))
	}
	return batches
}

// takeConsecutive makes a chunk of count rows for every replica, and returns their list.
func (e *evaluator) takeConsecutive(from, count int) []int32 {
	targets, w := e.resize(count).targets.Data, e.z.Width
	if w == vec.Width {
		for i, y := range e.y[from:][:count] {
			row := (*vec.Scalars)(targets[i*vec.Width:])
			e.rows[i], row[0], row[1], row[2], row[3], row[4], row[5], row[6], row[7] = int32(from+i), y, y, y, y, y, y, y, y
		}
		return e.rows[:count]
	}
	for i, y := range e.y[from:][:count] {
		for at := i * w; at < (i+1)*w; at++ {
			e.rows[at], targets[at] = int32(from+i), y
		}
	}
	return e.rows[:count*w]
}

// takeDrawn makes the next chunk of each replica's batch, padded to a multiple of 4 rows.
func (e *evaluator) takeDrawn(batches [][]int32, from int) {
	count := min(chunkRows, (e.longest-from+3)/4*4)
	targets := e.resize(count).targets.Data
	list, counts, y := e.rows[:len(targets)], e.counts.Data[:len(targets)], e.y
	for at, rows := range batches {
		for _, row := range rows[min(from, len(rows)):min(from+count, len(rows))] {
			list[at], targets[at], counts[at] = row, y[row], 1
			at += len(batches)
		}
		for ; at < len(list); at += len(batches) {
			list[at], targets[at], counts[at] = vec.NoRow, 0, 0
		}
	}
	e.drawn.Gather(&e.a.Sparse, list, len(batches))
	e.holdsBatch = e.longest <= chunkRows
}

// scoreDrawn sets z for the next chunk of the batches.
func (e *evaluator) scoreDrawn(batches [][]int32, from int, x *vec.Block) {
	if !e.holdsBatch {
		e.takeDrawn(batches, from)
	}
	e.drawn.Apply(e.z, x)
	e.spend(len(e.z.Data))
}

func (e *evaluator) resize(rows int) *evaluator {
	e.holdsBatch = false
	for _, b := range [...]*vec.Block{e.z, e.targets, e.counts, e.slopes} {
		b.Dim, b.Data = rows, b.Data[:rows*b.Width]
	}
	return e
}

func (e *evaluator) spend(rows int) {
	e.work += rows * e.rowWork
	if e.work > pollWork {
		e.work = 0
		e.poll()
	}
}

func (e *evaluator) poll() bool {
	e.stopped = e.stopped || e.interrupted != nil && e.interrupted()
	return e.stopped
}

// begin starts a sum over rows.
func (e *evaluator) begin(results formula.Results, gradients, x *vec.Block) *formula.LossEvaluator {
	e.offset, e.slopeSum, e.stopped = vec.Scalars{}, vec.Scalars{}, false
	for _, j := range e.a.shifted {
		for r, v := range x.Data[j*x.Width:][:x.Width] {
			e.offset[r] += float64(e.a.shift[j] * v)
		}
	}
	if gradients != nil {
		gradients.Zero()
	}
	return e.lossAt(results, x)
}

// lossAt is nil for the logistic gradient, which has a kernel.
func (e *evaluator) lossAt(results formula.Results, x *vec.Block) *formula.LossEvaluator {
	if e.loss == Logistic && results == formula.Gradient {
		return nil
	}
	if e.losses[results] == nil {
		e.losses[results] = e.compiled.Evaluator(x.Width, results)
		e.losses[results].SetInterrupt(e.poll)
	}
	e.losses[results].Begin(x)
	return e.losses[results]
}

// addLoss takes in the chunk whose sparse scores are in z, and sets its slopes if they are wanted.
func (e *evaluator) addLoss(loss *formula.LossEvaluator, wantSlopes bool) {
	isShifted := len(e.a.shifted) > 0
	if isShifted {
		for row := e.z.Data; len(row) > 0; row = row[e.z.Width:] {
			for r, offset := range e.offset[:e.z.Width] {
				row[r] -= offset
			}
		}
	}
	if !wantSlopes {
		loss.Add(nil, e.z, e.targets, e.counts)
		return
	}
	if loss == nil {
		vec.LogisticSlopes(e.slopes, e.targets, e.z) // with the formula's bits
	} else {
		loss.Add(e.slopes, e.z, e.targets, e.counts)
	}
	if isShifted {
		var sums vec.Scalars
		e.slopes.Sums(&sums)
		for r, sum := range sums {
			e.slopeSum[r] += sum
		}
	}
}

// finish turns the sums over rows into means, of which each row has this share, and adds the l2 term.
func (e *evaluator) finish(loss *formula.LossEvaluator, share, values *vec.Scalars, gradients, x *vec.Block) {
	if loss != nil {
		loss.Finish(values, gradients)
	}
	w := x.Width
	weightsOf := func(b *vec.Block) *vec.Block { return &vec.Block{Dim: e.a.Cols, Width: w, Data: b.Data[:e.a.Cols*w]} }
	if values != nil {
		var normSq vec.Scalars
		weightsOf(x).SquaredNorms(&normSq)
		for r := range w {
			values[r] = float64(values[r]*share[r]) + float64(e.l2/2*normSq[r])
		}
	}
	if gradients != nil {
		for _, j := range e.a.shifted {
			for r, sum := range e.slopeSum[:w] {
				gradients.Data[j*w+r] -= float64(sum * e.a.shift[j])
			}
		}
		weightsOf(gradients).Blend(share, weightsOf(gradients), &e.l2s, weightsOf(x))
		for at := e.a.Cols * w; at < len(gradients.Data); at++ { // the extra unknowns
			gradients.Data[at] *= share[at%w]
		}
	}
}
