package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// results are the forms that a command's outcome can take.
type results struct {
	table  func(io.Writer, report.Style) error
	json   func(io.Writer) error
	csv    func(io.Writer) error
	figure func() figure.Figure
}

// outputFlags are --json, --csv and --plot.
type outputFlags struct {
	json      bool
	csv, plot pathFlag
	design    presets.Figure // of the scenario that was checked
	more      []output       // the command's own
}

// An output is a file that a flag may name.
type output struct {
	flag  string
	path  pathFlag
	write func(io.Writer) error
}

// named lists the outputs that were asked for, the figure apart.
func (f *outputFlags) named(csv func(io.Writer) error) []output {
	return slices.DeleteFunc(append([]output{{"--csv", f.csv, csv}}, f.more...), func(o output) bool { return o.path == "" })
}

func (f *outputFlags) addTo(cmd *cobra.Command) {
	f.addJSONTo(cmd)
	cmd.Flags().Var(&f.csv, "csv", "Write the curves to FILE; - is standard output")
	cmd.Flags().Var(&f.plot, "plot", "Draw a figure in FILE: .svg, .png or .pdf")
	_ = cmd.MarkFlagFilename("plot", "svg", "png", "pdf") // fails only for an unknown flag
}

func (f *outputFlags) addJSONTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.json, "json", false, "Print JSON in place of the table")
}

// check refuses a figure of no known format, and takes the figure's design from the scenario.
func (f *outputFlags) check(s *presets.Scenario) error {
	f.design = s.Figure()
	if _, err := figure.FormatOf(string(f.plot)); err != nil && f.plot != "" {
		return badInputf("--plot: %w", err)
	}
	return nil
}

// checkStudy is check for a figure of other things than curves. The file's axes are those of its
// curves, and would misname or crop these. Those of --set stay.
func (f *outputFlags) checkStudy(s *presets.Scenario, flags *scenarioFlags) error {
	set, err := flags.assignments()
	if err != nil {
		return err
	}
	var cleared []presets.Assignment
	for _, key := range []string{"x_label", "y_label", "x_min", "x_max", "y_min", "y_max", "smoothing"} {
		cleared = append(cleared, presets.Assignment{Key: "figure." + key})
	}
	set = slices.DeleteFunc(set, func(a presets.Assignment) bool { return !strings.HasPrefix(a.Key, "figure.") })
	if s, err = s.With(append(cleared, set...)...); err != nil {
		return err
	}
	return f.check(s)
}

// write gives every form that was asked for, even when one fails. Files come first, so that a
// closed pipe cannot lose them.
func (f *outputFlags) write(cmd *cobra.Command, r results) error {
	var errs []error
	printed := func(w io.Writer) error { return r.table(w, styleOf(w)) }
	if f.json {
		printed = r.json
	}
	for _, o := range f.named(r.csv) {
		if isStdout(o.path) {
			printed = o.write
		} else {
			errs = append(errs, writeFile(string(o.path), o.write))
		}
	}
	if f.plot != "" {
		errs = append(errs, writeFigure(string(f.plot), report.Designed(r.figure(), f.design)))
	}
	return errors.Join(append(errs, printed(cmd.OutOrStdout()))...)
}

func writeFigure(path string, f figure.Figure) error {
	format, err := figure.FormatOf(path)
	if err != nil {
		return badInput(err)
	}
	return writeFile(path, func(w io.Writer) error { return f.Write(w, format) })
}
