package python

import (
	"slices"

	"driftscope/core"
)

var _ core.Gauge = (*Model)(nil)

// Descriptors are those of the metrics that the model measures as a [core.Gauge].
func (m *Model) Descriptors() []core.Descriptor {
	descriptors := make([]core.Descriptor, len(m.Metrics))
	for i, name := range m.Metrics {
		descriptors[i].Name = name
	}
	return descriptors
}

// Meter implements [core.Gauge].
func (m *Model) Meter(_, _ int) core.Meter { return meter{m} }

// A meter sends all the points of a block in one request.
type meter struct{ model *Model }

type metricsRequest struct {
	Do string `json:"do"`
}

func (m meter) Measure(dst []core.Scalars, at *core.Site) error {
	replicas := slices.Collect(at.Wanted.All())
	if len(replicas) == 0 {
		return nil
	}
	var xs []byte
	for _, r := range replicas {
		xs = m.model.appendColumn(xs, at.X, r)
	}
	c := newCall(metricsRequest{"metrics"}, xs)
	if err := m.model.do(c, at.Interrupted); err != nil {
		return err
	}
	for i, value := range numbersOf[float64](c.reply[0]) { // a row for each point
		dst[i%len(dst)][replicas[i/len(dst)]] = value
	}
	return nil
}
