package cli

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/grid"
	"driftscope/internal/study/rates"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

func ratesCommand() *cobra.Command {
	var (
		flags             scenarioFlags
		outputs           outputFlags
		horizons, metrics []string
		axis              string
		grids             []string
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
				err = outputs.check(args[0], s)
			}
			if err != nil {
				return err
			}
			swept, err := sweepHorizons(cmd, flags.builder(cmd), s, grids, flags.pool())
			if err != nil {
				return err
			}
			return outputs.write(cmd, swept)
		},
	}
	cmd.Flags().StringArrayVar(&horizons, "horizons", nil, "The values of N, as a,b,… (default: the scenario's, or halves of its N)")
	cmd.Flags().StringArrayVar(&metrics, "metric", nil, "The metrics to fit (default: the scenario's, or its theorems')")
	cmd.Flags().StringVar(&axis, "axis", "", "What the horizons count: iterations, or budget for oracle calls")
	cmd.Flags().StringArrayVar(&grids, "grid", nil, "Sweep once for each value of a key: KEY=a,b,…")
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
	value := presets.ParseValue(strings.Join(typed, ","))
	if value.IsZero() {
		return nil, badInputf("%s needs a value", flag)
	}
	return s.With(presets.Assignment{Key: key, Value: value})
}

func sweepHorizons(cmd *cobra.Command, builder *presets.Builder, s *presets.Scenario, grids []string, pool *core.Pool) (results, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	if len(grids) > 1 {
		return results{}, badInputf("rates takes one --grid")
	}
	var varied grid.Axis
	if len(grids) > 0 {
		var err error
		if varied, err = grid.ParseAxis(grids[0]); err != nil {
			return results{}, err
		}
	}
	g, err := rates.NewGrid(cmd.Context(), builder, s, varied, bar.update)
	if err != nil {
		return results{}, err
	}
	r, err := g.Run(cmd.Context(), rates.Options{Pool: pool, Progress: bar.counting("sweeping")})
	if err != nil {
		return results{}, err
	}
	return results{
		table:  func(w io.Writer, style report.Style) error { return r.WriteTable(w, style, g.Sweeps[0].Built) },
		json:   r.WriteJSON,
		csv:    r.WriteCSV,
		figure: func() figure.Figure { return r.Figure(report.Title(s)) },
	}, nil
}
