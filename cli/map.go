package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/maps"
	"driftscope/presets"
)

// usualCells is the length of an axis that no --grid gives.
const usualCells = 17

func mapCommand() *cobra.Command {
	var (
		flags   studyFlags
		outputs outputFlags
		grids   gridFlag
		metric  metricFlag
	)
	cmd := &cobra.Command{
		Use:   "map SCENARIO [--grid X=… --grid Y=…]",
		Short: "Draw where each lane converges and diverges, over two settings",
		Long: "Run a scenario at every pair of values of two settings, and draw a heat map for each lane: a metric, or the share of lost trials. " +
			"With no --grid, it sets the step against the noise.",
		Example: `driftscope map cliff
# Your own axes, and a figure of the share of lost trials
driftscope map cliff --grid noise.b=0.1..100:32 --grid 'lane.*.step=1e-3..1:32' --metric diverged --plot map.pdf`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args[0])
			lost := strings.EqualFold(strings.TrimSpace(string(metric)), maps.Diverged.String())
			if err == nil && !lost {
				s, err = metric.applyTo(s)
			}
			if err == nil {
				err = outputs.checkStudy(s, &flags.scenarioFlags)
			}
			if err != nil {
				return err
			}
			return flags.study(cmd, &outputs, "mapping", func(runner grid.Runner, progress presets.Progress) (results, error) {
				m, err := presets.Settle(s, func(s *presets.Scenario) (*maps.Map, error) {
					return runMap(cmd.Context(), runner, s, grids, lost, progress)
				})
				return results{table: m.WriteTable, json: m.WriteJSON, csv: m.WriteCSV, figure: m.Figure}, err
			})
		},
	}
	grids.addTo(cmd, "The x axis, then the y axis")
	metric.addTo(cmd, "The metric to show, or diverged for the share of lost trials")
	outputs.addTo(cmd)
	cmd.Flags().Lookup("csv").Usage = "Write the cells to FILE; - is standard output"
	flags.addTo(cmd)
	return cmd
}

func runMap(ctx context.Context, runner grid.Runner, s *presets.Scenario, grids gridFlag, lost bool, progress presets.Progress) (*maps.Map, error) {
	if len(grids) > 2 {
		return nil, badInputf("a map has two axes, and there are %d --grid flags; fix the other keys with --set", len(grids))
	}
	axes, err := grids.axes()
	if err != nil {
		return nil, err
	}
	start, err := runner.Start(ctx, s, axes, progress)
	if err != nil {
		return nil, err
	}
	if axes, err = maps.Complete(ctx, runner, start, axes, usualCells); err != nil {
		return nil, err
	}
	quantity := maps.Quantity{Metric: start.Built.RankBy}
	if lost {
		quantity = maps.Diverged
	}
	m, err := maps.New(ctx, runner, start, axes[0], axes[1], quantity)
	if err != nil {
		return nil, err
	}
	return m, m.Run(ctx, runner, m.Lanes())
}
