package presets

import (
	"strings"

	"driftscope/core"
)

const constantsPrefix = "constants."

// constantParameters are the keys of [problem.constants].
var constantParameters = []Parameter{
	declarable("L", positive, "smoothness: ‖∇f(x) − ∇f(y)‖ ≤ L‖x − y‖"),
	declarable("mu", nonNegative, "the Polyak–Łojasiewicz constant μ: ½‖∇f‖² ≥ μ(f − f*)"),
	declarable("lambda", nonNegative, "strong convexity λ; above 0 it implies convex, and μ = λ"),
	declarable("alpha", unit, "α of generalized smoothness L₀ + L₁‖∇f‖^α"),
	declarable("L0", nonNegative, "L₀ of generalized smoothness"),
	declarable("L1", nonNegative, "L₁ of generalized smoothness"),
	flagParameter(constantsPrefix+"convex", false, "f is convex").derivedFrom("the problem's"),
	declarable("f_star", anyNumber, "the minimum f*"),
	declarable("R", nonNegative, "the distance from the start to a minimizer"),
}

func declarable(name string, s span, help string) Parameter {
	return numberParameter(constantsPrefix+name, 0, s, help).derivedFrom("the problem's")
}

// spellConstant lets a constant's name be written in either case.
func spellConstant(key string) string {
	for _, p := range constantParameters {
		if strings.EqualFold(p.Name, key) {
			return p.Name
		}
	}
	return key
}

// declare puts the user's constants in place of the problem's.
func declare(c *core.Constants, a arguments) {
	for name, constant := range map[string]*core.Constant{
		"L": &c.L, "mu": &c.Mu, "lambda": &c.Lambda, "alpha": &c.Alpha, "L0": &c.L0, "L1": &c.L1, "f_star": &c.FStar, "R": &c.R,
	} {
		if a.has(constantsPrefix + name) {
			*constant = core.Constant{Value: a.number(constantsPrefix + name), Known: true, Declared: true}
		}
	}
	onTheirWord := core.Property{Holds: true, Known: true, Declared: true}
	if c.L.Declared {
		c.Smooth = onTheirWord
	}
	if c.Lambda.Declared && c.Lambda.Value > 0 {
		if !c.Convex.Holds {
			c.Convex = onTheirWord
		}
		if !c.Mu.Declared && c.Mu.Value < c.Lambda.Value {
			c.Mu = c.Lambda
		}
	}
	if a.has(constantsPrefix + "convex") {
		c.Convex = core.Property{Holds: a.flag(constantsPrefix + "convex"), Known: true, Declared: true}
	}
}
