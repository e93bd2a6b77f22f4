package cli

import (
	"github.com/spf13/cobra"

	"driftscope/internal/study/diagnose"
	"driftscope/presets"
)

func diagnoseCommand() *cobra.Command {
	var (
		flags   scenarioFlags
		outputs outputFlags
	)
	cmd := &cobra.Command{
		Use:   "diagnose SCENARIO",
		Short: "Measure whether a problem meets the papers' assumptions",
		Long: "Run a scenario's lanes, and probe on their paths and far beyond: is the noise BG-0, how smooth is f, " +
			"and are the samples mean-square smooth? It ends with the lane that the fitting theorem prescribes.",
		Example: `driftscope diagnose cubic
# Your own model, and a figure
driftscope diagnose mine.toml --python python3 --plot diagnosis.pdf`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			s, err := flags.load(args[0])
			if err == nil {
				err = outputs.check(s)
			}
			if err != nil {
				return err
			}
			r, err := flags.diagnose(cmd, s)
			if err != nil {
				return err
			}
			return outputs.write(cmd, results{table: r.WriteTable, json: r.WriteJSON, csv: r.WriteCSV, figure: r.Figure})
		},
	}
	outputs.addTo(cmd)
	cmd.Flags().Lookup("csv").Usage = "Write the probes to FILE; - is standard output"
	flags.addTo(cmd)
	return cmd
}

func (f *scenarioFlags) diagnose(cmd *cobra.Command, s *presets.Scenario) (*diagnose.Result, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	built, err := f.builder(cmd).Build(cmd.Context(), s, bar.update)
	if err != nil {
		return nil, err
	}
	return diagnose.Run(cmd.Context(), built, diagnose.Options{Pool: f.pool(), Progress: bar.update})
}
