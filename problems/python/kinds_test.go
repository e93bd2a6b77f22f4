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
	for _, library := range []string{"numpy", "torch", "jax", "equinox", "flax"} {
		t.Run(library, func(t *testing.T) {
			t.Parallel()
			interpreter, dir := pythontest.Interpreter(t, library), t.TempDir()
			archive, err := txtar.ParseFile(filepath.Join("testdata", library+".txtar"))
			if err != nil {
				t.Fatal(err)
			}
			for _, file := range archive.Files {
				claims, rest, _ := bytes.Cut(file.Data, []byte("\n"))
				put(t, filepath.Join(dir, file.Name, file.Name+".py"), string(slices.Concat(claims, []byte("\n"), archive.Comment, rest)))
			}
			driver := exec.CommandContext(t.Context(), interpreter, filepath.Join("testdata", "kinds.py"), dir)
			driver.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
			if output, err := driver.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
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
