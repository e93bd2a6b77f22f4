package report

import (
	"cmp"
	"slices"

	"driftscope/core"
	"driftscope/presets"
)

// Asked lists the curves that a scenario asks about: those that its lanes' bounds are on and its own
// metrics, after the one that ranks the lanes. It is empty if there is no bound and no such metric.
func Asked(built *presets.Built) (asked core.Metrics) {
	const most = 6
	var own core.Metrics
	for _, lane := range built.Plan.Lanes {
		if lane.Bound != nil {
			_, m := lane.Bound.Describe()
			own = append(own, m)
		}
	}
	own = append(own, built.Plan.Metrics.Own()...)
	if len(own) == 0 {
		return nil
	}
	for _, m := range slices.Insert(own, 0, built.RankBy) {
		curve := cmp.Or(m.Of, m)
		if !curve.Partial && !slices.Contains(asked, curve) && len(asked) < most {
			asked = append(asked, curve)
		}
	}
	return asked
}
