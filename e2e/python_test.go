package e2e

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"driftscope/problems/python/pythontest"
)

func TestPythonScripts(t *testing.T) {
	interpreter := pythontest.Interpreter(t, "numpy")
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/python",
		Cmds:  scriptCommands,
		Setup: func(env *testscript.Env) error { env.Setenv("PYTHON", interpreter); return nil },
	})
}
