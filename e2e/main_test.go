package e2e

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"driftscope/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"driftscope": func() { os.Exit(cli.Main()) }, "driftscope-odd": oddMain})
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"refused": refused, "status": status, "json": jsonField, "between": between, "fingerprint": fingerprint,
}

// TestScripts drives the real program by the scripts in testdata/scripts.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/scripts", Cmds: scriptCommands})
}

// status N ARG… runs driftscope, and checks its exit status.
func status(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if exit, failed := errors.AsType[*exec.ExitError](ts.Exec("driftscope", args[1:]...)); failed {
		got = exit.ExitCode()
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d", got)
	}
}

// refused WORDS ARG… checks that driftscope takes its arguments for bad input, and says these words.
func refused(ts *testscript.TestScript, _ bool, args []string) {
	status(ts, false, append([]string{"2"}, args[1:]...))
	if !strings.Contains(ts.ReadFile("stderr"), args[0]) || ts.ReadFile("stdout") != "" {
		ts.Fatalf("want %q on stderr, and nothing on stdout", args[0])
	}
}

// json PATH START checks how one value of the last output begins.
func jsonField(ts *testscript.TestScript, _ bool, args []string) {
	if value := valueAt(ts, args[0]); !strings.HasPrefix(value, args[1]) {
		ts.Fatalf("%s is %s", args[0], value)
	}
}

// between PATH LOW HIGH checks one number of the last output.
func between(ts *testscript.TestScript, _ bool, args []string) {
	number := func(written string) float64 {
		x, err := strconv.ParseFloat(written, 64)
		ts.Check(err)
		return x
	}
	if x := number(valueAt(ts, args[0])); x < number(args[1]) || x > number(args[2]) {
		ts.Fatalf("%s is %g", args[0], x)
	}
}

// fingerprint FILE saves that of the last output.
func fingerprint(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(valueAt(ts, "fingerprint")), 0o600))
}

// valueAt takes a path such as "lanes.0.step" into the last output's JSON.
func valueAt(ts *testscript.TestScript, path string) string {
	value := json.RawMessage(ts.ReadFile("stdout"))
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			var items []json.RawMessage
			ts.Check(json.Unmarshal(value, &items))
			value = items[i]
			continue
		}
		var fields map[string]json.RawMessage
		ts.Check(json.Unmarshal(value, &fields))
		value = fields[step]
	}
	return string(value)
}
