package cli

import (
	"cmp"
	"context"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/tune"
	"driftscope/presets"
)

// tuneFlags are those that say what to search, and where the result goes.
type tuneFlags struct {
	grids     gridFlag
	auto      bool
	effort    effortFlag
	metric    metricFlag
	statistic statisticFlag
	write     pathFlag
}

func tuneCommand() *cobra.Command {
	var (
		flags   studyFlags
		outputs outputFlags
		own     tuneFlags
	)
	cmd := &cobra.Command{
		Use:   "tune SCENARIO (--auto | --grid KEY=a,b,…)",
		Short: "Search for each lane's best settings",
		Long: "Search each lane's step, mix, parameters and anneal with equal effort, or run every cell of a grid. " +
			"Each lane's winner is run again on noise that did not choose it, and that is the figure to report.",
		Example: `driftscope tune shootout --auto --write tuned.toml
# And the figure of each lane's metric against its step
driftscope tune shootout --auto --plot steps.pdf
# Three steps for one lane
driftscope tune cubic --grid lane.3.step=1e-4,1e-3,1e-2
# A log range of 7 steps against 3 mixes, by the papers' criterion
driftscope tune cubic --grid lane.5.step=1e-4..1e-1:7 --grid lane.5.mix=0.01,0.1,1 --metric mean_grad_norm`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args[0])
			if err != nil {
				return err
			}
			options, err := own.options(cmd)
			if err == nil {
				s, err = own.metric.applyTo(s)
			}
			if err == nil {
				err = cmp.Or(own.checkWrite(), outputs.checkStudy(s, &flags.scenarioFlags))
			}
			if err != nil {
				return err
			}
			options.Sensitivity = outputs.plot != "" || outputs.csv != ""
			return flags.study(cmd, &outputs, "searching", func(runner grid.Runner, progress presets.Progress) (results, error) {
				search, err := presets.Settle(s, func(s *presets.Scenario) (*tune.Search, error) {
					return own.search(cmd.Context(), runner, s, options, progress)
				})
				if err == nil && runner.Shard == nil {
					err = own.save(cmd, search)
				}
				return results{search.WriteTable, search.WriteJSON, search.WriteCSV, search.Figure}, err
			})
		},
	}
	cmd.Flags().BoolVar(&own.auto, "auto", false, "Search each lane's keys: those of its search, or else its step, mix, parameters and anneal")
	own.effort.addTo(cmd, "--auto")
	own.grids.addTo(cmd, "Values to try")
	own.metric.addTo(cmd, "The metric to rank by")
	own.statistic.addTo(cmd)
	cmd.Flags().Var(&own.write, "write", "Save the tuned scenario in FILE; an old FILE is backed up")
	outputs.addTo(cmd)
	cmd.Flags().Lookup("csv").Usage = "Write each lane's metric against its step to FILE; - is standard output"
	flags.addTo(cmd)
	return cmd
}

func (f *tuneFlags) options(cmd *cobra.Command) (options tune.Options, err error) {
	options.Statistic = f.statistic.Statistic
	if options.Effort, err = f.effort.cells(cmd, f.auto, "--auto; a grid runs all of its cells"); err != nil {
		return options, err
	}
	if !f.auto && len(f.grids) == 0 {
		return options, badInputf("give --auto, or the settings to try, as in --grid lane.1.step_scale=0.1,1,10")
	}
	options.Axes, err = f.grids.axes()
	return options, err
}

// effortFlag is --effort.
type effortFlag int

func (f *effortFlag) addTo(cmd *cobra.Command, searcher string) {
	cmd.Flags().IntVar((*int)(f), "effort", tune.UsualEffort, "The cells that "+searcher+" tries for each lane")
}

// cells is the effort of an automatic search, or 0 if none is wanted. searcher is the flag that asks for one.
func (f effortFlag) cells(cmd *cobra.Command, wanted bool, searcher string) (int, error) {
	switch {
	case !wanted && cmd.Flags().Changed("effort"):
		return 0, badInputf("--effort is that of %s", searcher)
	case !wanted:
		return 0, nil
	case f < tune.LeastEffort || f > grid.MaxCells:
		return 0, badInputf("--effort takes a number of cells from %d to %d, not %d", tune.LeastEffort, grid.MaxCells, f)
	}
	return int(f), nil
}

func (f *tuneFlags) checkWrite() error {
	if isStdout(f.write) {
		return badInputf("--write needs a file, since the results go to standard output")
	}
	return nil
}

func (f *tuneFlags) search(ctx context.Context, runner grid.Runner, s *presets.Scenario, options tune.Options, progress presets.Progress) (*tune.Search, error) {
	search, err := tune.New(ctx, runner, s, options, progress)
	if err == nil && f.write != "" {
		err = search.CheckShared()
	}
	if err != nil {
		return nil, err
	}
	return search, search.Run(ctx)
}

func (f *tuneFlags) save(cmd *cobra.Command, search *tune.Search) error {
	if f.write == "" {
		return nil
	}
	path := string(f.write)
	return writeWithBackup(cmd.ErrOrStderr(), path, func(w io.Writer) error { return search.WriteTOML(w, filepath.Dir(path)) })
}
