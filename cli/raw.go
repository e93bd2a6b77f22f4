package cli

import (
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/internal/study/report"
)

// rawFlags are --trials-csv, --iterates and --table.
type rawFlags struct {
	trials, iterates, table pathFlag
	markup                  report.Markup
	run                     *report.Run // once it has ended
}

func (f *rawFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.trials, "trials-csv", "Write each trial's final metrics to FILE; - is standard output")
	cmd.Flags().Var(&f.iterates, "iterates", "Write the final points to FILE.npy, as lanes × trials × dim")
	cmd.Flags().Var(&f.table, "table", "Write the results to FILE: .tex or .md")
	_ = cmd.MarkFlagFilename("iterates", "npy") // fails only for an unknown flag
	_ = cmd.MarkFlagFilename("table", "tex", "md")
}

// outputs checks the files' extensions.
func (f *rawFlags) outputs() (_ []output, err error) {
	if f.iterates != "" && !strings.EqualFold(filepath.Ext(string(f.iterates)), ".npy") {
		return nil, badInputf("--iterates: %s must end in .npy", f.iterates)
	}
	if f.table != "" {
		if f.markup, err = report.MarkupOf(string(f.table)); err != nil {
			return nil, badInputf("--table: %w", err)
		}
	}
	return []output{
		{"--trials-csv", f.trials, func(w io.Writer) error { return f.run.WriteTrials(w) }},
		{"--iterates", f.iterates, func(w io.Writer) error { return f.run.WriteIterates(w) }},
		{"--table", f.table, func(w io.Writer) error { return f.run.Typeset(w, f.markup) }},
	}, nil
}
