package catalogue

import (
	"slices"

	"driftscope/core"
	"driftscope/presets/internal/literal"
)

// The keys that every lane has, unless its method has its own version.
var (
	stepScale = numberParameter("step_scale", 1, Positive, `multiplies the step; "auto" fits the first step to the problem`).
			orWord(literal.Auto).as(RoleStep)
	mixScale  = numberParameter("mix_scale", 1, Positive, "multiplies the mix, which is capped at 1").as(RoleMix)
	batchSize = wholeParameter("batch", 1, Between(1, core.MaxBatch), `samples in a batch; "dynamic" holds its variance at target_variance, and "full" is exact`).
			orWord(literal.Dynamic).orWord(literal.Full).orFormula().as(RoleBatch)
	firstBatch = wholeParameter("first_batch", 1, Between(1, core.MaxBatch), "samples for the first estimate, if more than in a batch").
			orWord(literal.Full).orFormula().as(RoleBatch)
	targetVariance = numberParameter("target_variance", 1, Positive, "the variance that a dynamic batch aims at")

	scheduledParameters = []Parameter{
		stepScale, mixScale,
		nameParameter("anneal", "none", []string{"none", "cosine", "linear"}, "takes the step down to 0 at k = N, after any warm-up"),
		wholeParameter("warmup", 0, Between(0, core.MaxIterations), "updates over which the step rises to the schedule's"),
	}
	laneParameters = []Parameter{
		batchSize, firstBatch.derivedFrom("the schedule's"), targetVariance,
		flagParameter("carry", false, "keep the estimate v when the estimator changes in mid-run"),
		textParameter("bound", KindFormula, "", "your own bound on the mean of bound_metric, in k, N, step, mix, batch and the constants"),
		{Name: "bound_metric", Kind: KindName, Choices: core.BuiltIn().Summary().Names(), Open: true, Help: "the metric that bound is on"},
		textParameter("label", KindText, "", "the lane's name in tables and legends").derivedFrom("the method, and what tells it from its twins"),
	}
	scheduledLaneParameters = slices.Concat(scheduledParameters, laneParameters)
)

// LaneParameters lists what a lane takes beside the parameters of its method and its schedule. One
// whose method sets its own step and mix takes fewer. The list is read-only.
func LaneParameters(scheduled bool) []Parameter {
	if scheduled {
		return slices.Clip(scheduledLaneParameters)
	}
	return slices.Clip(laneParameters)
}

// YieldingKeys are the keys of a lane that give way to a parameter of the same name.
var YieldingKeys = []string{"anneal", "warmup", "bound", "bound_metric"}

// Batch is the size of a batch, with [core.FullBatch] for "full".
func (a Arguments) Batch(name string) float64 {
	if a.Text(name) == literal.Full {
		return core.FullBatch
	}
	return a.Number(name)
}
