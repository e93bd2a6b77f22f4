package core

import (
	"cmp"
	"math"
)

// A Gauge measures metrics that are not built in, such as a held-out loss. It is shared by goroutines.
type Gauge interface {
	// Meter returns a meter for blocks of this shape, for use by one goroutine.
	Meter(dim, width int) Meter
}

// A Meter measures a gauge's metrics for all replicas of a block: at a history's points, at the
// measured points of the last tenth (at most about a hundred, unless a stride chose them) and at the end.
type Meter interface {
	// Measure writes to dst[i] the gauge's i-th metric. An error ends the run.
	Measure(dst []Scalars, at *Site) error
}

// A Site is where replicas stand when they are measured. A meter may write to its Scratch alone.
type Site struct {
	*State
	Start, Gradient *Block
	Course          *Course
	// Wanted are the replicas whose results count. The others may hold NaN.
	Wanted Mask
	// Interrupted is that of [Batch].
	Interrupted func() bool
}

// F is f(x), which can cost as much as a gradient.
func (s *Site) F() Scalars { return s.group.values() }

// WithGauge adds a gauge's metrics, each with its mean over the last tenth. Of a descriptor it
// takes the name, the titles and the direction. One with no name is measured and left out.
func (ms Metrics) WithGauge(gauge Gauge, descriptors ...Descriptor) Metrics {
	shared := &gauged{gauge, len(descriptors)}
	for i, d := range descriptors {
		if d.Name == "" {
			continue
		}
		ms = ms.with(Descriptor{
			Name: d.Name, Label: cmp.Or(d.Label, d.Name), Short: cmp.Or(d.Short, d.Name), Higher: d.Higher, Summary: true,
			measure: func(g *group, _ Mask) Scalars { return g.read(shared)[i] },
		})
		ms = ms.with(tailOf(ms[len(ms)-1]))
	}
	return ms
}

// gauged is a gauge of so many metrics.
type gauged struct {
	Gauge
	metrics int
}

// A reading is a group's meter for one gauge, with what it gave last.
type reading struct {
	Meter
	values []Scalars
	visit  int // the pack's, when they were measured
}

// read measures a gauge's metrics, once at each point.
func (g *group) read(gauge *gauged) []Scalars {
	r := g.readings[gauge]
	if r == nil {
		r = &reading{Meter: gauge.Meter(g.X.Dim, g.X.Width), values: make([]Scalars, gauge.metrics), visit: -1}
		g.readings[gauge] = r
	}
	if r.visit != g.pack.visit {
		r.visit = g.pack.visit
		g.site = Site{
			State: &g.State, Start: g.start, Gradient: g.gradient, Course: g.course,
			Wanted: g.running, Interrupted: g.oracle.batch.Interrupted,
		}
		g.pack.heed(r.Measure(r.values, &g.site))
	}
	return r.values
}

// CallsToTarget is the name of the metric that [Metrics.WithTarget] adds.
const CallsToTarget = "calls_to_target"

// WithTarget adds the oracle calls that a trial has spent when a metric is first measured at this
// level or better. The metric must not be the mean of a tail, and no gauge may be added after it.
func (ms Metrics) WithTarget(of Metric, level float64) Metrics {
	slot := len(ms)
	return ms.with(Descriptor{
		Name: CallsToTarget, Label: "oracle calls to the target", Short: "calls to target", Summary: true, Partial: true, Unstrided: of.Unstrided,
		measure: func(g *group, replicas Mask) Scalars {
			calls, waiting := g.measured[slot], Mask(0)
			for r := range replicas.All() {
				if math.IsNaN(calls[r]) {
					waiting |= 1 << r
				}
			}
			g.refresh(waiting)
			values := g.valuesOf(of, waiting)
			for r := range waiting.All() {
				if of.Higher && values[r] >= level || !of.Higher && values[r] <= level {
					calls[r] = g.calls[r]
				}
			}
			return calls
		},
	})
}
