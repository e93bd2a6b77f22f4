// Package version says which driftscope is running.
package version

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"runtime/debug"
	"strings"
	"sync"
)

// archivedCommit is filled in by git archive, whose trees the Go tool cannot stamp.
const archivedCommit = "$Format:%H$"

// String names the release, the commit and the compiler, for --version and for the provenance of a
// result: "v1.2.0 (commit 1713358a90bc, go1.26.8)".
func String() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return "unknown"
	}
	return describe(info, archivedCommit)
}

func describe(info *debug.BuildInfo, archived string) string {
	const commitDigits = 12
	stamps := map[string]string{}
	for _, setting := range info.Settings {
		stamps[setting.Key] = setting.Value
	}
	commit := stamps["vcs.revision"]
	if !strings.HasPrefix(archived, "$") {
		commit = archived // any stamp is that of a repository around the unpacked tree
	}
	commit = cmp.Or(commit[:min(len(commit), commitDigits)], "unknown")
	if stamps["vcs.modified"] == "true" {
		commit += " with changes"
	}
	release := cmp.Or(strings.Trim(info.Main.Version, "()"), "devel")
	return release + " (commit " + commit + ", " + info.GoVersion + ")"
}

// Build is the SHA-256 of the running program. Unlike [String] it tells any two builds apart, also
// those of uncommitted changes, so it is what keeps a cache from serving another build's results.
func Build() (string, error) { return build() }

var build = sync.OnceValues(func() (string, error) {
	program, err := openProgram()
	if err != nil {
		return "", err
	}
	defer func() { _ = program.Close() }()
	hash := sha256.New()
	_, err = io.Copy(hash, program)
	return hex.EncodeToString(hash.Sum(nil)), err
})

func openProgram() (*os.File, error) {
	path, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return os.Open(path)
}
