package cli

import (
	"context"
	"errors"
	"log/slog"

	"github.com/spf13/cobra"

	"driftscope/tui"
	"driftscope/tui/worker"
)

// lectureSeats is the default of --max-sessions for a lecture, whose followers cost little.
const lectureSeats = 256

// present serves for as long as the host's explorer is open.
func (f *serveFlags) present(cmd *cobra.Command, names []string) error {
	if !cmd.Flags().Changed("max-sessions") {
		f.MaxSessions = lectureSeats
	}
	if _, onScreen := terminalWidth(cmd.ErrOrStderr()); onScreen {
		f.Log = slog.New(slog.DiscardHandler)
	}
	ctx, stop := context.WithCancel(cmd.Context())
	defer stop()
	wait := func() error { return nil }
	err := f.exploreWith(cmd, names, func(screen *tui.Options, run *worker.Options) error {
		f.Lecture, f.Scenarios = tui.NewLecture(), screen.Scenarios
		f.Pool = f.pool() // not the presenter's, whose run must not queue behind the visitors' copies
		server, listener, invitation, err := f.open(cmd)
		if err != nil {
			return err
		}
		f.Lecture.Invitation, screen.Present, run.Forkable = invitation, f.Lecture, server.Admits
		screen.Suspend = false // it would freeze the class
		served := make(chan error, 1)
		go func() { served <- server.Serve(ctx, listener) }()
		wait = func() error { return <-served }
		return nil
	})
	stop()
	return errors.Join(err, wait())
}
