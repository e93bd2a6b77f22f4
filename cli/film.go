package cli

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"driftscope/internal/render/film"
	"driftscope/internal/render/text"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/tui"
	"driftscope/tui/worker"
)

const longestFilm = 10 * time.Minute

func filmCommand() *cobra.Command {
	var (
		flags scenarioFlags
		out   pathFlag
		size  string
		light bool
	)
	cmd := &cobra.Command{
		Use:   "film SCENARIO --out FILE",
		Short: "Record a scenario's playback as a GIF or an asciicast",
		Long:  "Play a scenario with no terminal, faster than real time and the same each time. It lasts view.seconds, and its pauses.",
		Example: `driftscope film tour --out tour.cast
# For a white slide: ten seconds, with the charts and the caption alone
driftscope film runaway --out runaway.gif --light --set view.seconds=10 --set view.projector=true`,
		Args: oneScenario, ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			f := film.Film{Light: light}
			if f.Width, f.Height, err = filmSize(size); err != nil {
				return err
			}
			if out == "" {
				return badInputf("name the film with --out FILE.gif or --out FILE.cast")
			}
			s, err := flags.load(args[0])
			if err != nil {
				return err
			}
			return shoot(cmd, &flags, s, f, string(out))
		},
	}
	cmd.Flags().Var(&out, "out", "The film: .gif or .cast")
	cmd.Flags().StringVar(&size, "size", "100x30", "The terminal's columns and rows")
	cmd.Flags().BoolVar(&light, "light", false, "Use the colours for a light background")
	_ = cmd.MarkFlagFilename("out", "gif", "cast") // fails only for an unknown flag
	flags.addTo(cmd)
	return cmd
}

func filmSize(typed string) (width, height int, err error) {
	columns, rows, _ := strings.Cut(strings.NewReplacer("X", "x", "×", "x", " ", "").Replace(typed), "x")
	width, _ = strconv.Atoi(columns)
	height, _ = strconv.Atoi(rows)
	if width < 48 || width > 300 || height < 16 || height > 100 {
		return 0, 0, badInputf("--size is columns x rows, from 48x16 to 300x100; not %q", typed)
	}
	return width, height, nil
}

func shoot(cmd *cobra.Command, flags *scenarioFlags, s *presets.Scenario, f film.Film, path string) error {
	write, err := film.WriterFor(path)
	if err != nil {
		return badInput(err)
	}
	seconds := s.View().Seconds
	if seconds > longestFilm.Seconds() {
		return badInputf("a film may last %.0f s, and view.seconds is %g; shorten it with --set view.seconds=60", longestFilm.Seconds(), seconds)
	}
	bar, builder := newProgress(cmd.ErrOrStderr()), flags.builder(cmd)
	defer bar.clear()
	if _, err := builder.Build(cmd.Context(), s, bar.update); err != nil {
		return err
	}
	w := worker.Start(cmd.Context(), worker.Options{Builder: builder, Pool: flags.pool()})
	defer w.Close()
	explorer := tui.New(cmd.Context(), tui.Options{Worker: w, Scenarios: []*presets.Scenario{s}})

	var (
		lasted time.Duration
		failed error
	)
	f.Title, f.Screens = report.Title(s), func(yield func(string, time.Duration) bool) {
		failed = explorer.Film(f.Width, f.Height, f.Light, func(screen string, lasts time.Duration) bool {
			lasted += lasts
			bar.update("filming", min(1, lasted.Seconds()/seconds))
			return yield(screen, lasts)
		})
	}
	var reel bytes.Buffer
	if err := write(f, &reel); failed != nil || err != nil {
		return cmp.Or(failed, err)
	}
	bar.clear()
	size := humanize.Bytes(uint64(reel.Len()))
	if err := writeFile(path, func(w io.Writer) error { _, err := reel.WriteTo(w); return err }); err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s: %.0f s, %s.\n", text.Safe(path), lasted.Seconds(), size)
	return err
}
