package presets

import (
	"errors"
	"fmt"

	"driftscope/core"
	"driftscope/problems"
)

func dimParameter(dim float64) Parameter {
	return wholeParameter("dim", dim, between(1, problems.MaxDim), "the number of coordinates")
}

// startParameters are those that every problem has.
func startParameters(start, spread float64, rotate bool) []Parameter {
	return []Parameter{
		numberParameter("start", start, anyNumber, "x0: one number for all coordinates, or one for each").orList(),
		numberParameter("start_spread", spread, nonNegative, "the deviation of normal noise added to each coordinate of the start"),
		flagParameter("rotate", rotate, "evaluate f at z = Qx, with the start given in z; only where it is on by default"),
		wholeParameter("seed", 1, between(0, maxWhole), "decides the rotation, the spread and any random data"),
	}
}

func sized(dim float64, rest ...Parameter) []Parameter {
	return append([]Parameter{dimParameter(dim)}, rest...)
}

func problemOptions(a arguments) problems.Options {
	return problems.Options{
		Dim: a.whole("dim"), Start: a.numbers("start"), Spread: a.number("start_spread"),
		Seed: uint64(a.number("seed")), Rotate: a.flag("rotate"),
	}
}

// checkShape finds the settings of a problem that contradict each other.
func checkShape(a arguments) error {
	dim, start := a.whole("dim"), a.value("start")
	rotate, _ := findParameter(a.parameters, "rotate")
	switch n := len(start.items); {
	case start.kind == listValue && (n == 0 || n > 1 && dim > 0 && n != dim):
		return a.blame("start", fmt.Errorf("has %d numbers, but dim is %d; give one number, or one for each coordinate", n, dim))
	case a.flag("rotate") && !rotate.Default.truth:
		return a.blame("rotate", errors.New("this problem cannot be rotated"))
	case a.flag("rotate") && dim > problems.MaxRotatedDim:
		return a.blame("dim", fmt.Errorf("%d is past the limit of %d with a rotation; set rotate = false for more", dim, problems.MaxRotatedDim))
	}
	return nil
}

// matrixBytes is the memory that making and keeping a matrix takes.
func matrixBytes(rows, columns int) int64 {
	const padding, copies = 8, 4
	return 8 * copies * int64(rows+padding) * int64(columns+padding)
}

func rotated(name, summary, formula string, build func(problems.Options) (*core.Problem, error)) problemEntry {
	return problemEntry{
		Entry: Entry{
			Name: name, Summary: summary, Formula: formula + ", with z = Qx", Source: paperB + ", section 6",
			Parameters: sized(10, startParameters(2, 0, true)...),
		},
		bytes: func(a arguments) int64 {
			if !a.flag("rotate") {
				return 0
			}
			return matrixBytes(a.whole("dim"), a.whole("dim"))
		},
		build: func(_ *workshop, a arguments) (*core.Problem, error) { return build(problemOptions(a)) },
	}
}

var builtInProblems = []problemEntry{
	rotated("nonconvex", "ripples on a shallow bowl; L = 1.1", "Σ 1 − cos z + 0.05 z²", problems.Nonconvex),
	rotated("pl", "not convex, but PL; L = 9, μ = 1", "½ Σ (z + 2 tanh z)²", problems.PL),
	rotated("convex", "convex and flat at the minimum; L = 9/8", "Σ ½ (z² − log(1 + z²))", problems.Convex),
	rotated("strongly-convex", "a quadratic bowl; L = 4, λ = μ = 1", "½ Σ h z², h evenly spaced on [1, 4]", problems.StronglyConvex),
	{
		Entry: Entry{
			Name: "power", Summary: "convex, steep and not L-smooth; alpha = 0.5 is the cubic", Source: paperA + "; Chen et al. 2023",
			Formula: "Σ |x|^p, with p = (2 − alpha)/(1 − alpha)",
			Parameters: sized(1, append([]Parameter{
				numberParameter("alpha", 0.5, span{high: 1, openLow: true, openHigh: true}, "α of generalized smoothness, which sets the power"),
			}, startParameters(5, 0, false)...)...),
		},
		build: func(_ *workshop, a arguments) (*core.Problem, error) {
			return problems.Power(problemOptions(a), a.number("alpha"))
		},
	},
	{
		Entry: Entry{
			Name: "cosh", Summary: "exponentially steep; α = L₀ = L₁ = λ = 1", Formula: "Σ cosh x − 1",
			Parameters: sized(10, startParameters(2, 0, false)...),
		},
		build: func(_ *workshop, a arguments) (*core.Problem, error) { return problems.Cosh(problemOptions(a)) },
	},
	{
		Entry: Entry{
			Name: "phase-retrieval", Summary: "recover a vector from squared measurements; α = 2/3", Source: paperA + "; Chen et al. 2023",
			Formula: "(1/2m) Σ (y − (aᵀx)²)², with a ~ N(0, 0.1²), y = (aᵀ target)² and target ~ N(0, 1)",
			Parameters: sized(100, append([]Parameter{
				wholeParameter("measurements", 3000, between(1, 1e8), "m, the number of measurements"),
			}, startParameters(5, 1, false)...)...),
		},
		bytes: func(a arguments) int64 { return matrixBytes(a.whole("measurements"), a.whole("dim")) },
		build: func(_ *workshop, a arguments) (*core.Problem, error) {
			return problems.PhaseRetrieval(problemOptions(a), a.whole("measurements"))
		},
	},
}
