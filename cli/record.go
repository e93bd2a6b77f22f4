package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"driftscope/internal/render/text"
	"driftscope/presets"
	"driftscope/tui/worker"
)

// keepInterval is the least time between two writings of the user's work.
const keepInterval = 200 * time.Millisecond

// A keeper writes the user's work as it goes, so that not even a kill loses it: the draft for
// --resume, and the files of --record.
type keeper struct {
	worker *worker.Worker
	draft  draft
	record string   // the path of --record, or ""
	reel   []*track // that file, and then those of the scenarios played before the last
}

// A track is one file of a recording.
type track struct {
	path, backup string
	written      []byte
}

// start keeps the work until the function that it returns is called. A write that fails is tried
// again at the next change, and finish reports it.
func (k *keeper) start(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for {
			select {
			case <-ctx.Done():
				return
			case <-k.worker.Changes():
			}
			changed, _ := k.worker.Draft()
			_ = k.draft.keep(changed)
			if k.record != "" && !isStream(k.record) { // a stream takes one version, the last
				k.keepRecording(func(*track, *presets.Scenario, error) {})
			}
			select {
			case <-ctx.Done():
			case <-time.After(keepInterval):
			}
		}
	}()
	return func() {
		cancel()
		<-stopped
	}
}

// finish writes the last version, and tells the user where their work is. A scenario that cannot
// be written is printed, so that it is not lost.
func (k *keeper) finish(cmd *cobra.Command, resume string) error {
	say := func(words string) { fmt.Fprintln(cmd.ErrOrStderr(), text.Safe(words)) }
	rescue := func(s *presets.Scenario) { fmt.Fprint(cmd.OutOrStdout(), text.SafeLines(string(s.TOML("")))) }
	changed, unsaved := k.worker.Draft()
	switch err := k.draft.keep(changed); {
	case !unsaved || k.record != "":
	case err != nil:
		rescue(changed)
		say("Your unsaved changes are printed above, since they cannot be kept: " + err.Error())
	default:
		say("Your unsaved changes are kept. To go on with them: " + resume)
	}
	if k.record == "" {
		return nil
	}
	var errs []error
	k.keepRecording(func(t *track, s *presets.Scenario, err error) {
		switch {
		case err != nil:
			rescue(s)
			errs = append(errs, err)
		case t.backup != "":
			say("Recorded " + t.path + "; the file that was there is now " + t.backup)
		default:
			say("Recorded " + t.path)
		}
	})
	return errors.Join(errs...)
}

// keepRecording writes the last scenario to the path of --record, and any before it to new files beside that.
func (k *keeper) keepRecording(report func(*track, *presets.Scenario, error)) {
	scenarios := k.worker.Recording()
	if k.reel == nil {
		k.reel = []*track{{path: k.record}}
	}
	for len(k.reel) > max(len(scenarios), 1) { // the changes to one have been taken back
		last := len(k.reel) - 1
		if t := k.reel[last]; t.written != nil && !isStream(t.path) {
			_ = os.Remove(t.path) // at worst a spare copy stays
		}
		k.reel = k.reel[:last]
	}
	for i, s := range scenarios {
		t := k.reel[0]
		if i < len(scenarios)-1 {
			t = k.earlierTrack(i)
		}
		report(t, s, t.write(s))
	}
}

func (k *keeper) earlierTrack(i int) *track {
	if i+1 == len(k.reel) {
		path, extension := k.record, filepath.Ext(k.record)
		if !isStream(path) {
			path = unusedName(strings.TrimSuffix(path, extension)+"-", extension)
		}
		k.reel = append(k.reel, &track{path: path})
	}
	return k.reel[i+1]
}

// write first copies a file that it would replace, which may have been edited by hand.
func (t *track) write(s *presets.Scenario) error {
	path, err := destination(t.path, s, true)
	if err != nil {
		return err
	}
	content := s.TOML(filepath.Dir(path))
	if t.written == nil || !holds(path, t.written) {
		backup, err := backUp(path, content)
		if err != nil {
			return err
		}
		t.backup = cmp.Or(backup, t.backup)
	} else if bytes.Equal(content, t.written) {
		return nil
	}
	if err := writeBytes(path, content); err != nil {
		return err
	}
	t.written = content
	return nil
}

func holds(path string, content []byte) bool {
	if isStream(path) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && bytes.Equal(found, content)
}

// unusedName puts the lowest number that names no file between a stem and an extension.
func unusedName(stem, extension string) string {
	for n := 1; ; n++ {
		name := stem + strconv.Itoa(n) + extension
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}
