package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/rates"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func ratesCommand() *cobra.Command {
	var (
		flags             studyFlags
		outputs           outputFlags
		horizons, metrics []string
		axis              string
		grids             gridFlag
	)
	cmd := &cobra.Command{
		Use:   "rates SCENARIO",
		Short: "Measure how fast a metric falls with N, beside the theorem's rate",
		Long: "Run a scenario afresh at each of several horizons N, and fit the slope of log mean on log N. " +
			"Each lane's slope, with its 95% interval over the trials, stands beside the worst case that a theorem gives.",
		Example: `driftscope rates regime-bg0
# Your own horizons and metric, and a figure
driftscope rates cubic --horizons 1e3,1e4,1e5 --metric grad_norm --plot rates.pdf
# At equal cost, and for several values of a key
driftscope rates noise-rates --axis budget
driftscope rates alpha-rates --grid problem.alpha=0.1,0.5,0.9`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args[0])
			if err == nil {
				s, err = withList(s, "--horizons", "rates.horizons", horizons)
			}
			if err == nil {
				s, err = withList(s, "--metric", "rates.metrics", metrics)
			}
			if err == nil && cmd.Flags().Changed("axis") {
				s, err = withList(s, "--axis", "rates.axis", []string{axis})
			}
			if err == nil {
				err = outputs.check(s)
			}
			if err != nil {
				return err
			}
			return flags.study(cmd, &outputs, "sweeping", func(runner grid.Runner, progress presets.Progress) (results, error) {
				r, err := presets.Settle(s, func(s *presets.Scenario) (*rates.Result, error) {
					return sweepHorizons(cmd.Context(), runner, s, grids, progress)
				})
				return results{table: r.WriteTable, json: r.WriteJSON, csv: r.WriteCSV, figure: r.Figure}, err
			})
		},
	}
	cmd.Flags().StringArrayVar(&horizons, "horizons", nil, "The values of N, as a,b,… (default: the scenario's, or halves of its N)")
	cmd.Flags().StringArrayVar(&metrics, "metric", nil, "The metrics to fit (default: the scenario's, or its theorems')")
	cmd.Flags().StringVar(&axis, "axis", "", "What the horizons count: iterations, or budget for oracle calls")
	cmd.Flags().StringArrayVar((*[]string)(&grids), "grid", nil, "Sweep once for each value of a key: KEY=a,b,…")
	completeFlag(cmd, "metric", completeMetric)
	completeFlag(cmd, "axis", cobra.FixedCompletions([]string{rates.Iterations.String(), rates.Budget.String()}, cobra.ShellCompDirectiveNoFileComp))
	completeFlag(cmd, "grid", completeSetting)
	outputs.addTo(cmd)
	flags.addTo(cmd)
	return cmd
}

// withList sets a key to the items of a flag that may be repeated, if it was given.
func withList(s *presets.Scenario, flag, key string, typed []string) (*presets.Scenario, error) {
	if len(typed) == 0 {
		return s, nil
	}
	value := catalogue.ParseValue(strings.Join(typed, ","))
	if value.IsZero() {
		return nil, badInputf("%s needs a value", flag)
	}
	return s.With(presets.Assignment{Key: key, Value: value})
}

func sweepHorizons(ctx context.Context, runner grid.Runner, s *presets.Scenario, grids gridFlag, progress presets.Progress) (*rates.Result, error) {
	if len(grids) > 1 {
		return nil, badInputf("rates takes one --grid")
	}
	axes, err := grids.axes()
	if err != nil {
		return nil, err
	}
	var varied grid.Axis
	if len(axes) > 0 {
		varied = axes[0]
	}
	sweep, err := rates.New(ctx, runner, s, varied, progress)
	if err != nil {
		return nil, err
	}
	return sweep.Run(ctx, runner, nil)
}
