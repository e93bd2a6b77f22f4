package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
	"driftscope/internal/study/reproduce"
)

func reproduceCommand() *cobra.Command {
	var (
		flags   scenarioFlags
		outputs outputFlags
		folder  = figureFolder{path: "reproduction"}
	)
	cmd := &cobra.Command{
		Use:   "reproduce",
		Short: "Redraw both papers' figures, and check each claim",
		Long: "Repeat the seven experiments of the two papers, write each figure with its data, and print each claim " +
			"beside what was measured. A claim that does not hold is a result, not a failure. " +
			"--set takes " + strings.Join(reproduce.Settable, ", ") + ".",
		Example: `driftscope reproduce
# Another draw of the noise, and figures for a paper
driftscope reproduce --set seed=2 --out figures --format pdf,png`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := flags.assignments()
			if err != nil {
				return err
			}
			study, err := reproduce.New(cmd.Context(), set)
			if err != nil {
				return err
			}
			if err := folder.prepare(); err != nil {
				return err
			}
			bar := newProgress(cmd.ErrOrStderr())
			r, err := study.Run(cmd.Context(), flags.pool(), func(id string, done float64) { bar.update("figure "+id, done) })
			bar.clear()
			if err != nil {
				return err
			}
			if err := folder.write(r.Outcomes); err != nil {
				folder.path = "" // the claims are still worth printing
				return errors.Join(err, outputs.write(cmd, folder.results(r)))
			}
			return outputs.write(cmd, folder.results(r))
		},
	}
	cmd.Flags().Var(&folder.path, "out", "Write the figures and their CSV files in this folder")
	cmd.Flags().StringSliceVar(&folder.formats, "format", []string{"svg"}, "The figures' formats: any of svg, png and pdf")
	_ = cmd.MarkFlagDirname("out") // fails only for an unknown flag
	outputs.addJSONTo(cmd)
	flags.addTo(cmd)
	return cmd
}

// figureFolder is --out and --format.
type figureFolder struct {
	path    pathFlag
	formats []string
}

func (f *figureFolder) file(name, extension string) string {
	return filepath.Join(string(f.path), name+"."+extension)
}

// prepare finds out, before the experiments, whether their files can be written.
func (f *figureFolder) prepare() error {
	if len(f.formats) == 0 {
		return badInputf("--format needs svg, png or pdf")
	}
	for i, typed := range f.formats {
		format, err := figure.FormatOf("." + strings.TrimSpace(typed))
		if err != nil {
			return badInputf("--format takes svg, png or pdf, not %q", typed)
		}
		f.formats[i] = string(format)
	}
	if err := os.MkdirAll(string(f.path), 0o777); err != nil {
		return cannotWrite(string(f.path), err)
	}
	return checkWritable(f.file("A1", "csv"))
}

func (f *figureFolder) write(outcomes []reproduce.Outcome) error {
	var errs []error
	for _, e := range outcomes {
		errs = append(errs, writeFile(f.file(e.Name(), "csv"), e.WriteCSV))
		for _, format := range f.formats {
			errs = append(errs, writeFigure(f.file(e.Name(), format), e.Figure))
		}
	}
	return errors.Join(errs...)
}

func (f *figureFolder) results(r *reproduce.Result) results {
	return results{json: r.WriteJSON, table: func(w io.Writer, style report.Style) error { return r.WriteTable(w, style, string(f.path)) }}
}
