package presets

import (
	"cmp"
	"fmt"
	"slices"

	"driftscope/core"
	"driftscope/presets/internal/literal"
)

func (b *Built) warn() {
	b.Warnings = slices.Concat(b.instance.Warnings, b.Scenario.dropped)
	events, n := b.Scenario.events, b.Plan.Iterations
	switch late := slices.IndexFunc(events, func(e Event) bool { return e.At > n }); {
	case late < 0:
	case late == len(events)-1:
		b.Warnings = append(b.Warnings, fmt.Sprintf("the event at %d is past the end of the run (%d iterations), and is ignored", events[late].At, n))
	default:
		b.Warnings = append(b.Warnings, fmt.Sprintf("the %d events from %d on are past the end of the run (%d iterations), and are ignored",
			len(events)-late, events[late].At, n))
	}
	if limit := b.Plan.DivergeAt; limit > 0 && limit < b.instance.StartGradNorm {
		b.Warnings = append(b.Warnings, fmt.Sprintf("diverge_at = %s is below the gradient norm at the start, %.3g, so trials are lost at once",
			literal.Number(limit), b.instance.StartGradNorm))
	}
	b.warnOfReplacement()
	if b.Scenario.View().XAxis == "epochs" && b.Plan.Problem.Rows() == 0 {
		b.Warnings = append(b.Warnings, "the problem has no rows, and so no epochs; the x axis counts oracle calls")
	}
	for i := range b.Plan.Lanes {
		given := slices.ContainsFunc(b.moments, func(m moment) bool { return m.settings.Lanes[i].Has("target_variance") })
		if given && !slices.ContainsFunc(b.stages, func(s *core.Stage) bool { return s.Lanes[i].TargetVariance > 0 }) {
			b.Warnings = append(b.Warnings, fmt.Sprintf(`lane %d has a target_variance, which does nothing without batch = "dynamic"`, i+1))
		}
	}
}

// warnOfReplacement names the lanes that pay for all the rows and still get a noisy gradient.
func (b *Built) warnOfReplacement() {
	for lane := range b.Plan.Lanes {
		for _, stage := range b.stages {
			m, c := &stage.Model, stage.Lanes[lane]
			if !m.Standalone || m.Rows == 0 || m.Ordered {
				continue
			}
			sizes := []float64{c.Batch, c.Method.Estimator.Traits().FirstBatch, cmp.Or(c.Lane.FirstBatch, c.Rates.FirstBatch)}
			if i := slices.IndexFunc(sizes, func(size float64) bool { return size > 1 && size >= m.Rows && !m.Exact(size) }); i >= 0 {
				b.Warnings = append(b.Warnings, fmt.Sprintf(`lane %d draws a batch of %s from %s rows with replacement, which is still noisy; `+
					`for the exact gradient write "full" for its size, or set noise.replace = false`, lane+1, literal.Number(sizes[i]), literal.Number(m.Rows)))
				break
			}
		}
	}
}
