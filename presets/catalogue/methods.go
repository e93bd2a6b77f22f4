package catalogue

import (
	"math"

	"driftscope/core"
	"driftscope/core/method"
	"driftscope/presets/internal/literal"
)

var (
	someMemory = []Assignment{{"mix", Number(0.1)}}
	autoScaled = []Assignment{{"step_scale", Text(literal.Auto)}}

	clipNorm = numberParameter("clip", 0, Positive, "the longest that v may be in a move").
			fitted("about half the first gradient, but above the noise", Scales.clip).as(RoleMain)
	refreshPeriod      = wholeParameter("period", 50, Between(1, core.MaxIterations), "updates from one refresh to the next").as(RoleMain)
	refreshBatch       = wholeParameter("refresh_batch", 100, Between(1, core.MaxBatch), "samples in a refresh").orWord(literal.Full).as(RoleBatch)
	refreshProbability = numberParameter("refresh_probability", 0.02, fraction, "the chance that an update refreshes v").as(RoleMain)
)

func fixedMethod(build func() core.Method) func(Arguments) core.Method {
	return func(Arguments) core.Method { return build() }
}

// stepBy suggests a step that does not depend on the method's parameters.
func stepBy(suggest func(Scales) float64) func(Scales, Arguments) float64 {
	return func(t Scales, _ Arguments) float64 { return suggest(t) }
}

