package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

func runCommand() *cobra.Command {
	var (
		flags   scenarioFlags
		outputs outputFlags
		raw     rawFlags
		panels  []string
		metric  string
	)
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run a scenario with no screen, and summarize it",
		Long: "Run a preset or a TOML file to its end, and print each lane's results beside the bounds " +
			"of the theorems that cover it, and whether the best lane's lead is beyond noise. A lane that diverges is a result, not a failure.",
		Example: `driftscope run cubic
# More trials under a stronger noise, for a script
driftscope run cubic --set trials=64 --set noise.b=4 --json
# The curves, and a figure of them
driftscope run mine.toml --csv curves.csv --plot curves.pdf
# Each trial's numbers, the final points, and a table for LaTeX
driftscope run mine.toml --trials-csv trials.csv --iterates x.npy --table results.tex
# One panel, a column wide
driftscope run shootout --plot shootout.pdf --panels gap --set figure.width=3.25in`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args[0])
			if err != nil {
				return err
			}
			if outputs.more, err = raw.outputs(); err != nil {
				return err
			}
			if err := outputs.check(args[0], s); err != nil {
				return err
			}
			if s, err = withPanels(s, panels, outputs.plot); err != nil {
				return err
			}
			compared, err := summaryMetric("--metric", metric)
			if err != nil {
				return err
			}
			options := core.Options{Pool: flags.pool(), History: outputs.csv != "" || outputs.plot != "", MeanGaps: outputs.csv != ""}
			run, err := simulate(cmd, flags.builder(cmd), s, options)
			if err != nil {
				return err
			}
			raw.run, run.Compared = run, compared
			var drawn figure.Figure
			if outputs.plot != "" {
				if drawn, err = drawCharts(cmd.Context(), options.Pool, run.Curves().WithCharts(s.Figure().Panels...)); err != nil {
					return err
				}
			}
			return outputs.write(cmd, results{run.WriteTable, run.WriteJSON, run.WriteCSV, func() figure.Figure { return drawn }})
		},
	}
	outputs.addTo(cmd)
	raw.addTo(cmd)
	cmd.Flags().StringSliceVar(&panels, "panels", nil, "The metrics or charts that --plot draws, as a,b,… (default: paper A's three panels)")
	completeFlag(cmd, "panels", cobra.FixedCompletions(presets.PanelNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.Flags().StringVar(&metric, "metric", core.TailGradNorm.String(), "The metric by which the lanes are compared")
	completeFlag(cmd, "metric", completeMetric)
	flags.addTo(cmd)
	return cmd
}

// withPanels takes --panels for figure.panels.
func withPanels(s *presets.Scenario, names []string, plot pathFlag) (*presets.Scenario, error) {
	if len(names) == 0 {
		return s, nil
	}
	if plot == "" {
		return nil, badInputf("--panels chooses what --plot draws; add --plot FILE")
	}
	var panels []presets.Value
	for _, typed := range names {
		name := strings.ToLower(strings.TrimSpace(typed))
		if !slices.Contains(presets.PanelNames(), name) {
			return nil, badInputf("--panels takes one of %s; not %q", strings.Join(presets.PanelNames(), ", "), typed)
		}
		if !slices.ContainsFunc(panels, presets.Text(name).Equal) {
			panels = append(panels, presets.Text(name))
		}
	}
	return s.With(presets.Assignment{Key: "figure.panels", Value: presets.List(panels...)})
}

func simulate(cmd *cobra.Command, builder *presets.Builder, s *presets.Scenario, options core.Options) (*report.Run, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	built, err := builder.Build(cmd.Context(), s, bar.update)
	if err != nil {
		return nil, err
	}
	if options.History {
		options = recording(options, built.Plan.Problem, s.Figure().Panels)
	}
	options.Progress = bar.counting("running")
	return report.Simulate(cmd.Context(), built, options)
}
