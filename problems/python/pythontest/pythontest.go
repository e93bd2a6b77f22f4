// Package pythontest finds an interpreter for tests.
package pythontest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"testing"
)

// Variable names the interpreter, which must then have every library. Without it the tests take
// python3, and skip what it lacks.
const Variable = "DRIFTSCOPE_TEST_PYTHON"

// Interpreter returns an interpreter that has NumPy and this library, or skips the test.
func Interpreter(t testing.TB, library string) string {
	t.Helper()
	interpreter := cmp.Or(os.Getenv(Variable), "python3")
	check := fmt.Sprintf("import importlib.util as u, sys; sys.exit(not (u.find_spec('numpy') and u.find_spec(%q)))", library)
	if exec.Command(interpreter, "-c", check).Run() == nil {
		return interpreter
	}
	if os.Getenv(Variable) != "" {
		t.Fatalf("%s has no %s", interpreter, library)
	}
	t.Skipf("python3 has no %s; set %s to an interpreter that has", library, Variable)
	return ""
}
