package cli

import (
	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/internal/report"
	"driftscope/presets"
)

func runCommand() *cobra.Command {
	var (
		flags   scenarioFlags
		outputs outputFlags
	)
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Run a scenario with no screen, and summarize it",
		Long: "Run a preset or a TOML file to its end, and print each lane's results beside the bounds " +
			"of the theorems that cover it. A lane that diverges is a result, not a failure.",
		Example: `driftscope run cubic
# More trials under a stronger noise, for a script
driftscope run cubic --set trials=64 --set noise.b=4 --json
# The curves, and a figure of them
driftscope run mine.toml --csv curves.csv --plot curves.pdf`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args[0])
			if err != nil {
				return err
			}
			if err := outputs.check(args[0], s); err != nil {
				return err
			}
			run, err := simulate(cmd, s, core.Options{Pool: flags.pool(), History: outputs.csv != "" || outputs.plot != "", MeanGaps: outputs.csv != ""})
			if err != nil {
				return err
			}
			return outputs.write(cmd, results{run.WriteTable, run.WriteJSON, run.WriteCSV, run.Figure})
		},
	}
	outputs.addTo(cmd)
	flags.addTo(cmd)
	return cmd
}

func simulate(cmd *cobra.Command, s *presets.Scenario, options core.Options) (*report.Run, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	built, err := new(presets.Builder).Build(cmd.Context(), s, bar.update)
	if err != nil {
		return nil, err
	}
	options.Progress = bar.counting("running")
	return report.Simulate(cmd.Context(), built, options)
}
