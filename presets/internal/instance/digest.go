package instance

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// digest hashes the files that the problem was read from, as they are now.
func (made *Instance) digest(a schema.Args) error {
	var paths, sums []string
	for _, p := range a.Parameters {
		if p.Kind == catalogue.KindPath && a.Has(p.Name) {
			paths = append(paths, a.Text(p.Name))
		}
	}
	for _, path := range append(paths, made.Files...) {
		sum, err := hashFile(path)
		if err != nil {
			return err
		}
		sums = append(sums, sum)
	}
	if len(paths) > 0 && paths[0] != a.Text(schema.StartFile.Name) {
		made.SHA256 = sums[0]
	}
	made.Digest = strings.Join(sums, " ")
	return nil
}

// hashFile gives a pipe or a folder a sum that matches no other, since it cannot be read again.
func hashFile(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "unknown-" + rand.Text(), nil //nolint:nilerr // the problem has done without it
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
