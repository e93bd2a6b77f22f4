package grid

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"

	"driftscope/core"
	"driftscope/internal/version"
)

// A Cache keeps each finished cell in a file, under its fingerprint and the build of the program.
// Processes may share one. A nil Cache keeps nothing.
type Cache struct{ dir string }

// OpenCache makes the folder if there is none.
func OpenCache(dir string) (*Cache, error) {
	const buildDigits = 16
	build, err := version.Build()
	if err != nil {
		return nil, err
	}
	c := &Cache{filepath.Join(dir, build[:buildDigits])}
	return c, os.MkdirAll(c.dir, 0o777)
}

// load reports whether the cell was there and whole. An entry is a SHA-256, and then what it sums.
func (c *Cache) load(fingerprint string, report *core.Report) bool {
	if c == nil {
		return false
	}
	entry, err := os.ReadFile(filepath.Join(c.dir, fingerprint))
	if err != nil || len(entry) < sha256.Size {
		return false
	}
	sum, content := [sha256.Size]byte(entry), entry[sha256.Size:]
	return sum == sha256.Sum256(content) && gob.NewDecoder(bytes.NewReader(content)).Decode(report) == nil
}

func (c *Cache) store(fingerprint string, report core.Report) error {
	if c == nil {
		return nil
	}
	var content bytes.Buffer
	if err := gob.NewEncoder(&content).Encode(report); err != nil {
		return err
	}
	sum := sha256.Sum256(content.Bytes())
	if err := atomic.WriteFile(filepath.Join(c.dir, fingerprint), io.MultiReader(bytes.NewReader(sum[:]), &content)); err != nil {
		return fmt.Errorf("the cache cannot be written: %w", err)
	}
	return nil
}

// A Shard is one share of a study's work, which is dealt out in turn.
type Shard struct {
	Number, Of int // from 1
	dealt      int
}

// Takes deals the next piece of work, and reports whether it falls to this shard. A nil Shard takes all.
func (s *Shard) Takes() bool {
	if s == nil {
		return true
	}
	s.dealt++
	return s.dealt%s.Of == s.Number%s.Of
}
