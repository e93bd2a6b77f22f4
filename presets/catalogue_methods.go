package presets

import (
	"math"

	"driftscope/core"
	"driftscope/core/method"
)

var (
	someMemory = table{{"mix", Number(0.1)}}
	autoScaled = table{{"step_scale", Text(autoWord)}}

	clipNorm = numberParameter("clip", 0, positive, "the longest that v may be in a move").
			fitted("about half the first gradient, but above the noise", terrain.clip)
	refreshPeriod      = wholeParameter("period", 50, between(1, core.MaxIterations), "updates from one refresh to the next")
	refreshBatch       = wholeParameter("refresh_batch", 100, between(1, core.MaxBatch), "samples in a refresh")
	refreshProbability = numberParameter("refresh_probability", 0.02, fraction, "the chance that an update refreshes v")
)

func fixedMethod(build func() core.Method) func(arguments) core.Method {
	return func(arguments) core.Method { return build() }
}

// stepBy suggests a step that does not depend on the method's parameters.
func stepBy(suggest func(terrain) float64) func(terrain, arguments) float64 {
	return func(t terrain, _ arguments) float64 { return suggest(t) }
}

var methodCatalogue = []methodEntry{
	{
		Entry: Entry{
			Name: "sgd", Summary: "stochastic gradient descent", Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ v",
		},
		step: stepBy(terrain.descentStep), build: fixedMethod(method.SGD),
	},
	{
		Entry: Entry{
			Name: "sgdm", Summary: "SGD along a moving average of gradients", Schedule: "constant",
			Formula: "v ← (1 − a) v + a g(x, ξ);  x ← x − γ v",
		},
		usual: someMemory, step: stepBy(terrain.descentStep), build: fixedMethod(method.SGDM),
	},
	{
		Entry: Entry{
			Name: "storm", Summary: "momentum corrected for the move, which reduces variance", Schedule: "constant",
			Source:  "Cutkosky and Orabona 2019; " + paperB,
			Formula: "v ← g(x, ξ) + (1 − a)(v − g(x_prev, ξ));  x ← x − γ v",
		},
		usual: someMemory, step: stepBy(terrain.descentStep), build: fixedMethod(method.STORM),
	},
	{
		Entry: Entry{
			Name: "nsgd", Summary: "SGD with every move of length γ", Source: paperA, Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ v/‖v‖",
		},
		normalized: true, step: stepBy(terrain.noisyLength), build: fixedMethod(method.NSGD),
	},
	{
		Entry: Entry{
			Name: "nsgdm", Summary: "normalized SGD with momentum", Source: paperA + ", Theorem 1", Schedule: "bg0-momentum",
			Formula: "v ← (1 − a) v + a g(x, ξ);  x ← x − γ v/‖v‖",
		},
		usual: autoScaled, normalized: true, step: stepBy(terrain.length), schedule: terrain.momentumSchedule, build: fixedMethod(method.NSGDM),
	},
	{
		Entry: Entry{
			Name: "nstorm", Summary: "normalized STORM", Source: paperA + ", Theorem 2", Schedule: "bounded-storm",
			Formula: "v ← g(x, ξ) + (1 − a)(v − g(x_prev, ξ));  x ← x − γ v/‖v‖",
		},
		usual: autoScaled, normalized: true, step: stepBy(terrain.length), schedule: terrain.stormSchedule, build: fixedMethod(method.NSTORM),
	},
	{
		Entry: Entry{
			Name: "clipped-sgd", Summary: "SGD whose long gradients are cut to a length", Source: "Zhang et al. 2019", Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ min(1, clip/‖v‖) v", Parameters: []Parameter{clipNorm},
		},
		step:  stepBy(terrain.descentStep),
		build: func(a arguments) core.Method { return method.ClippedSGD(a.number("clip")) },
	},
	{
		Entry: Entry{
			Name: "beta-ngd", Summary: "partly normalized SGD, between sgd and nsgd", Source: "Chen et al. 2023", Schedule: "constant",
			Formula: "v ← g(x, ξ);  x ← x − γ v/‖v‖^power",
			Parameters: []Parameter{
				numberParameter("power", 0, unit, "0 is sgd and 1 is nsgd").fitted("the problem's α, or 0.5 if it has none", terrain.power),
			},
		},
		step: func(t terrain, a arguments) float64 {
			return math.Pow(t.descentStep(), 1-a.number("power")) * math.Pow(t.noisyLength(), a.number("power"))
		},
		build: func(a arguments) core.Method { return method.BetaNGD(a.number("power")) },
	},
	{
		Entry: Entry{
			Name: "spider", Summary: "a large batch now and then, gradient differences in between", Source: "Fang et al. 2018", Schedule: "constant",
			Formula:    "v ← a refresh batch every period updates, else v + g(x, ξ) − g(x_prev, ξ);  x ← x − γ v/‖v‖",
			Parameters: []Parameter{refreshPeriod, refreshBatch},
		},
		normalized: true, step: stepBy(terrain.length),
		build: func(a arguments) core.Method { return method.SPIDER(a.whole("period"), a.number("refresh_batch")) },
	},
	{
		Entry: Entry{
			Name: "clipped-spider", Summary: "SPIDER's estimate with a clipped move", Source: "Reisizadeh et al. 2025", Schedule: "constant",
			Formula:    "v as in spider;  x ← x − γ min(1, clip/‖v‖) v",
			Parameters: []Parameter{refreshPeriod, refreshBatch, clipNorm},
		},
		step: stepBy(terrain.followingStep),
		build: func(a arguments) core.Method {
			return method.ClippedSPIDER(a.whole("period"), a.number("refresh_batch"), a.number("clip"))
		},
	},
	{
		Entry: Entry{
			Name: "page", Summary: "SPIDER's estimate, refreshed at the toss of a coin", Source: "Li et al. 2021", Schedule: "constant",
			Formula:    "v ← a refresh batch with refresh_probability, else v + g(x, ξ) − g(x_prev, ξ);  x ← x − γ v",
			Parameters: []Parameter{refreshProbability, refreshBatch},
		},
		step: stepBy(terrain.followingStep), build: page,
	},
	{
		Entry: Entry{
			Name: "pasta", Summary: "dynamic batches, and a pull towards an anchor", Schedule: "constant",
			Source:  "Fazla et al., arXiv 2604.16620, rebuilt from its description in " + paperA,
			Formula: "x ← x − γ (v + pull · (x − anchor));  anchor ← x every period updates",
			Parameters: []Parameter{
				numberParameter("pull", 0, nonNegative, "how hard the anchor pulls").fitted("0.01/γ for the γ that suits sgd", terrain.pull),
				wholeParameter("period", 50, between(1, core.MaxIterations), "updates from one move of the anchor to the next"),
				nameParameter("estimator", "plain", []string{"plain", "page"}, "how v is formed"),
				refreshProbability, refreshBatch, batchSize.withDefault(Text(dynamicWord)),
				targetVariance.fitted("1, or enough to keep a batch near 30 where each sample costs time", terrain.targetVariance),
			},
		},
		step: stepBy(terrain.descentStep),
		build: func(a arguments) core.Method {
			var estimator core.Estimator = method.Plain{}
			if a.text("estimator") == "page" {
				estimator = page(a).Estimator
			}
			return method.PASTA(estimator, a.number("pull"), a.whole("period"))
		},
	},
	{
		Entry: Entry{
			Name: "storm-adaptive", Summary: "STORM that sets its step and mix from the gradients seen", Source: "Cutkosky and Orabona 2019",
			Formula: "storm with γ = kappa/(w + Σ‖g‖²)^(1/3) and a = min(1, c γ²)",
			Parameters: []Parameter{
				numberParameter("kappa", 0, positive, "scales the step").fitted("such that γ ends near the step that suits sgd", terrain.kappa),
				numberParameter("w", 0, positive, "holds the first steps back").fitted("such that γ starts below 1/(2L)", terrain.w),
				numberParameter("c", 0, positive, "scales the mix").fitted("such that a ends near 0.1", terrain.c),
			},
		},
		build: func(a arguments) core.Method {
			return method.AdaptiveSTORM(a.number("kappa"), a.number("w"), a.number("c"))
		},
	},
	{
		Entry: Entry{
			Name: "storm-plus", Summary: "STORM with no constants to know", Source: "Levy, Kavis and Cevher 2021",
			Formula:    "storm with a = (1 + Σ‖g‖²)^(−2/3) and γ = step_scale · (1 + Σ‖v‖²/a)^(−1/3)",
			Parameters: []Parameter{stepScale},
		},
		step: stepBy(terrain.plusScale), build: fixedMethod(method.STORMPlus),
	},
	{
		Entry: Entry{
			Name: "adam", Summary: "momentum, scaled coordinate by coordinate", Source: "Kingma and Ba 2015", Schedule: "constant",
			Formula: "m, u ← moving averages of g and g², corrected for bias;  x ← x − γ m/(√u + epsilon)",
			Parameters: []Parameter{
				numberParameter("beta1", 0.9, belowOne, "how much of m an update keeps"),
				numberParameter("beta2", 0.999, belowOne, "how much of u an update keeps"),
				numberParameter("epsilon", 1e-8, positive, "keeps the divisor above 0"),
			},
		},
		normalized: true, step: stepBy(terrain.coordinateLength),
		build: func(a arguments) core.Method {
			return method.Adam(a.number("beta1"), a.number("beta2"), a.number("epsilon"))
		},
	},
}

func page(a arguments) core.Method {
	return method.PAGE(a.number("refresh_probability"), a.number("refresh_batch"))
}
