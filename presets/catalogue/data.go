package catalogue

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"driftscope/core"
	"driftscope/core/formula"
	"driftscope/presets/internal/literal"
	"driftscope/problems/data"
)

var dataProblems = []Problem{
	dataProblem("least-squares", "linear regression on a LIBSVM or CSV file", "mean ½(aᵀx − y)² + ½ l2 ‖x‖²", data.LeastSquares),
	dataProblem("logistic", "two-class logistic regression on a LIBSVM or CSV file", "mean log(1 + e^(−y aᵀx)) + ½ l2 ‖x‖², with y = ±1", data.Logistic),
	dataProblem("finite-sum", "your own loss on a LIBSVM or CSV file", "mean loss(z, y) + ½ l2 ‖x‖², with z = aᵀx", data.Typed,
		textParameter("loss", KindFormula, "(z - y)^2/2", "a row's loss, in its score z, its target y and the weights x[i]"),
		textParameter("extra", KindText, "", "names of scalar unknowns in the loss, which follow the weights in x").orList()),
}

// readingParameters turn a file into rows.
var readingParameters = []Parameter{
	textParameter("data", KindPath, "", "a LIBSVM, CSV, TSV, ARFF or .npy file, which may end in .gz, .bz2 or .xz").mandatory(),
	textParameter("target", KindColumn, "", "the column to predict").derivedFrom("the last column"),
	textParameter("drop", KindColumn, "", "columns to leave out").orList(),
	textParameter("categorical", KindColumn, "", `columns that become a 0/1 column for each level; "auto" takes those of text`).
		orList().orWord(literal.Auto),
	textParameter("positive", KindText, "", "the label that becomes y = +1; all others become −1"),
	flagParameter("header", false, "a table's first row names its columns").derivedFrom("yes, if that row is words above numbers"),
	nameParameter("missing", "refuse", []string{"refuse", "skip"}, "what becomes of a row with an empty or missing cell"),
	textParameter("missing_values", KindText, "", "numbers or texts that also mean a missing cell, such as -999").orList(),
	textParameter("decimal", KindText, "", `the decimal mark, "." or ","`).derivedFrom("the one that the numbers show"),
	textParameter("encoding", KindText, "utf-8", `that of the file's text, such as "windows-1252"`),
	flagParameter("standardize", false, "give each column mean 0 and deviation 1"),
	flagParameter("intercept", false, "append a column of ones"),
	textParameter("test_data", KindPath, "", "a file with the same columns, for test_loss and test_accuracy"),
	numberParameter("test_share", 0, Interval{High: 1, OpenHigh: true}, "the share of the rows that the seed holds out for them instead"),
}

func dataProblem(name, summary, objective string, loss data.Loss, own ...Parameter) Problem {
	return Problem{
		Entry: Entry{
			Name: name, Summary: summary, Formula: objective,
			Parameters: slices.Concat(readingParameters, own, []Parameter{
				numberParameter("l2", 0, NonNegative, "the weight of ½‖x‖², the intercept included"),
				wholeParameter("stride", 0, Between(1, core.MaxIterations), "under sampling, take the full gradient at every so many iterations").
					derivedFrom("1, or enough that full gradients cost no more than the updates"),
			}, startParameters(0, 0, false)),
		},
		Inputs: readingParameters,
		Check:  checkData,
		Build:  dataBuilder(loss, data.Load),
	}
}

func checkData(a Arguments) error {
	if a.Has("test_data") && a.Number("test_share") > 0 {
		return Blame("test_share", errors.New("the test rows come from test_data; remove one of the two keys"))
	}
	if extra := a.Texts("extra"); len(extra) > 0 {
		if _, err := formula.CompileLoss("z", 1, extra); err != nil {
			return Blame("extra", errors.Unwrap(err))
		}
	}
	return checkUnrotated(a)
}

type dataLoader func(ctx context.Context, path string, o data.Options) (*data.Model, error)

func dataBuilder(loss data.Loss, load dataLoader) func(context.Context, Arguments, Host) (Instance, error) {
	return func(ctx context.Context, a Arguments, host Host) (Instance, error) {
		o := dataOptions(a)
		o.Loss, o.Progress = loss, host.Progress
		model, err := load(ctx, a.Text("data"), o)
		if fault, ok := errors.AsType[*data.KeyError](err); ok {
			return Instance{}, Blame(fault.Key, fault.Err)
		} else if err != nil {
			return Instance{}, Blame("data", err)
		}
		p, err := model.Problem(a.Options())
		seed := o.Seed
		gauge, metrics := model.TestMetrics()
		return Instance{
			Gauge: gauge, Metrics: metrics,
			Problem: p, Bytes: model.Bytes(), Notes: model.Notes(), Warnings: model.Warnings(),
			// The stride is that for single rows, so that no lane's results depend on another's batch.
			Stride: func(iterations int) int { return cmp.Or(a.Whole("stride"), model.Stride(iterations)) },
			Rebuild: dataBuilder(loss, func(ctx context.Context, path string, o data.Options) (*data.Model, error) {
				if o.TestShare > 0 && o.Seed != seed { // It is no input, since it seldom has a say in the rows.
					return data.Load(ctx, path, o)
				}
				return model.With(ctx, o)
			}),
		}, Blame("start", err)
	}
}

// SurveyData reads the file that a data problem's arguments name, for what it holds.
func SurveyData(ctx context.Context, a Arguments, host Host) (data.Facts, error) {
	o := dataOptions(a)
	o.Progress = host.Progress
	facts, err := data.Survey(ctx, a.Text("data"), o)
	return facts, Blame("data", err)
}

func dataOptions(a Arguments) data.Options {
	o := data.Options{
		Reading: data.Reading{
			Target: cmp.Or(dataColumns(a, "target")...), Drop: dataColumns(a, "drop"), AutoCategorical: a.Text("categorical") == literal.Auto,
			SkipMissing: a.Text("missing") == "skip", MissingValues: a.Texts("missing_values"),
			Positive: a.Text("positive"), Decimal: a.Text("decimal"), Encoding: a.Text("encoding"),
		},
		Formula: a.Text("loss"), Extra: a.Texts("extra"), L2: a.Number("l2"),
		Standardize: a.Flag("standardize"), Intercept: a.Flag("intercept"),
		TestData: a.Text("test_data"), TestShare: a.Number("test_share"), Seed: uint64(a.Number("seed")),
		SkipMinimum: a.Number("l1") > 0 || a.Has("bounds") || a.Has("radius") || a.Flag("simplex"),
	}
	if !o.AutoCategorical {
		o.Categorical = dataColumns(a, "categorical")
	}
	if a.Has("header") {
		o.Header = new(a.Flag("header"))
	}
	return o
}

// dataColumns is nil only for a key that is not given.
func dataColumns(a Arguments, key string) []data.Column {
	if !a.Has(key) {
		return nil
	}
	columns := []data.Column{}
	for _, v := range a.List(key) {
		if number, isPosition := v.Number(); isPosition {
			columns = append(columns, data.Column{Position: int(number)})
		} else {
			columns = append(columns, data.Column{Name: v.String()})
		}
	}
	return columns
}
