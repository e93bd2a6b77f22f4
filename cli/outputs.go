package cli

import (
	"errors"
	"io"
	"slices"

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

// pathFlag refuses an empty path, which is an unset shell variable more often than not.
type pathFlag string

func (p *pathFlag) String() string { return string(*p) }
func (p *pathFlag) Type() string   { return "FILE" }

func (p *pathFlag) Set(typed string) error {
	if typed == "" || len(typed) > 2 && typed[:2] == "--" {
		return errors.New("give a path")
	}
	*p = pathFlag(typed)
	return nil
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

func isStdout(path pathFlag) bool {
	return slices.Contains([]pathFlag{"-", "/dev/stdout", "/dev/fd/1"}, path)
}

// check refuses, before anything runs, outputs that could not be written or that would destroy the
// scenario, which was read from source, or its data.
func (f *outputFlags) check(source string, s *presets.Scenario) error {
	f.design = s.Figure()
	outputs, printer := f.named(nil), ""
	if f.plot != "" {
		if _, err := figure.FormatOf(string(f.plot)); err != nil {
			return badInputf("--plot: %w", err)
		}
		outputs = append(outputs, output{flag: "--plot", path: f.plot})
	}
	if f.json {
		printer = "--json"
	}
	for i, o := range outputs {
		if isStdout(o.path) {
			if printer != "" {
				return badInputf("%s and %s %s would both write to standard output; give %[2]s a file", printer, o.flag, o.path)
			}
			printer = o.flag
			continue
		}
		for _, other := range outputs[:i] {
			if sameFile(string(other.path), string(o.path)) {
				return badInputf("%s and %s both name %s", other.flag, o.flag, o.path)
			}
		}
		if err := checkOutput(string(o.path), source, s); err != nil {
			return err
		}
	}
	return nil
}

// checkOutput refuses a path that is the scenario's source or its data, or cannot be written.
func checkOutput(path, source string, s *presets.Scenario) error {
	if source != "" && !slices.Contains(presets.PresetNames(), source) && sameFile(path, source) {
		return badInputf("%s is the scenario itself; choose another name", path)
	}
	for _, field := range s.Fields() {
		if data, ok := field.Value.Text(); ok && field.Kind == presets.KindPath && sameFile(path, data) {
			return badInputf("%s is the scenario's data; choose another name", path)
		}
	}
	return checkWritable(path)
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
