package presets

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"driftscope/core"
	"driftscope/internal/formula"
	"driftscope/problems"
	"driftscope/problems/data"
)

// The entries that take the user's own formulas and data.

var ownSchedules = []scheduleEntry{{
	Entry: Entry{
		Name: "custom", Summary: "your own formulas in k, N and T", Formula: "γ = step(k, N);  a = mix(k, N)",
		Parameters: []Parameter{
			textParameter("step", KindFormula, "0.1/sqrt(k+1)", "the step γ of update k"),
			textParameter("mix", KindFormula, "1", "the mix a of update k"),
			wholeParameter("first_batch", 1, between(1, core.MaxBatch), "samples in the batch for the first estimate"),
		},
	},
	build: newCustomSchedule,
}}

var ownNoises = []noiseEntry{{
	Entry: Entry{
		Name: "sampling", Summary: "real minibatches, for least-squares and logistic",
		Formula: "g = the mean gradient of rows drawn with replacement",
	},
	build: func(arguments, *core.Problem) (core.Noise, error) { return data.Sampling{}, nil },
}}

var ownProblems = []problemEntry{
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
		build: formulaProblem,
	},
	dataProblem("least-squares", "linear regression on a LIBSVM or CSV file", "mean ½(aᵀx − y)² + ½ l2 ‖x‖²", data.LeastSquares),
	dataProblem("logistic", "two-class logistic regression on a LIBSVM or CSV file", "mean log(1 + e^(−y aᵀx)) + ½ l2 ‖x‖², with y = ±1", data.Logistic),
}

func formulaProblem(w *workshop, a arguments) (*core.Problem, error) {
	p, notes, err := problems.Formula(problemOptions(a), a.text("f"))
	if _, ofFormula := errors.AsType[*formula.Error](err); ofFormula {
		return nil, a.blame("f", err)
	} else if err != nil {
		return nil, a.blame("start", err)
	}
	w.notes = append([]string{"f = " + a.text("f")}, notes...)
	if a.has("f_star") {
		p.Constants.FStar = core.Constant{Value: a.number("f_star"), Known: true, Declared: true}
	}
	if p.Minimizer = a.numbers("minimizer"); len(p.Minimizer) == 1 {
		p.Minimizer = slices.Repeat(p.Minimizer, p.Dim())
	}
	if p.Minimizer != nil {
		if len(p.Minimizer) != p.Dim() {
			return nil, a.blame("minimizer", fmt.Errorf("has %d numbers, but dim is %d", len(p.Minimizer), p.Dim()))
		}
		p.Constants.R = core.Constant{Value: floats.Distance(p.Start, p.Minimizer, 2), Known: true, Declared: true}
	}
	return p, nil
}

func dataProblem(name, summary, objective string, loss data.Loss) problemEntry {
	return problemEntry{
		Entry: Entry{
			Name: name, Summary: summary, Formula: objective,
			Parameters: append([]Parameter{
				textParameter("data", KindPath, "", "a LIBSVM, CSV or TSV file").mandatory(),
				textParameter("target", KindColumn, "", "the column to predict").derivedFrom("the last column"),
				textParameter("drop", KindColumn, "", "columns to leave out").orList(),
				flagParameter("standardize", false, "give each column mean 0 and deviation 1"),
				flagParameter("intercept", false, "append a column of ones"),
				numberParameter("l2", 0, nonNegative, "the weight of ½‖x‖², the intercept included"),
				wholeParameter("stride", 0, between(1, core.MaxIterations), "under sampling, take the full gradient at every so many iterations").
					derivedFrom("1, or enough that full gradients cost no more than the updates"),
			}, startParameters(0, 0, false)...),
		},
		build: func(w *workshop, a arguments) (*core.Problem, error) { return loadData(w, a, loss) },
	}
}

func loadData(w *workshop, a arguments, loss data.Loss) (*core.Problem, error) {
	model, err := data.Load(w.ctx, w.dataPath, data.Options{
		Loss: loss, Target: a.text("target"), Drop: a.texts("drop"),
		Standardize: a.flag("standardize"), Intercept: a.flag("intercept"), L2: a.number("l2"), Progress: w.progress,
	})
	if err != nil {
		return nil, a.blame("data", err)
	}
	w.bytes, w.notes, w.warnings = model.Bytes(), model.Notes(), model.Warnings()
	// The stride is that for single rows, so that no lane's results depend on another's batch.
	w.stride = func(iterations int) int { return cmp.Or(a.whole("stride"), model.Stride(iterations, 1)) }
	p, err := model.Problem(problemOptions(a))
	return p, a.blame("start", err)
}
