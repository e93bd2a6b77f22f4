package python_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"driftscope/problems/python/pythontest"
)

// Each archive holds files of many kinds for one library, which share its opening lines.
// testdata/kinds.py says what a file's first line claims.
func TestKindsOfFile(t *testing.T) {
	// The libraries of a family share a process.
	for _, family := range [][]string{{"numpy"}, {"torch"}, {"jax", "equinox", "flax"}} {
		t.Run(family[0], func(t *testing.T) {
			t.Parallel()
			interpreter, dir := pythontest.Interpreter(t, family[0]), t.TempDir()
			for _, library := range family {
				t.Run(library, func(t *testing.T) { unpack(t, library, dir) })
			}
			driver := exec.CommandContext(t.Context(), interpreter, filepath.Join("testdata", "kinds.py"), dir)
			driver.Env = append(os.Environ(), "OMP_NUM_THREADS=1", "PJRT_NPROC=1", "JAX_DISABLE_MOST_OPTIMIZATIONS=1")
			if output, err := driver.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

// unpack gives each file of a library's archive a folder, or skips if the library is missing.
func unpack(t *testing.T, library, dir string) {
	pythontest.Interpreter(t, library)
	archive, err := txtar.ParseFile(filepath.Join("testdata", library+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		claims, rest, _ := bytes.Cut(file.Data, []byte("\n"))
		put(t, filepath.Join(dir, file.Name, file.Name+".py"), string(slices.Concat(claims, []byte("\n"), archive.Comment, rest)))
	}
}

func put(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
