package catalogue

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/core/noise"
	"driftscope/problems"
)

// The entries that take the user's own formulas and data.

var ownSchedules = []Schedule{{
	Entry: Entry{
		Name: "custom", Summary: "your own formulas in k, N, T and constants such as L", Formula: "γ = step(k, N);  a = mix(k, N)",
		Parameters: []Parameter{
			textParameter("step", KindFormula, "0.1/sqrt(k+1)", "the step γ of update k"),
			textParameter("mix", KindFormula, "1", "the mix a of update k"),
			firstBatch,
		},
	},
	Build: newCustomSchedule,
}}

var rowOrders = []string{noise.Independent: "independent", noise.Reshuffle: "reshuffle", noise.Once: "once", noise.Cyclic: "cyclic"}

var ownNoises = []Noise{{
	Entry: Entry{
		Name: "sampling", Summary: "real minibatches, for problems that have rows", Formula: "g = the mean gradient of rows drawn at random",
		Parameters: []Parameter{
			flagParameter("replace", true, "a batch may hold a row twice; if not, one as large as the data is exact"),
			nameParameter("order", rowOrders[noise.Independent], rowOrders, "draws each batch at random, or goes through epochs: shuffled anew, shuffled once, or as in the file"),
		},
	},
	Build: func(a Arguments, _ *core.Problem) (core.Noise, error) {
		return noise.Sampling{Distinct: !a.Flag("replace"), Order: noise.Order(slices.Index(rowOrders, a.Text("order")))}, nil
	},
}}

var ownProblems = []Problem{
	{
		Entry: Entry{
			Name: "formula", Summary: "your own function, with exact gradients", Formula: "f, in x and y, in x1, x2, …, or in sum(… x[i] …)",
			Parameters: append([]Parameter{
				textParameter("f", KindFormula, "100*(y - x^2)^2 + (1 - x)^2", "the function to minimize"),
				dimParameter(0).derivedFrom("the length of start, or the highest coordinate in f; 10 for a sum"),
				numberParameter("f_star", 0, anyNumber, "the minimum f*, if you know it").derivedFrom("unknown"),
				numberParameter("minimizer", 0, anyNumber, "x*, if you know it: one number for all coordinates, or one for each").orList().derivedFrom("unknown"),
			}, startParameters(0, 0, false)...),
		},
		Check: checkUnrotated, Build: formulaProblem,
	},
}

func formulaProblem(_ context.Context, a Arguments, _ Host) (Instance, error) {
	p, notes, err := problems.Formula(a.Options(), a.Text("f"))
	if _, ofFormula := errors.AsType[*formula.Error](err); ofFormula {
		return Instance{}, Blame("f", err)
	} else if err != nil {
		return Instance{}, Blame("start", err)
	}
	if a.Has("f_star") {
		p.Constants.FStar = core.Constant{Value: a.Number("f_star"), Known: true, Declared: true}
	}
	if p.Minimizer = a.Numbers("minimizer"); len(p.Minimizer) == 1 {
		p.Minimizer = slices.Repeat(p.Minimizer, p.Dim())
	}
	if p.Minimizer != nil {
		if len(p.Minimizer) != p.Dim() {
			return Instance{}, Blame("minimizer", fmt.Errorf("has %d numbers, but dim is %d", len(p.Minimizer), p.Dim()))
		}
		p.Constants.R = core.Constant{Value: floats.Distance(p.Start, p.Minimizer, 2), Known: true, Declared: true}
	}
	return Instance{Problem: p, Notes: append([]string{"f = " + a.Text("f")}, notes...)}, nil
}
