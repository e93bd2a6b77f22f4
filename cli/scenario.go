package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/presets"
	"driftscope/tui/worker"
)

const mostWorkers = 4096

// workerCount is the value of --workers.
type workerCount int

func (n *workerCount) String() string { return strconv.Itoa(int(*n)) }
func (n *workerCount) Type() string   { return "N" }

func (n *workerCount) Set(typed string) error {
	count, err := strconv.Atoi(typed)
	if err != nil || count < 0 || count > mostWorkers {
		return fmt.Errorf("give a whole number from 1 to %d, or 0 for all cores", mostWorkers)
	}
	*n = workerCount(count)
	return nil
}

// formulaArgument stands among a command's scenarios for the race on --formula. No file can be
// named so by mistake, since it would be read as the flag.
const formulaArgument = "--formula"

// scenarioFlags are --set, --workers, --memory, --python and --formula, which every command that computes takes.
type scenarioFlags struct {
	set     []string
	workers workerCount
	memory  memoryLimit
	python  inputFlag
	formula string
	printed printed
	cmd     *cobra.Command
	made    *presets.Builder // once there is one
}

func (f *scenarioFlags) addTo(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().SortFlags = false
	if strings.Contains(cmd.Use, "SCENARIO") {
		cmd.Flags().StringVar(&f.formula, "formula", "", "In place of SCENARIO, race on a function, such as 'x^2 + 10*y^2'")
	}
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "Change a setting: KEY=VALUE, such as noise.b=4 (repeatable)")
	cmd.Flags().Var(&f.workers, "workers", "Compute on N cores (default: all)")
	cmd.Flags().Var(&f.memory, memoryFlag, "Let a run take this much memory, such as 8GiB (default: 2GiB)")
	cmd.Flags().Var(&f.python, "python", "Let a python problem run its code, in this interpreter, such as python3")
	completeFlag(cmd, "set", completeSetting)
}

// builder returns the command's builder, which is closed when the command ends or is interrupted.
func (f *scenarioFlags) builder(cmd *cobra.Command) *presets.Builder {
	if f.made != nil {
		return f.made
	}
	f.printed.w = cmd.ErrOrStderr()
	b := &presets.Builder{Python: f.python.String(), Processes: int(f.workers), Output: &f.printed, Frozen: true}
	b.Limits.Memory = int64(f.memory)
	b.Admit = func(files []string) error { return guardRead(cmd, files) }
	closeIt := func() { _ = b.Close() }
	cobra.OnFinalize(closeIt)
	context.AfterFunc(cmd.Context(), closeIt) // fitting a step to a slow model heeds no context
	f.made = b
	return b
}

func (f *scenarioFlags) pool() *core.Pool { return core.NewPool(int(f.workers)) }

// livePool is the pool for a command that must answer keys while every core is busy.
func (f *scenarioFlags) livePool() *core.Pool {
	pool := f.pool()
	worker.SpareThreads(pool)
	return pool
}

func (f *scenarioFlags) assignments() ([]presets.Assignment, error) {
	set := make([]presets.Assignment, len(f.set))
	for i, typed := range f.set {
		var err error
		if set[i], err = presets.ParseAssignment(typed); err != nil {
			return nil, err
		}
	}
	return set, nil
}

// load opens one of the command's scenarios, applies --set, and guards its files against the
// command's outputs.
func (f *scenarioFlags) load(argument string) (s *presets.Scenario, err error) {
	set, err := f.assignments()
	if err != nil {
		return nil, err
	}
	ctx, builder, bar := f.cmd.Context(), f.builder(f.cmd), newProgress(f.cmd.ErrOrStderr())
	defer bar.clear()
	if argument == formulaArgument {
		s, err = builder.OpenFormula(ctx, f.formula, bar.update, set...)
	} else {
		s, err = builder.Open(ctx, argument, bar.update, set...)
	}
	if err != nil {
		return nil, err
	}
	return s, guard(f.cmd, s)
}

// oneScenario checks the arguments of a command that takes one SCENARIO.
func oneScenario(_ *cobra.Command, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("name a scenario: a TOML file, a preset from 'driftscope list presets', a data file, a Python model, or --formula F")
	case len(args) > 1 && strings.Contains(args[1], "="):
		return fmt.Errorf("%q needs a flag before it, such as --set", args[1])
	case len(args) == 2 && args[1] == formulaArgument:
		return fmt.Errorf("give %q or --formula, not both; a formula with spaces needs quotes", args[0])
	case len(args) > 1:
		return fmt.Errorf("give one scenario; %q is a second", args[1])
	}
	return nil
}
