package catalogue

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"driftscope/core"
	"driftscope/presets/internal/literal"
	"driftscope/problems"
)

func dimParameter(dim float64) Parameter {
	return wholeParameter("dim", dim, Between(1, problems.MaxDim), "the number of coordinates").as(RoleDim)
}

// StartPerTrial is the key that gives each trial a start of its own.
const StartPerTrial = "start_per_trial"

// startParameters are those that every problem has.
func startParameters(start, spread float64, rotate bool) []Parameter {
	return []Parameter{
		numberParameter("start", start, anyNumber, "x0: one number for all coordinates, or one for each").orList(),
		numberParameter("start_spread", spread, NonNegative, "the deviation of normal noise added to each coordinate of the start"),
		flagParameter(StartPerTrial, false, "draw that noise anew for each trial"),
		flagParameter("rotate", rotate, "evaluate f at z = Qx, with the start given in z; only where it is on by default"),
		wholeParameter("seed", 1, Between(0, literal.MaxWhole), "decides the rotation, the spread and any random data").as(RoleSeed),
	}
}

func sized(dim float64, rest ...Parameter) []Parameter {
	return append([]Parameter{dimParameter(dim)}, rest...)
}

// StartParameters are the keys of a problem in any dimension, with these defaults: dim, start,
// start_spread, start_per_trial and seed. [Arguments.Options] reads them.
func StartParameters(dim int, start float64) []Parameter {
	return slices.DeleteFunc(sized(float64(dim), startParameters(start, 0, false)...), func(p Parameter) bool { return p.Name == "rotate" })
}

// Options reads the keys of [StartParameters].
func (a Arguments) Options() problems.Options {
	return problems.Options{
		Dim: a.Whole("dim"), Start: a.Numbers("start"), Spread: a.Number("start_spread"),
		Seed: uint64(a.Number("seed")), Rotate: a.Flag("rotate"),
	}
}

// checkShape finds the settings of a problem that contradict each other.
func checkShape(a Arguments) error {
	dim, start := a.Whole("dim"), a("start")
	switch n := len(start.items); {
	case start.kind == listValue && (n == 0 || n > 1 && dim > 0 && n != dim):
		return Blame("start", fmt.Errorf("has %d numbers, but dim is %d; give one number, or one for each coordinate", n, dim))
	case a.Flag("rotate") && dim > problems.MaxRotatedDim:
		return Blame("dim", fmt.Errorf("%d is past the limit of %d with a rotation; set rotate = false for more", dim, problems.MaxRotatedDim))
	}
	return nil
}

// checkUnrotated is checkShape for a problem that has no rotation.
func checkUnrotated(a Arguments) error {
	if a.Flag("rotate") {
		return Blame("rotate", errors.New("this problem cannot be rotated"))
	}
	return checkShape(a)
}

// plain builds a problem that is quick to make, and has nothing to report.
func plain(build func(Arguments) (*core.Problem, error)) func(context.Context, Arguments, Host) (Instance, error) {
	return func(_ context.Context, a Arguments, _ Host) (Instance, error) {
		p, err := build(a)
		return Instance{Problem: p}, err
	}
}

// matrixBytes is the memory that making and keeping a matrix takes.
func matrixBytes(rows, columns int) int64 {
	const padding, copies = 8, 4
	return 8 * copies * int64(rows+padding) * int64(columns+padding)
}

func rotated(name, summary, formula string, build func(problems.Options) (*core.Problem, error)) Problem {
	return Problem{
		Entry: Entry{
			Name: name, Summary: summary, Formula: formula + ", with z = Qx", Source: paperB + ", section 6",
			Parameters: sized(10, startParameters(2, 0, true)...),
		},
		Bytes: func(a Arguments) int64 {
			if !a.Flag("rotate") {
				return 0
			}
			return matrixBytes(a.Whole("dim"), a.Whole("dim"))
		},
		Check: checkShape,
		Build: plain(func(a Arguments) (*core.Problem, error) { return build(a.Options()) }),
	}
}

var builtInProblems = []Problem{
	rotated("nonconvex", "ripples on a shallow bowl; L = 1.1", "Σ 1 − cos z + 0.05 z²", problems.Nonconvex),
	rotated("pl", "not convex, but PL; L = 9, μ = 1", "½ Σ (z + 2 tanh z)²", problems.PL),
	rotated("convex", "convex and flat at the minimum; L = 9/8", "Σ ½ (z² − log(1 + z²))", problems.Convex),
	rotated("strongly-convex", "a quadratic bowl; L = 4, λ = μ = 1", "½ Σ h z², h evenly spaced on [1, 4]", problems.StronglyConvex),
	{
		Entry: Entry{
			Name: "power", Summary: "convex, steep and not L-smooth; alpha = 0.5 is the cubic", Source: paperA + "; Chen et al. 2023",
			Formula: "Σ |x|^p, with p = (2 − alpha)/(1 − alpha)",
			Parameters: sized(1, append([]Parameter{
				numberParameter("alpha", 0.5, Interval{High: 1, OpenLow: true, OpenHigh: true}, "α of generalized smoothness, which sets the power"),
			}, startParameters(5, 0, false)...)...),
		},
		Check: checkUnrotated,
		Build: plain(func(a Arguments) (*core.Problem, error) {
			return problems.Power(a.Options(), a.Number("alpha"))
		}),
	},
	{
		Entry: Entry{
			Name: "cosh", Summary: "exponentially steep; α = L₀ = L₁ = λ = 1", Formula: "Σ cosh x − 1",
			Parameters: sized(10, startParameters(2, 0, false)...),
		},
		Check: checkUnrotated,
		Build: plain(func(a Arguments) (*core.Problem, error) { return problems.Cosh(a.Options()) }),
	},
	{
		Entry: Entry{
			Name: "phase-retrieval", Summary: "recover a vector from squared measurements; α = 2/3", Source: paperA + "; Chen et al. 2023",
			Formula: "(1/2m) Σ (y − (aᵀx)²)², with a ~ N(0, 0.1²), y = (aᵀ target)² and target ~ N(0, 1)",
			Parameters: sized(100, append([]Parameter{
				wholeParameter("measurements", 3000, Between(1, 1e8), "m, the number of measurements"),
			}, startParameters(5, 1, false)...)...),
		},
		Bytes: func(a Arguments) int64 { return matrixBytes(a.Whole("measurements"), a.Whole("dim")) },
		Check: checkUnrotated,
		Build: plain(func(a Arguments) (*core.Problem, error) {
			return problems.PhaseRetrieval(a.Options(), a.Whole("measurements"))
		}),
	},
}

// IsBuiltIn reports whether the objective is one of the program's own, and not a user's.
func (p Problem) IsBuiltIn() bool { return Listing[Problem](builtInProblems).Find(p.Name).Name != "" }
