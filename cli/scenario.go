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

// scenarioFlags are --set, --workers and --python, which every command that computes takes.
type scenarioFlags struct {
	set     []string
	workers workerCount
	python  inputFlag
	printed printed
	cmd     *cobra.Command
}

func (f *scenarioFlags) addTo(cmd *cobra.Command) {
	f.cmd = cmd
	cmd.Flags().SortFlags = false
	cmd.Flags().StringArrayVar(&f.set, "set", nil, "Change a setting: KEY=VALUE, such as noise.b=4 (repeatable)")
	cmd.Flags().Var(&f.workers, "workers", "Compute on N cores (default: all)")
	cmd.Flags().Var(&f.python, "python", "Let a python problem run its code, in this interpreter, such as python3")
	completeFlag(cmd, "set", completeSetting)
}

// builder returns the command's builder, which is closed when the command ends or is interrupted.
func (f *scenarioFlags) builder(cmd *cobra.Command) *presets.Builder {
	f.printed.w = cmd.ErrOrStderr()
	b := &presets.Builder{Python: f.python.String(), Output: &f.printed, Frozen: true}
	closeIt := func() { _ = b.Close() }
	cobra.OnFinalize(closeIt)
	context.AfterFunc(cmd.Context(), closeIt) // fitting a step to a slow model heeds no context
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

// load reads a preset or a file, applies --set, and guards its files against the command's outputs.
func (f *scenarioFlags) load(nameOrPath string) (*presets.Scenario, error) {
	set, err := f.assignments()
	if err != nil {
		return nil, err
	}
	s, err := presets.Load(nameOrPath)
	if err == nil && len(set) > 0 {
		s, err = s.With(set...)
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
		return errors.New("name a scenario: a TOML file, or a preset from 'driftscope list presets'")
	case len(args) > 1 && strings.Contains(args[1], "="):
		return fmt.Errorf("%q needs a flag before it, such as --set", args[1])
	case len(args) > 1:
		return fmt.Errorf("give one scenario; %q is a second", args[1])
	}
	return nil
}
