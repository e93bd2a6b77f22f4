package version

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime/debug"
	"testing"
)

func TestTheVersionNamesTheCommit(t *testing.T) {
	const commit, unexpanded = "1713358a90bc5d6e7f8091a2b3c4d5e6f7a8b9c0", "$Format"
	for _, c := range []struct{ release, revision, modified, archived, want string }{
		{"v1.2.0", commit, "false", unexpanded, "v1.2.0 (commit 1713358a90bc, go1.26.8)"},
		{"v1.2.0+dirty", commit, "true", unexpanded, "v1.2.0+dirty (commit 1713358a90bc with changes, go1.26.8)"},
		{"(devel)", "", "", commit, "devel (commit 1713358a90bc, go1.26.8)"},
		{"(devel)", "", "", unexpanded, "devel (commit unknown, go1.26.8)"},
	} {
		info := debug.BuildInfo{
			GoVersion: "go1.26.8", Main: debug.Module{Version: c.release},
			Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}, {Key: "vcs.modified", Value: c.modified}},
		}
		if got := describe(&info, c.archived); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestTheBuildIsTheProgramsHash(t *testing.T) {
	program, err := os.ReadFile(os.Args[0])
	if err != nil {
		t.Skip(err)
	}
	if got, err := Build(); err != nil || got != fmt.Sprintf("%x", sha256.Sum256(program)) {
		t.Errorf("got %q, %v", got, err)
	}
}
