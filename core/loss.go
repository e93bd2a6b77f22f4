package core

import "errors"

// LossSampler is a standalone [Sampler] that can give the mean loss of a batch too.
type LossSampler interface {
	// SampleLosses draws the batch that Sample would, and writes each replica's mean loss at x.
	SampleLosses(dst *Scalars, b *Batch, x *Block) error
}

// RowLossEvaluator is a [RowEvaluator] that can give the mean loss of its rows too.
type RowLossEvaluator interface {
	RowLosses(dst *Scalars, b *RowBatch, x *Block)
}

// ErrNoLosses ends a run whose method asks for a batch's loss in vain.
var ErrNoLosses = errors.New("the method asks for the loss of a batch, which this problem and noise do not give")

// answerLosses gives f itself under an added noise and for an exact batch, and asks the sampler otherwise.
func (o *Oracle) answerLosses(q *Request, purpose uint64) {
	g, model := o.g, &o.g.stage.Model
	var exact Mask
	for r, size := range o.batch.Size[:g.X.Width] {
		if size > 0 && (!model.Standalone || model.Exact(size)) {
			exact |= 1 << r
			o.batch.Size[r] = 0
		}
	}
	for i, point := range q.Points {
		losses := q.Means[i].Data[:point.Width]
		if o.batch.Size != (Scalars{}) {
			g.pack.heed(o.sampleLosses(purpose, point))
			copy(losses, o.losses[:])
		}
		if exact != 0 {
			g.pack.heed(g.spareEvaluator(&g.elsewhere, point.Width).evaluator.Values(&o.losses, point))
		}
		for r := range exact.All() {
			losses[r] = o.losses[r]
		}
	}
}

func (o *Oracle) sampleLosses(purpose uint64, x *Block) error {
	sampler, ok := o.g.source.samplerFor(&o.batch, &o.g.roots, o.g.K, purpose).Sampler.(LossSampler)
	if !ok {
		return ErrNoLosses
	}
	err := sampler.SampleLosses(&o.losses, &o.batch, x)
	o.g.Constraint().addPenalty(&o.losses, x)
	return err
}
