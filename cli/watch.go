package cli

import (
	"bytes"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/anmitsu/go-shlex"
	"github.com/spf13/pflag"

	"driftscope/presets"
)

// watchInterval is how often a scenario's file is read. Polling sees an editor that saves by
// renaming, and a network folder, as it does any other.
const watchInterval = 200 * time.Millisecond

// A watcher opens and saves the explorer's scenarios, and tells when another program changes one.
type watcher struct {
	builder *presets.Builder
	record  string // the path of --record, or ""

	mu    sync.Mutex
	files map[string]*watchedFile // by path, as a scenario's Source gives it
}

type watchedFile struct {
	content []byte               // as it was last read, or written from here
	base    []byte               // as it was opened, or written from here
	set     []presets.Assignment // of --set, which outlives a reload
}

// add begins to watch the file from which a scenario has just been read, if that can be read again.
func (w *watcher) add(s *presets.Scenario, set []presets.Assignment) {
	path := s.Source()
	if path == "" || isStream(path) {
		return
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if content, err := os.ReadFile(path); err == nil {
		w.files[path] = &watchedFile{content: content, base: content, set: set}
	}
}

// open takes a path, and after it any --set flags, such as those that a data file's fault proposes.
func (w *watcher) open(ctx context.Context, typed string) (*presets.Scenario, error) {
	typed, set, err := cutSettings(typed)
	if err != nil {
		return nil, err
	}
	path, err := expandHome(typed)
	if err != nil {
		return nil, err
	}
	if isStream(path) { // reading the terminal, or a pipe, might never end
		return nil, badInputf("%s is not a plain file", typed)
	}
	if w.record != "" && sameFile(path, w.record) {
		return nil, badInputf("%s is being recorded; quit, and then play it", typed)
	}
	s, err := w.builder.Open(ctx, path, nil, set...)
	if err == nil {
		w.add(s, set)
	}
	return s, err
}

// cutSettings parts a path, which needs no quotes, from flags that are quoted as in a shell.
func cutSettings(typed string) (path string, set []presets.Assignment, err error) {
	const flag = " --set"
	path, rest, found := strings.Cut(typed, flag)
	if !found {
		return typed, nil, nil
	}
	words, err := shlex.Split(flag+rest, true)
	if err != nil {
		return "", nil, badInputf("a quote in %s is not closed", flag[1:]+rest)
	}
	var flags scenarioFlags
	parser := pflag.NewFlagSet("open", pflag.ContinueOnError)
	parser.SetOutput(io.Discard)
	parser.StringArrayVar(&flags.set, "set", nil, "")
	if err := parser.Parse(words); err != nil {
		return "", nil, err
	}
	if parser.NArg() > 0 {
		return "", nil, badInputf("%q needs --set before it", parser.Arg(0))
	}
	set, err = flags.assignments()
	return strings.TrimSpace(path), set, err
}

// save writes a scenario, which does not count as a change to a watched file. If another program has
// changed that, its edits may not be in the scenario, and so it is backed up.
func (w *watcher) save(typed string, s *presets.Scenario, overwrite bool) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	saved, err := destination(typed, s, overwrite)
	if err != nil {
		return err
	}
	content := s.TOML(filepath.Dir(saved))
	var watched []*watchedFile // under any spelling of the path
	for path, file := range w.files {
		if sameFile(path, saved) {
			watched = append(watched, file)
		}
	}
	if slices.ContainsFunc(watched, func(file *watchedFile) bool { return !holds(saved, file.base) }) {
		if _, err := backUp(saved, content); err != nil {
			return err
		}
	}
	if err := writeBytes(saved, content); err != nil {
		return err
	}
	for _, file := range watched {
		*file = watchedFile{content: content, base: content}
	}
	return nil
}

// watch is tui.Options.Watch.
func (w *watcher) watch(ctx context.Context, s *presets.Scenario) (*presets.Scenario, error) {
	w.mu.Lock()
	file := w.files[s.Source()]
	w.mu.Unlock()
	ticker := time.NewTicker(watchInterval)
	defer ticker.Stop()
	var last []byte
	for file != nil {
		select {
		case <-ctx.Done():
			return nil, nil
		case <-ticker.C:
		}
		w.mu.Lock()
		content, err := os.ReadFile(s.Source())
		// A file that is missing, or differs from a moment ago, is still being written.
		changed := err == nil && bytes.Equal(content, last) && !bytes.Equal(content, file.content) && ctx.Err() == nil
		if changed {
			file.content = content
		}
		set := file.set
		w.mu.Unlock()
		if changed {
			return w.builder.Open(ctx, s.Source(), nil, set...)
		}
		last = content
	}
	return nil, nil
}
