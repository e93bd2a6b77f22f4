package main

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// mayImport lists, for each folder and those below it, the folders of ours that it may import.
// docs/architecture.md gives the reasons.
var mayImport = map[string][]string{
	".":                  {"internal/cli"},
	"bench":              {},
	"core":               {"internal/vec"},
	"problems":           {"core", "internal/vec", "internal/formula"},
	"presets":            {"core", "problems", "internal/formula"},
	"tui":                {"core", "presets", "internal/worker", "internal/chart", "internal/text", "internal/rates"},
	"internal/worker":    {"core", "presets", "internal/text"},
	"internal/report":    {"core", "presets", "internal/figure", "internal/text"},
	"internal/rates":     {"core", "presets", "internal/chart", "internal/figure", "internal/report", "internal/text"},
	"internal/reproduce": {"core", "presets", "internal/figure", "internal/rates", "internal/report", "internal/text"},
	"internal/tune":      {"core", "presets", "internal/report", "internal/text"},
	"internal/sshd":      {"core", "presets", "tui", "internal/report", "internal/worker", "internal/text"},
	"internal/cli":       {"core", "presets", "tui", "internal"},
	"internal/chart":     {"internal/text"},
	"internal/figure":    {"internal/text"},
	"internal/formula":   {},
	"internal/seeded":    {},
	"internal/text":      {},
	"internal/vec":       {},
}

// mayNotImport keeps I/O and terminals out of the numerics, and files out of the explorer, which
// SSH visitors run.
var mayNotImport = map[string][]string{
	"core": {"os", "io", "net", "charm.land", "github.com"},
	"tui":  {"os", "net"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

func TestImportsFollowTheLayout(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" || filepath.ToSlash(path) == "internal/vec/gen" {
			return fs.SkipDir
		}
		if pkg, noGo := build.ImportDir(path, 0); noGo == nil && len(pkg.GoFiles) > 0 {
			checkImports(t, filepath.ToSlash(path), pkg.Imports)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func checkImports(t *testing.T, path string, imports []string) {
	for folder, allowed := range mayImport {
		if !within(path, folder) {
			continue
		}
		for _, imported := range imports {
			ours, isOurs := strings.CutPrefix(imported, "driftscope/")
			if isOurs && !within(ours, folder) && !withinAny(ours, allowed) || withinAny(imported, mayNotImport[folder]) {
				t.Errorf("%s may not import %s", path, imported)
			}
		}
		return
	}
	t.Errorf("%s has no place in the layout", path)
}
