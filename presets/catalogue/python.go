package catalogue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/presets/internal/literal"
	"driftscope/problems/python"
)

// interpreterBytes stands for a model's processes, whose true size is unknown. It is enough that a
// builder keeps one model at a time.
const interpreterBytes = 160 << 20

var pythonProblem = Problem{
	Entry: Entry{
		Name: "python", Summary: "your own model in NumPy, PyTorch or JAX; needs --python",
		Formula: "what the file defines: start and value_and_grad, model and loss, or params and loss",
		Parameters: []Parameter{
			textParameter("file", KindPath, "", "the Python file").mandatory(),
			wholeParameter("stride", 0, Between(1, core.MaxIterations), "under sampling, take the full gradient at every so many iterations").
				derivedFrom("about rows/256, and at most N/100"),
			numberParameter("f_star", 0, anyNumber, "the minimum f*, if you know it").derivedFrom("unknown"),
			wholeParameter("seed", 1, Between(0, literal.MaxWhole), "seeds random, numpy.random and torch before the file runs").as(RoleSeed),
			textParameter("metrics", KindText, "", "the name of a function of the file that gives a dict of metrics"),
			textParameter("init", KindText, "", "the name of a function of a seed that gives each trial a fresh start, model or params"),
			flagParameter(StartPerTrial, false, "call init anew for each trial").derivedFrom("yes, with init"),
			flagParameter("check", true, "refuse a model whose gradients, or whose batches' gradients, are not those of its loss"),
			numberParameter("timeout", 60, Between(0.1, 1e6), "the seconds that one call may take; loading may take five times as long"),
		},
	},
	Check: func(a Arguments) error {
		if a.Flag(StartPerTrial) && !a.Has("init") {
			return Blame(StartPerTrial, errors.New(`needs a function of a seed that gives a fresh start, as in init = "fresh"`))
		}
		return nil
	},
	Build: loadPython,
}

func loadPython(ctx context.Context, a Arguments, host Host) (Instance, error) {
	file := a.Text("file")
	if host.Python == "" {
		return Instance{}, Blame("file", fmt.Errorf("this would run the code in %s; if you trust it, name an interpreter, as in --python python3", file))
	}
	host.Progress("starting Python", 0)
	model, err := python.Load(ctx, file, python.Options{
		Interpreter: host.Python, Output: host.Output, Processes: host.Processes,
		Unchecked: !a.Flag("check"), Metrics: a.Text("metrics"), Init: a.Text("init"),
		Seed: uint64(a.Number("seed")), Timeout: time.Duration(a.Number("timeout") * float64(time.Second)),
	})
	if err != nil {
		return Instance{}, Blame("file", err)
	}
	p := &core.Problem{Objective: model, Start: model.Start, Serial: model.Stateful}
	if a.Has("init") && (!a.Has(StartPerTrial) || a.Flag(StartPerTrial)) {
		p.Starts = model.FreshStart
	}
	if a.Has("f_star") {
		p.Constants.FStar = core.Constant{Value: a.Number("f_star"), Known: true, Declared: true}
	}
	return Instance{
		Problem: p, Bytes: interpreterBytes, Notes: append([]string{model.String()}, model.Notes...), Warnings: model.Warnings, Stale: model.Stale,
		Gauge: model, Metrics: model.Descriptors(), Files: model.Files(),
		// A call into Python costs about what 256 rows of a small network do.
		Stride: func(iterations int) int {
			return cmp.Or(a.Whole("stride"), int(ladder.Floor(max(1, min(float64(model.Rows())/256, float64(iterations)/100)))))
		},
	}, nil
}
