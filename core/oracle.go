package core

import "errors"

// The purposes for which a replica draws random numbers at one iteration. Saved scenarios depend
// on these values.
const (
	purposeBatch  = 0
	purposeRedraw = 1
	purposeCoin   = 2
	purposeProbe  = 3
	purposeRule   = 4
)

// Oracle gives an estimator its batches, and bills them. An estimator draws once for each replica
// in an update. The blocks returned may be overwritten, and are valid until the next draw.
type Oracle struct {
	g        *group
	among    Mask
	batch    Batch
	epochs   Epochs
	losses   Scalars
	queries  [2]Query // at x and at the point before it
	mean     *Block   // that of the first, unless an update has given its own
	anywhere [2]Query
}

// Gradient draws a batch ξ of the lane's size and returns g(x_{k+1}, ξ).
func (o *Oracle) Gradient() *Block { return o.Refresh(0) }

// GradientInto is Gradient with the result in dst, as are those of any further draws of this update.
func (o *Oracle) GradientInto(dst *Block) {
	o.queries[0].Mean = dst
	o.next(0, 1)
}

// Gradients draws one batch ξ of the lane's size and returns g(x_{k+1}, ξ) and g(x_k, ξ).
func (o *Oracle) Gradients() (now, before *Block) {
	if o.g.course.onePoint {
		o.g.pack.fail(errors.New("an estimator whose traits say OnePoint asked for the gradient at the previous point"))
	}
	o.next(0, 2)
	return o.queries[0].Mean, o.queries[1].Mean
}

// Refresh is Gradient with a batch of n, or of the lane's dynamic size if that is larger.
func (o *Oracle) Refresh(n float64) *Block {
	o.next(n, 1)
	return o.queries[0].Mean
}

// Toss tosses each replica's coin for this update, and returns those that show heads.
func (o *Oracle) Toss(probability float64) Mask {
	var heads Mask
	for r := range o.g.running.All() {
		coin := o.g.roots[r].At(uint64(o.g.K), purposeCoin)
		if coin.Float64() < probability {
			heads |= 1 << r
		}
	}
	return heads
}

// Among limits the following draws of this update to some replicas. The others are not billed,
// and their part of the result is meaningless.
func (o *Oracle) Among(replicas Mask) *Oracle {
	o.among = replicas
	return o
}

// next draws the batch of this update, and evaluates it at one or two points.
func (o *Oracle) next(refresh float64, points int) {
	g := o.g
	size, model := g.course.sizeAt(g.K, 0, refresh), &g.stage.Model
	alike := o.among&g.running == g.all && g.course.TargetVariance == 0 && g.plan.Budget == 0
	if !alike || model.Ordered || model.Exact(size) || size > model.MaxBatch {
		o.size(refresh)
		o.draw(purposeBatch, points)
		return
	}
	// The usual batch, which needs none of the care that size, bill and sampleAt take of each replica.
	g.formedBy.purpose = purposeBatch
	o.batch.Size.Fill(size)
	g.formedBy.size.Fill(size)
	g.batch.Fill(size)
	g.calls.Increase(size * float64(points))
	g.peakBatch.Raise(size)
	o.ask(purposeBatch, o.atIterates(points))
}

func (o *Oracle) size(refresh float64) {
	g := o.g
	o.batch.Size = Scalars{}
	size, dynamic := g.course.sizeAt(g.K, 0, refresh), g.course.TargetVariance > 0
	for r := range (o.among & g.running).All() {
		if dynamic {
			size = g.course.sizeAt(g.K, g.drift[r], refresh)
		}
		o.batch.Size[r] = size
	}
}

// draw bills the batch sizes already set, and evaluates the batch at one or two points.
func (o *Oracle) draw(purpose uint64, points int) {
	if o.bill(purpose, points) {
		o.sampleAt(purpose, o.atIterates(points))
	}
	o.batch.Epochs = nil
}

// bill reports whether any replica is left to draw for.
func (o *Oracle) bill(purpose uint64, points int) bool {
	g := o.g
	wanted, model, budgeted := o.among&g.running, &g.stage.Model, g.plan.Budget > 0
	for r := range wanted.All() {
		asked := o.batch.Size[r]
		size := model.Billed(asked)
		switch calls := size * float64(points); {
		case !model.drawable(asked):
			o.batch.Size[r] = 0
			g.lose(r, BatchTooLarge)
		case budgeted && !g.affords(r, calls):
			o.batch.Size[r] = 0
		default:
			g.calls[r], g.batch[r] = g.calls[r]+calls, size
			if size > g.peakBatch[r] {
				g.peakBatch[r] = size
			}
			if model.Ordered && !model.Exact(asked) {
				o.place(r, purpose, size)
			}
			if formsV(purpose) {
				g.formedBy.purpose, g.formedBy.size[r] = purpose, asked
			}
		}
	}
	return wanted&g.running&^g.spent != 0
}

// atIterates are the queries at x, and at the point before it.
func (o *Oracle) atIterates(points int) []Query {
	o.queries[0].Gradient, o.queries[1].Gradient = o.g.gradient, o.g.lastGradient
	return o.queries[:points]
}

// ask has the sampler answer the queries for the batch that is set.
func (o *Oracle) ask(purpose uint64, queries []Query) {
	g := o.g
	s := g.source.samplerFor(&o.batch, &g.roots, g.K, purpose)
	s.Sample(&o.batch, queries)
	g.pack.heed(s.failure())
}
