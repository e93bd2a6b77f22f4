package core

import (
	"math"
	"slices"
	"strings"
)

// A Metric is a quantity that is measured for each replica at an iteration k. Built-in metrics and
// those of a [Gauge] differ in their [Descriptor] alone.
type Metric struct{ *Descriptor }

// A Descriptor is all that is known of a metric.
type Descriptor struct {
	Name   string // in scenarios, JSON and CSV
	Label  string // for an axis; it may hold mathematics between dollars
	Short  string // for the head of a column
	Higher bool   // a higher value is better
	// Summary says that the metric describes a finished run, and so can rank lanes.
	Summary bool
	// OnRequest says that the metric is costly: a history has it only if [Options] follows it.
	OnRequest bool
	// Unstrided says that the metric needs every point of a run, and is unknown under a stride.
	Unstrided bool
	// Partial says that a trial may lack the metric. Statistics cover those that have it.
	Partial bool
	// Of is the metric that this one averages over the last tenth of the run, if it does.
	Of Metric

	isGap bool
	slot  int // its place in a plan's Metrics
	tail  int // and among their tails
	// A metric that costs nothing is atHand. Any other is measured for all replicas of a group.
	atHand  func(g *group, r int) float64
	measure func(g *group, replicas Mask) Scalars
}

// The built-in metrics, in the order of their columns. Where f* is unknown, the gaps hold f itself.
var (
	GradNorm = builtIn(Descriptor{
		Name: "grad_norm", Label: "gradient norm ‖∇f(x)‖", Short: "‖∇f‖", Summary: true,
		atHand: (*group).gradNorm,
	})
	Drift = builtIn(Descriptor{
		Name: "drift", Label: "drift ‖x − x₀‖²", Short: "‖x−x0‖²", Summary: true,
		atHand: func(g *group, r int) float64 { return g.drift[r] },
	})
	Gap = builtIn(Descriptor{
		Name: "gap", Label: "gap f(x) − f*", Short: "gap", Summary: true, isGap: true,
		measure: func(g *group, replicas Mask) Scalars { return g.gaps(g.values(), replicas) },
	})
	EstimatorError = builtIn(Descriptor{
		Name: "estimator_error", Label: "estimator error ‖v − ∇f(x)‖", Short: "‖v−∇f‖", Summary: true,
		atHand: func(g *group, r int) float64 { return g.estimatorError[r] },
	})
	// Calls are those spent up to and including v_k.
	Calls = builtIn(Descriptor{
		Name: "sfo", Label: "oracle calls", Short: "calls", Summary: true,
		atHand: func(g *group, r int) float64 { return g.calls[r] },
	})
	PeakBatch = builtIn(Descriptor{
		Name: "peak_batch", Label: "largest batch so far", Short: "peak batch", Summary: true,
		atHand: func(g *group, r int) float64 { return g.peakBatch[r] },
	})
	// MeanGradNorm is over x_0 … x_k.
	MeanGradNorm = builtIn(Descriptor{
		Name: "mean_grad_norm", Label: "mean of ‖∇f‖ so far", Short: "mean ‖∇f‖", Summary: true,
		atHand: func(g *group, r int) float64 {
			norms, _ := g.gradientSums(r)
			return (norms + g.gradNorm(r)) / float64(g.K+1)
		},
	})
	// MeanGradNormSq is over x_0 … x_{k−1}.
	MeanGradNormSq = builtIn(Descriptor{
		Name: "mean_grad_norm_sq", Label: "mean of ‖∇f‖² so far", Short: "mean ‖∇f‖²", Summary: true,
		atHand: func(g *group, r int) float64 {
			_, squares := g.gradientSums(r)
			return squares / float64(g.K)
		},
	})
	GapUniformMean = builtIn(Descriptor{
		Name: "gap_uniform_mean", Label: "gap at the uniform mean", Short: "gap at the mean x", Summary: true, OnRequest: true, isGap: true,
		measure: gapAtMean(uniformMean),
	})
	GapStepMean = builtIn(Descriptor{
		Name: "gap_step_mean", Label: "gap at the step-weighted mean", Short: "gap at the step-weighted x", Summary: true, OnRequest: true, isGap: true,
		measure: gapAtMean(stepMean),
	})
	GapLinearMean = builtIn(Descriptor{
		Name: "gap_linear_mean", Label: "gap at the linearly weighted mean", Short: "gap at the k-weighted x", Summary: true, OnRequest: true, isGap: true,
		measure: gapAtMean(linearMean),
	})
	// BatchSize is that of the batch that formed v_k.
	BatchSize = builtIn(Descriptor{
		Name: "batch", Label: "batch size", Short: "batch",
		atHand: func(g *group, r int) float64 { return g.batch[r] },
	})
	Step = builtIn(Descriptor{
		Name: "step", Label: "step γ", Short: "step",
		atHand: func(g *group, r int) float64 { return g.Step[r] },
	})
	Mix = builtIn(Descriptor{
		Name: "mix", Label: "mix a", Short: "mix",
		atHand: func(g *group, r int) float64 { return g.Mix[r] },
	})
	// NoiseLevel is √(B²‖x_k − x_0‖² + G²).
	NoiseLevel = builtIn(Descriptor{
		Name: "noise_level", Label: "noise level √(B²‖x−x0‖²+G²)", Short: "noise level",
		atHand: func(g *group, r int) float64 { return math.Sqrt(g.stage.Model.Variance(g.drift[r])) },
	})
	MinGradNorm = builtIn(Descriptor{
		Name: "min_grad_norm", Label: "least ‖∇f‖ so far", Short: "least ‖∇f‖", Summary: true, Unstrided: true,
		atHand: func(g *group, r int) float64 { return min(g.gradNorm(r), g.minGradNorm[r]) },
	})
	TailGradNorm = builtIn(tailOf(GradNorm))
	TailGap      = builtIn(tailOf(Gap))
	// OracleVariance is E‖g(x_k, ξ) − ∇f(x_k)‖², estimated from unbilled single samples.
	OracleVariance = builtIn(Descriptor{
		Name: "oracle_variance", Label: "measured variance of the oracle", Short: "variance", OnRequest: true,
		measure: (*group).probeVariance,
	})
	// Companion is ‖x_k − y_k‖, for the companion y of Jiang et al.'s Lemma 5. Following it costs
	// up to two full gradients an update.
	Companion = builtIn(Descriptor{
		Name: "companion", Label: "distance to the companion ‖x − y‖", Short: "‖x−y‖", OnRequest: true,
		atHand: (*group).companionDistance,
	})
)

