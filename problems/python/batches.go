package python

import (
	"errors"
	"sync"
)

// checkedBatches keeps the verdicts on batch sizes, since every change of a run asks again.
type checkedBatches struct {
	mu       sync.Mutex
	exact    bool // the loss is the mean of its rows, so any size will do
	verdicts map[int]error
}

type checkBatchRequest struct {
	Do   string `json:"do"`
	Size int    `json:"size"`
}

// CheckBatch refuses a batch size at which the batches' gradients do not average to the full one.
func (m *Model) CheckBatch(size int) error {
	b := &m.batches
	b.mu.Lock()
	defer b.mu.Unlock()
	verdict, known := b.verdicts[size]
	if known || b.exact || m.options.Unchecked {
		return verdict
	}
	c := newCall(checkBatchRequest{"check_batch", size})
	c.timeout = loadingFactor * m.options.Timeout
	err := m.pool.do(c, func() bool { return false })
	if err == nil {
		b.exact = len(c.reply[0]) > 0
	} else {
		verdict = m.named(err)
	}
	if _, refused := errors.AsType[refusal](err); refused || err == nil {
		if b.verdicts == nil {
			b.verdicts = map[int]error{}
		}
		b.verdicts[size] = verdict
	}
	return verdict
}
