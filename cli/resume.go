package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"driftscope/presets"
)

// draftPath is the file that keeps the explorer's latest changes, for --resume. As the XDG Base
// Directory Specification asks, a relative XDG_STATE_HOME is ignored.
func draftPath() (string, error) {
	state := os.Getenv("XDG_STATE_HOME")
	if !filepath.IsAbs(state) {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		state = filepath.Join(home, ".local", "state")
	}
	return filepath.Join(state, "driftscope", "last.toml"), nil
}

// pathToResume is draftPath, if there is a draft.
func pathToResume() (string, error) {
	path, err := draftPath()
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return "", badInputf("there is nothing to resume: %s is written once you change something in the explorer", path)
	}
	return path, nil
}

// A draft keeps the file for --resume up to date.
type draft struct {
	earlier []byte // what the file held before this explorer wrote it
	written []byte // nil while it holds that
}

// keep writes a scenario. With nil, for a user who has taken every change back, it restores the
// draft of the time before.
func (d *draft) keep(s *presets.Scenario) error {
	if s == nil && d.written == nil {
		return nil
	}
	path, err := draftPath()
	if err != nil {
		return err
	}
	if s == nil {
		d.written = nil
		if d.earlier == nil {
			return os.Remove(path)
		}
		return writeBytes(path, d.earlier)
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	content := s.TOML(filepath.Dir(path))
	if bytes.Equal(content, d.written) {
		return nil
	}
	if d.written == nil {
		d.earlier, _ = os.ReadFile(path) // there may be none
		if err := shelve(path, d.earlier); err != nil {
			return err
		}
	}
	if err := writeBytes(path, content); err != nil {
		return err
	}
	d.written = content
	return nil
}

// shelve keeps a draft that is about to be replaced as last-1.toml, and moves those before it up by one.
func shelve(path string, content []byte) error {
	const shelves = 9
	shelf := func(n int) string { return fmt.Sprintf("%s-%d.toml", strings.TrimSuffix(path, ".toml"), n) }
	if content == nil || holds(shelf(1), content) {
		return nil
	}
	for n := shelves; n > 1; n-- {
		_ = os.Rename(shelf(n-1), shelf(n)) // there may be none
	}
	return writeBytes(shelf(1), content)
}

func writeBytes(path string, content []byte) error { return writeFile(path, contents(content)) }
