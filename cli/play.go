package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"driftscope/presets"
	"driftscope/tui"
	"driftscope/tui/worker"
)

// explorerFlags are those of the two commands that open the explorer.
type explorerFlags struct {
	scenarioFlags
	loop, ascii, resume bool
	style               string
	record              pathFlag
}

var chartStyles = []string{"fine", "lines"}

func (f *explorerFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.record, "record", "Keep the scenario in FILE, with every change as it is made; an old FILE is backed up")
	cmd.Flags().BoolVar(&f.ascii, "ascii", false, "Draw with ASCII alone, for fonts without box drawing")
	cmd.Flags().StringVar(&f.style, "style", "", "Draw curves in fine dots or in lines: fine or lines (default: what suits the terminal)")
	completeFlag(cmd, "style", cobra.FixedCompletions(chartStyles, cobra.ShellCompDirectiveNoFileComp))
	f.scenarioFlags.addTo(cmd)
}

func playCommand() *cobra.Command {
	var flags explorerFlags
	cmd := &cobra.Command{
		Use:   "play SCENARIO…",
		Short: "Open the explorer on presets, scenarios, data files or Python models",
		Example: `driftscope play tour
driftscope play prices.csv
# Go on with the changes that you did not save
driftscope play --resume
# A demo that runs all day
driftscope play runaway rescue reach --loop
# Keep what you do, to replay or publish
driftscope play cubic --record mine.toml`,
		ValidArgsFunction: completeScenario,
		Args: func(cmd *cobra.Command, args []string) error {
			if flags.resume && len(args) > 0 {
				return fmt.Errorf("--resume opens your last changes; give it or %q, not both", args[0])
			}
			if len(args) == 0 && !flags.resume || len(args) > 1 && strings.Contains(args[1], "=") {
				return oneScenario(cmd, args)
			}
			return nil
		},
		RunE: flags.explore,
	}
	cmd.Flags().BoolVar(&flags.loop, "loop", false, "Start again after the last")
	cmd.Flags().BoolVar(&flags.resume, "resume", false, "In place of SCENARIO, open the last one that you changed, as you left it")
	flags.addTo(cmd)
	return cmd
}

// explore runs the explorer on the named scenarios until the user quits or a signal comes.
func (f *explorerFlags) explore(cmd *cobra.Command, names []string) error {
	if f.resume {
		path, err := pathToResume()
		if err != nil {
			return err
		}
		names = []string{path}
	}
	return f.exploreWith(cmd, names, func(*tui.Options, *worker.Options) error { return nil })
}

// exploreWith lets its caller adjust the explorer, once the scenarios and the terminal are known to be good.
func (f *explorerFlags) exploreWith(cmd *cobra.Command, names []string, adjust func(*tui.Options, *worker.Options) error) error {
	if f.style != "" && !slices.Contains(chartStyles, f.style) {
		return badInputf("--style is fine or lines, not %q", f.style)
	}
	builder := f.builder(cmd)
	builder.Frozen = false // r reloads an edited file
	scenarios, err := f.prepare(cmd, builder, names)
	if err != nil {
		return err
	}
	if !term.IsTerminal(os.Stdin.Fd()) || !term.IsTerminal(os.Stdout.Fd()) || os.Getenv("TERM") == "dumb" {
		return fmt.Errorf("the explorer needs a terminal; for results without one, use: driftscope run %s", names[0])
	}
	f.printed.mute()
	ctx := cmd.Context()
	run := worker.Options{Builder: builder, Pool: f.livePool(), Record: f.record != ""}
	files := &watcher{builder: builder, record: string(f.record), files: map[string]*watchedFile{}}
	if f.resume {
		run.Resumed = scenarios[0] // its file is not watched, since every explorer writes it
	} else {
		set, _ := f.assignments() // they have been applied
		for _, s := range scenarios {
			files.add(s, set)
		}
	}
	screen := tui.Options{
		Scenarios: scenarios, Loop: f.loop, Mono: noColor(), ASCII: f.ascii, Style: f.style, Suspend: true,
		Save: files.save, Export: exportCharts, Open: files.open, Watch: files.watch,
	}
	if err := adjust(&screen, &run); err != nil {
		return err
	}
	w := worker.Start(ctx, run)
	screen.Worker = w
	model := tui.New(ctx, screen)
	work := &keeper{worker: w, record: string(f.record)}
	stopKeeping := work.start(ctx)
	// A signal ends ctx, and the model then quits as it would for q.
	_, err = tea.NewProgram(model, tea.WithoutSignalHandler()).Run()
	const patience = 500 * time.Millisecond // with a slow model's check of a new batch size, which heeds no context
	endModels := time.AfterFunc(patience, func() { _ = builder.Close() })
	w.Close()
	endModels.Stop()
	stopKeeping()
	return errors.Join(cmp.Or(ctx.Err(), w.Err(), err), work.finish(cmd, f.resumeCommand()))
}

func (f *explorerFlags) resumeCommand() string {
	const command = "driftscope play --resume"
	if python := f.python.String(); python != "" {
		return command + " --python " + python
	}
	return command
}

// prepare builds every scenario, so that a fault in the last is not met in front of an audience.
func (f *explorerFlags) prepare(cmd *cobra.Command, builder *presets.Builder, names []string) ([]*presets.Scenario, error) {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	scenarios := make([]*presets.Scenario, len(names))
	for i, name := range names {
		s, err := f.load(name)
		if err == nil {
			_, err = builder.Build(cmd.Context(), s, bar.update)
		}
		if err != nil {
			return nil, err
		}
		scenarios[i] = s
	}
	return scenarios, nil
}
