package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"driftscope/internal/study/grid"
	"driftscope/internal/study/report"
	"driftscope/internal/study/suite"
	"driftscope/presets"
)

type suiteFlags struct {
	studyFlags
	outputs   outputFlags
	grids     gridFlag
	tune      bool
	effort    effortFlag
	metric    metricFlag
	statistic statisticFlag
	table     tableFlag
}

func suiteCommand() *cobra.Command {
	var f suiteFlags
	cmd := &cobra.Command{
		Use:   "suite SCENARIO… [--grid KEY=…] [--tune]",
		Short: "Compare the same methods on several problems",
		Long: "Run each scenario, under each cell of a grid, and make one table of methods by problems, with mean ranks. " +
			"Lanes are matched by their labels. With --tune, each lane is first tuned on each problem with equal effort.",
		Example: `driftscope suite a.toml b.toml c.toml
# One scenario on three problems, tuned, with a table and a performance profile
driftscope suite mine.toml --grid problem.name=nonconvex,pl,convex --tune --table results.tex --plot profile.pdf`,
		Args: someScenarios, ValidArgsFunction: completeScenario,
		RunE: f.run,
	}
	f.grids.addTo(cmd, "Make a problem of each value")
	cmd.Flags().BoolVar(&f.tune, "tune", false, "Tune each lane on each problem first, as tune --auto does")
	f.effort.addTo(cmd, "--tune")
	f.metric.addTo(cmd, "The metric to rank by")
	f.statistic.addTo(cmd)
	f.table.addTo(cmd)
	f.outputs.addTo(cmd)
	cmd.Flags().Lookup("csv").Usage = "Write each lane's result on each problem to FILE; - is standard output"
	f.addTo(cmd)
	return cmd
}

// someScenarios checks the arguments of a command that takes one SCENARIO or more.
func someScenarios(cmd *cobra.Command, args []string) error {
	for i, arg := range args {
		if i > 0 && !isFile(arg) && isAssignment(arg) {
			return oneScenario(cmd, args[i-1:])
		}
	}
	return oneScenario(cmd, args[:min(1, len(args))])
}

func isAssignment(typed string) bool {
	_, err := presets.ParseAssignment(typed)
	return err == nil
}

func (f *suiteFlags) options(cmd *cobra.Command) (options suite.Options, err error) {
	options.Statistic = f.statistic.Statistic
	if options.Effort, err = f.effort.cells(cmd, f.tune, "--tune"); err == nil {
		options.Axes, err = f.grids.axes()
	}
	return options, cmp.Or(err, f.table.check())
}

func (f *suiteFlags) run(cmd *cobra.Command, args []string) error {
	options, err := f.options(cmd)
	scenarios := make([]*presets.Scenario, len(args))
	for i := 0; err == nil && i < len(args); i++ {
		if scenarios[i], err = f.load(args[i]); err == nil {
			scenarios[i], err = f.metric.applyTo(scenarios[i])
		}
	}
	if err == nil {
		err = f.outputs.checkStudy(scenarios[0], &f.scenarioFlags)
	}
	if err != nil {
		return err
	}
	return f.study(cmd, &f.outputs, "running the suite", func(runner grid.Runner, progress presets.Progress) (results, error) {
		s, err := suite.New(cmd.Context(), runner, scenarios, options, progress)
		if err != nil {
			return results{}, err
		}
		width := cmp.Or(f.outputs.design.Width, report.ColumnWidth)
		f.outputs.more = []output{{"--table", f.table.path, func(w io.Writer) error { return s.Typeset(w, f.table.markup, width) }}}
		return results{s.WriteTable, s.WriteJSON, s.WriteCSV, s.Figure}, s.Run(cmd.Context())
	})
}