var builtIns Metrics

func builtIn(d Descriptor) Metric {
	builtIns = builtIns.with(d)
	return builtIns[len(builtIns)-1]
}

// tailOf describes the mean of a metric over the last tenth of the run, which is unknown before it.
func tailOf(m Metric) Descriptor {
	return Descriptor{
		Name: "tail_" + m.Name, Label: m.Short + " over the last tenth", Short: "tail " + m.Short,
		Higher: m.Higher, Summary: true, Of: m, isGap: m.isGap,
	}
}

// String is the metric's name.
func (m Metric) String() string { return m.Name }

// IsZero reports whether m is no metric at all.
func (m Metric) IsZero() bool { return m.Descriptor == nil }

// IsGap reports whether the metric is f − f*: at the iterate, at a mean of the iterates, or over the tail.
func (m Metric) IsGap() bool { return m.isGap }

// Titles are the metric's Label and Short on a problem with these constants. While f* is unknown,
// a gap is called f.
func (m Metric) Titles(c Constants) (label, short string) {
	if !m.isGap || c.FStar.Known {
		return m.Label, m.Short
	}
	itself := strings.NewReplacer(Gap.Label, "f(x)", "gap", "f")
	return itself.Replace(m.Label), itself.Replace(m.Short)
}

// Metrics are those of a plan: the built-in ones, and then its own.
type Metrics []Metric

// BuiltIn lists the metrics that every plan has.
func BuiltIn() Metrics { return slices.Clip(builtIns) }

func (ms Metrics) with(d Descriptor) Metrics {
	d.slot, d.tail = len(ms), len(ms.tails())
	return append(slices.Clip(ms), Metric{&d})
}

func (ms Metrics) tails() Metrics {
	return slices.DeleteFunc(slices.Clone(ms), func(m Metric) bool { return m.Of.IsZero() })
}

// Named finds a metric by its name.
func (ms Metrics) Named(name string) (Metric, bool) {
	if i := slices.IndexFunc(ms, func(m Metric) bool { return m.Name == name }); i >= 0 {
		return ms[i], true
	}
	return Metric{}, false
}

// Own keeps the metrics that are not built in.
func (ms Metrics) Own() Metrics { return ms[len(builtIns):] }

// Summary keeps the metrics that describe a finished run.
func (ms Metrics) Summary() Metrics {
	return slices.DeleteFunc(slices.Clone(ms), func(m Metric) bool { return !m.Summary })
}

// Names lists the metrics' names.
func (ms Metrics) Names() []string {
	names := make([]string, len(ms))
	for i, m := range ms {
		names[i] = m.Name
	}
	return names
}