var methods = Listing[Method]{
	{
		Entry: Entry{
			Name: "sgd", Summary: "stochastic gradient descent", Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ v",
		},
		Step: stepBy(Scales.DescentStep), Build: fixedMethod(method.SGD),
	},
	{
		Entry: Entry{
			Name: "sgdm", Summary: "SGD along a moving average of gradients", Schedule: "constant",
			Formula: "v ← (1 − a) v + a g(x, ξ);  x ← x − γ v",
		},
		UsesMix: true, Defaults: someMemory, Step: stepBy(Scales.DescentStep), Build: fixedMethod(method.SGDM),
	},
	{
		Entry: Entry{
			Name: "storm", Summary: "momentum corrected for the move, which reduces variance", Schedule: "constant",
			Source:  "Cutkosky and Orabona 2019; " + paperB,
			Formula: "v ← g(x, ξ) + (1 − a)(v − g(x_prev, ξ));  x ← x − γ v",
		},
		UsesMix: true, Defaults: someMemory, Step: stepBy(Scales.DescentStep), Build: fixedMethod(method.STORM),
	},
	{
		Entry: Entry{
			Name: "nsgd", Summary: "SGD with every move of length γ", Source: paperA, Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ v/‖v‖",
		},
		Normalized: true, Step: stepBy(Scales.noisyLength), Build: fixedMethod(method.NSGD),
	},
	{
		Entry: Entry{
			Name: "nsgdm", Summary: "normalized SGD with momentum", Source: "Upadhyay Thm 3 and Thm 4", Schedule: "bg0-momentum",
			Formula: "v ← (1 − a) v + a g(x, ξ);  x ← x − γ v/‖v‖",
		},
		UsesMix: true, Defaults: autoScaled, Normalized: true, Step: stepBy(Scales.length), PickSchedule: Scales.momentumSchedule, Build: fixedMethod(method.NSGDM),
	},
	{
		Entry: Entry{
			Name: "nstorm", Summary: "normalized STORM", Source: "Upadhyay Thm 5", Schedule: "bounded-storm",
			Formula: "v ← g(x, ξ) + (1 − a)(v − g(x_prev, ξ));  x ← x − γ v/‖v‖",
		},
		UsesMix: true, Defaults: autoScaled, Normalized: true, Step: stepBy(Scales.length), PickSchedule: Scales.stormSchedule, Build: fixedMethod(method.NSTORM),
	},
	{
		Entry: Entry{
			Name: "clipped-sgd", Summary: "SGD whose long gradients are cut to a length", Source: "Zhang et al. 2019", Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ min(1, clip/‖v‖) v", Parameters: []Parameter{clipNorm},
		},
		Step:  stepBy(Scales.DescentStep),
		Build: func(a Arguments) core.Method { return method.ClippedSGD(a.Number("clip")) },
	},
	{
		Entry: Entry{
			Name: "beta-ngd", Summary: "partly normalized SGD, between sgd and nsgd", Source: "Chen et al. 2023", Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ v/‖v‖^power",
			Parameters: []Parameter{
				numberParameter("power", 0, unit, "0 is sgd and 1 is nsgd").fitted("the problem's α, or 0.5 if it has none", Scales.power).as(RoleMain),
			},
		},
		Step: func(t Scales, a Arguments) float64 {
			return math.Pow(t.DescentStep(), 1-a.Number("power")) * math.Pow(t.noisyLength(), a.Number("power"))
		},
		Build: func(a Arguments) core.Method { return method.BetaNGD(a.Number("power")) },
	},
	{
		Entry: Entry{
			Name: "spider", Summary: "a large batch now and then, gradient differences in between", Source: "Fang et al. 2018", Schedule: "constant",
			Formula:    "v ← a refresh batch every period updates, else v + g(x, ξ) − g(x_prev, ξ);  x ← x − γ v/‖v‖",
			Parameters: []Parameter{refreshPeriod, refreshBatch},
		},
		Normalized: true, Step: stepBy(Scales.length),
		Build: func(a Arguments) core.Method { return method.SPIDER(a.Whole("period"), a.Batch("refresh_batch")) },
	},
	{
		Entry: Entry{
			Name: "clipped-spider", Summary: "SPIDER's estimate with a clipped move", Source: "Reisizadeh et al. 2025", Schedule: "constant",
			Formula: "v as in spider;  x ← x − γ min(1, clip/‖v‖, clip2/‖v‖²) v",
			Parameters: []Parameter{
				refreshPeriod, refreshBatch, clipNorm,
				numberParameter("clip2", 0, NonNegative, "a second limit, past which a longer v makes a shorter move; 0 is none"),
			},
		},
		Step: stepBy(Scales.differenceStep),
		Build: func(a Arguments) core.Method {
			return method.ClippedSPIDER(a.Whole("period"), a.Batch("refresh_batch"), a.Number("clip"), a.Number("clip2"))
		},
	},
	{
		Entry: Entry{
			Name: "page", Summary: "SPIDER's estimate, refreshed at the toss of a coin", Source: "Li et al. 2021", Schedule: "constant",
			Formula:    "v ← a refresh batch with refresh_probability, else v + g(x, ξ) − g(x_prev, ξ);  x ← x − γ v",
			Parameters: []Parameter{refreshProbability, refreshBatch},
		},
		Step: stepBy(Scales.differenceStep), Build: page,
	},
	{
		Entry: Entry{
			Name: "pasta", Summary: "dynamic batches, and a pull towards an anchor", Schedule: "constant",
			Source:  "Fazla et al., arXiv 2604.16620, rebuilt from its description in " + paperA,
			Formula: "x ← x − γ (v + pull · (x − anchor));  anchor ← x every period updates",
			Parameters: []Parameter{
				numberParameter("pull", 0, NonNegative, "how hard the anchor pulls").fitted("0.01/γ for the γ that suits sgd", Scales.pull).as(RoleMain),
				wholeParameter("period", 50, Between(1, core.MaxIterations), "updates from one move of the anchor to the next"),
				nameParameter("estimator", "plain", []string{"plain", "page"}, "how v is formed"),
				refreshProbability, refreshBatch, batchSize.withDefault(Text(literal.Dynamic)),
				targetVariance.fitted("1, or enough to keep a batch near 30 where each sample costs time", Scales.targetVariance),
			},
		},
		Step: stepBy(Scales.DescentStep),
		Build: func(a Arguments) core.Method {
			var estimator core.Estimator = method.Plain{}
			if a.Text("estimator") == "page" {
				estimator = page(a).Estimator
			}
			return method.PASTA(estimator, a.Number("pull"), a.Whole("period"))
		},
	},
	{
		Entry: Entry{
			Name: "storm-adaptive", Summary: "STORM that sets its step and mix from the gradients seen", Source: "Cutkosky and Orabona 2019",
			Formula: "storm with γ = kappa/(w + Σ‖g‖²)^(1/3) and a = min(1, c γ²)",
			Parameters: []Parameter{
				numberParameter("kappa", 0, Positive, "scales the step").fitted("such that γ ends near the step that suits sgd", Scales.adaptiveStepScale).as(RoleStep),
				numberParameter("w", 0, Positive, "holds the first steps back").fitted("such that γ starts below 1/(2L)", Scales.adaptiveOffset),
				numberParameter("c", 0, Positive, "scales the mix").fitted("such that a ends near 0.1", Scales.adaptiveMixScale).as(RoleMain),
			},
		},
		Build: func(a Arguments) core.Method {
			return method.AdaptiveSTORM(a.Number("kappa"), a.Number("w"), a.Number("c"))
		},
	},
	{
		Entry: Entry{
			Name: "storm-plus", Summary: "STORM with no constants to know", Source: "Levy, Kavis and Cevher 2021",
			Formula:    "storm with a = (1 + Σ‖g‖²)^(−2/3) and γ = step_scale · (1 + Σ‖v‖²/a)^(−1/3)",
			Parameters: []Parameter{stepScale},
		},
		Step: stepBy(Scales.stormPlusScale), Build: fixedMethod(method.STORMPlus),
	},
	{
		Entry: Entry{
			Name: "adam", Summary: "momentum, scaled coordinate by coordinate", Source: "Kingma and Ba 2015", Schedule: "constant",
			Formula: "m, u ← moving averages of g and g², corrected for bias;  x ← x − γ m/(√u + epsilon)",
			Parameters: []Parameter{
				numberParameter("beta1", 0.9, BelowOne, "how much of m an update keeps").as(RoleMain),
				numberParameter("beta2", 0.999, BelowOne, "how much of u an update keeps"),
				numberParameter("epsilon", 1e-8, Positive, "keeps the divisor above 0"),
			},
		},
		Normalized: true, Step: stepBy(Scales.coordinateLength),
		Build: func(a Arguments) core.Method {
			return method.Adam(a.Number("beta1"), a.Number("beta2"), a.Number("epsilon"))
		},
	},
}

func page(a Arguments) core.Method {
	return method.PAGE(a.Number("refresh_probability"), a.Batch("refresh_batch"))
}
