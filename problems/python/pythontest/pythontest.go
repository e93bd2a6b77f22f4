// Package pythontest finds an interpreter for tests.
package pythontest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
)

// Variable names the interpreter, which must then have NumPy, PyTorch and JAX. Without it the tests
// take python3. They skip any other library that is missing.
const Variable = "DRIFTSCOPE_TEST_PYTHON"

var required = []string{"numpy", "torch", "jax"}

// installed tells, for each library that was asked about, whether the interpreter has it.
var installed sync.Map

// Interpreter returns an interpreter that has NumPy and this library, or skips the test.
func Interpreter(t testing.TB, library string) string {
	t.Helper()
	interpreter := cmp.Or(os.Getenv(Variable), "python3")
	check := fmt.Sprintf("import importlib.util as u, sys; sys.exit(not (u.find_spec('numpy') and u.find_spec(%q)))", library)
	has, _ := installed.LoadOrStore(library, sync.OnceValue(func() bool { return exec.Command(interpreter, "-c", check).Run() == nil }))
	if has.(func() bool)() {
		return interpreter
	}
	if os.Getenv(Variable) != "" && slices.Contains(required, library) {
		t.Fatalf("%s has no %s", interpreter, library)
	}
	t.Skipf("%s has no %s; set %s to an interpreter that has", interpreter, library, Variable)
	return ""
}
