package cli

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

type runFlags struct {
	scenarioFlags
	outputs   outputFlags
	raw       rawFlags
	panels    []string
	metric    metricFlag
	statistic statisticFlag
}

func runCommand() *cobra.Command {
	var f runFlags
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
		RunE: f.run,
	}
	f.outputs.addTo(cmd)
	f.raw.addTo(cmd)
	cmd.Flags().StringSliceVar(&f.panels, "panels", nil, "The metrics or charts that --plot draws, as a,b,… (default: the scenario's own, or the gradient norm, the drift and the batch)")
	completeFlag(cmd, "panels", cobra.FixedCompletions(presets.PanelNames(), cobra.ShellCompDirectiveNoFileComp))
	f.metric.addTo(cmd, "The metric by which the lanes are compared")
	f.statistic.addTo(cmd)
	f.addTo(cmd)
	return cmd
}

func (f *runFlags) run(cmd *cobra.Command, args []string) error {
	s, err := f.load(args[0])
	if err == nil {
		err = cmp.Or(f.raw.check(), f.outputs.check(s))
	}
	if err == nil {
		s, err = withPanels(s, f.panels, f.outputs.plot)
	}
	if err == nil {
		s, err = f.metric.applyTo(s)
	}
	if err != nil {
		return err
	}
	defer f.raw.close()
	run, err := presets.Settle(s, func(s *presets.Scenario) (*report.Run, error) { return f.simulate(cmd, s) })
	if err != nil {
		return err
	}
	var drawn figure.Figure
	if f.outputs.plot != "" {
		drawn, err = drawCharts(cmd.Context(), f.pool(), run.Curves().WithCharts(s.Figure().Panels...))
	}
	if err != nil { // the other files are still worth writing
		f.outputs.plot = ""
	}
	f.outputs.more = f.raw.outputs(run)
	return errors.Join(err, f.outputs.write(cmd, results{run.WriteTable, run.WriteJSON, run.WriteCSV, func() figure.Figure { return drawn }}))
}

// withPanels takes --panels for figure.panels.
func withPanels(s *presets.Scenario, names []string, plot pathFlag) (*presets.Scenario, error) {
	if len(names) == 0 {
		return s, nil
	}
	if plot == "" {
		return nil, badInputf("--panels chooses what --plot draws; add --plot FILE")
	}
	var panels []catalogue.Value
	for _, typed := range names {
		name := strings.TrimSpace(typed)
		if !slices.ContainsFunc(panels, presets.Text(name).Equal) {
			panels = append(panels, presets.Text(name))
		}
	}
	return s.With(presets.Assignment{Key: "figure.panels", Value: catalogue.List(panels...)})
}

func (f *runFlags) simulate(cmd *cobra.Command, s *presets.Scenario) (*report.Run, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	built, err := f.builder(cmd).Build(cmd.Context(), s, bar.update)
	if err == nil {
		err = report.CheckColumns(built, f.raw.columns)
	}
	if err != nil {
		return nil, err
	}
	options := core.Options{Pool: f.pool(), Progress: bar.counting("running")}
	if f.outputs.plot != "" {
		options = recording(options, built)
	}
	if f.outputs.csv != "" {
		options.History, options.Follow = true, append(options.Follow, report.Recorded(built.Plan.Metrics)...)
	}
	flush, err := f.raw.spoolCurves(built, &options)
	if err != nil {
		return nil, err
	}
	run, err := report.Simulate(cmd.Context(), built, options, f.statistic.Statistic)
	return run, cmp.Or(err, flush())
}
