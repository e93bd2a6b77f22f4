// Package cli is driftscope's command line. Each command has a file of its own.
//
// Results go to standard output, progress and errors to standard error. The exit status is 0 on
// success, 2 for bad input and 1 for any other failure.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"charm.land/fang/v2"
	"github.com/spf13/cobra"

	"driftscope/internal/render/text"
	"driftscope/internal/version"
	"driftscope/presets"
)

// Main runs the command that the process's arguments name, and returns its exit status.
func Main() (status int) {
	defer func() {
		// Left alone, a panic would exit with 2, which here means bad input.
		if cause := recover(); cause != nil {
			status = fail(os.Stderr, fmt.Errorf("internal error: %v\n%s", cause, debug.Stack()))
		}
	}()
	ctx, stop := signal.NotifyContext(context.Background(), endingSignals()...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal kills
	// A closed pipe is to fail a write, and not end a run that has files to write.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

	if os.Getenv("NO_COLOR") != "" {
		_ = os.Setenv("NO_COLOR", "1") // any value counts, but the libraries know only the spellings of true
	}
	root := rootCommand()
	root.PersistentPreRun = holdMemory
	var failure error
	intercept(root, &failure)
	err := fang.Execute(ctx, root, fang.WithVersion(version.String()), fang.WithErrorHandler(func(io.Writer, fang.Styles, error) {}))
	if err != nil {
		failure = badInput(err)
	}
	return fail(os.Stderr, failure)
}

// endingSignals leaves out those that are ignored, so that a run survives under nohup.
func endingSignals() []os.Signal {
	signals := []os.Signal{syscall.SIGTERM, syscall.SIGQUIT}
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGHUP} {
		if !signal.Ignored(s) {
			signals = append(signals, s)
		}
	}
	return signals
}

func misuse(cmd *cobra.Command, err error) error {
	return badInputf("%w\nSee '%s --help'.", err, cmd.CommandPath())
}

// intercept keeps the errors of a command and its children from fang, which would first wait for
// the terminal to tell its background colour, and then rewrap them.
func intercept(cmd *cobra.Command, failure *error) {
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		*failure = misuse(cmd, err)
		return nil
	})
	check, run := cmd.Args, cmd.RunE
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if cmd.Flags().Changed("formula") {
			args = append(args, formulaArgument)
		}
		if err := check(cmd, args); err != nil {
			*failure = misuse(cmd, err)
		} else {
			*failure = run(cmd, args)
		}
		return nil
	}
	for _, child := range cmd.Commands() {
		intercept(child, failure)
	}
}

// An inputError is a fault in what the user typed.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// badInput makes err exit with status 2, as a *presets.Error does by itself. It keeps nil.
func badInput(err error) error {
	if err == nil {
		return nil
	}
	return inputError{err}
}

func badInputf(format string, a ...any) error { return inputError{fmt.Errorf(format, a...)} }

// killedBySIGPIPE is the status that a shell gives a program whose reader has left.
const killedBySIGPIPE = 128 + 13

// fail prints err, if there is one, and returns its exit status.
func fail(w io.Writer, err error) int {
	if err == nil {
		return 0
	}
	if onlyClosedStdout(err) {
		return killedBySIGPIPE
	}
	message := err.Error()
	fault, written := errors.AsType[*presets.Error](err)
	switch {
	case errors.Is(err, context.Canceled):
		message, written = "interrupted", false
	case written: // whoever typed the command may see where their scenario is
		message = strings.Replace(message, fault.Error(), fault.WithFolder(), 1)
	}
	fmt.Fprintln(w, "driftscope:", text.SafeLines(message))
	if _, typed := errors.AsType[inputError](err); typed || written {
		return 2
	}
	return 1
}

// onlyClosedStdout reports whether all that went wrong is that the results' reader left early, as head does.
func onlyClosedStdout(err error) bool {
	switch err := err.(type) { //nolint:errorlint // a wrapped error has more to say
	case *fs.PathError:
		return err.Path == os.Stdout.Name() && errors.Is(err, syscall.EPIPE)
	case interface{ Unwrap() []error }:
		return !slices.ContainsFunc(err.Unwrap(), func(part error) bool { return !onlyClosedStdout(part) })
	}
	return false
}
