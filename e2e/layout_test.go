package e2e

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// floors lists the top-level folders from the ground up. A package may import those of its own
// folder and of the folders below. docs/architecture.md gives each one's job.
var floors = [][]string{
	{"core"},
	{"problems"},
	{"presets"},
	{"internal"},
	{"tui"},
	{"cli"},
	{".", "bench", "e2e", "examples"},
}

// mayNotImport keeps I/O and terminals out of the numerics, runs out of the code that only draws, and
// files out of the explorer, which SSH visitors run.
var mayNotImport = map[string][]string{
	"core":            {"os", "io", "net", "charm.land", "github.com/charmbracelet"},
	"internal/render": {"driftscope/internal/study", "driftscope/presets", "driftscope/problems"},
	"tui":             {"os", "net", "driftscope/problems", "driftscope/core/vec"},
}

func within(path, folder string) bool { return path == folder || strings.HasPrefix(path, folder+"/") }

func withinAny(path string, folders []string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool { return within(path, folder) })
}

func TestImportsFollowTheLayout(t *testing.T) {
	t.Chdir("..")
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		if entry.Name() == "testdata" || entry.Name() == ".git" || filepath.ToSlash(path) == "core/vec/gen" {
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

// floorOf is −1 for a folder that has no place in the layout.
func floorOf(path string) int {
	return slices.IndexFunc(floors, func(folders []string) bool { return withinAny(path, folders) })
}

func checkImports(t *testing.T, path string, imports []string) {
	floor := floorOf(path)
	if floor < 0 {
		t.Errorf("%s has no place in the layout", path)
		return
	}
	var forbidden []string
	for folder, packages := range mayNotImport {
		if within(path, folder) {
			forbidden = append(forbidden, packages...)
		}
	}
	for _, imported := range imports {
		ours, isOurs := strings.CutPrefix(imported, "driftscope/")
		if isOurs && floorOf(ours) > floor || withinAny(imported, forbidden) {
			t.Errorf("%s may not import %s", path, imported)
		}
	}
}
