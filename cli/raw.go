package cli

import (
	"io"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// tableFlag is --table.
type tableFlag struct {
	path   pathFlag
	markup report.Markup
}

func (f *tableFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.path, "table", "Write the results to FILE: .tex or .md")
	_ = cmd.MarkFlagFilename("table", "tex", "md") // fails only for an unknown flag
}

func (f *tableFlag) check() (err error) {
	if f.path == "" {
		return nil
	}
	if f.markup, err = report.MarkupOf(string(f.path)); err != nil {
		return badInputf("--table: %w", err)
	}
	return nil
}

// rawFlags are --trials-csv, --curves, --iterates, --table and --columns.
type rawFlags struct {
	trials, curves, iterates pathFlag
	table                    tableFlag
	columns                  []string

	spool *os.File // takes the curves while the run goes on
}

func (f *rawFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.trials, "trials-csv", "Write each trial's final metrics to FILE; - is standard output")
	cmd.Flags().Var(&f.curves, "curves", "Write every trial's curves to FILE; - is standard output")
	cmd.Flags().Var(&f.iterates, "iterates", "Write the final points to FILE.npy, as lanes × trials × dim")
	_ = cmd.MarkFlagFilename("iterates", "npy") // fails only for an unknown flag
	f.table.addTo(cmd)
	cmd.Flags().StringSliceVar(&f.columns, "columns", nil, "The columns of --table, as a,b,… (default: the ranked metric, calls, verdict)")
}

func (f *rawFlags) check() error {
	for i, name := range f.columns {
		f.columns[i] = strings.TrimSpace(name)
	}
	switch {
	case f.iterates != "" && !strings.EqualFold(filepath.Ext(string(f.iterates)), ".npy"):
		return badInputf("--iterates: %s must end in .npy", f.iterates)
	case f.columns != nil && f.table.path == "":
		return badInputf("--columns chooses what --table writes; add --table FILE")
	}
	return f.table.check()
}

// spoolCurves starts the file of --curves afresh. Call flush once the run has ended.
func (f *rawFlags) spoolCurves(built *presets.Built, options *core.Options) (flush func() error, err error) {
	if f.curves == "" {
		return func() error { return nil }, nil
	}
	f.close()
	if f.spool, err = os.CreateTemp("", "driftscope-curves-"); err != nil {
		return nil, err
	}
	return report.StreamCurves(f.spool, built, options), nil
}

func (f *rawFlags) close() {
	if f.spool != nil {
		_, _ = f.spool.Close(), os.Remove(f.spool.Name())
	}
}

func (f *rawFlags) outputs(run *report.Run) []output {
	copyCurves := func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(f.spool, 0, math.MaxInt64))
		return err
	}
	return []output{
		{"--trials-csv", f.trials, run.WriteTrials},
		{"--curves", f.curves, copyCurves},
		{"--iterates", f.iterates, run.WriteIterates},
		{"--table", f.table.path, func(w io.Writer) error { return run.Typeset(w, f.table.markup, f.columns...) }},
	}
}
