package presets

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"driftscope/presets/internal/schema"
)

// Open returns a preset or a scenario file, as [Load] does, or else a race that suits a data file
// or a Python model. The assignments apply as for [Scenario.With], and the race is fitted around
// them. That builds its problem, which b keeps, and so takes time; progress may be nil.
func (b *Builder) Open(ctx context.Context, nameOrPath string, progress Progress, set ...Assignment) (*Scenario, error) {
	if b.Limits.NoFiles {
		s, err := Preset(nameOrPath)
		return withAny(s, err, set)
	}
	s, err := Load(nameOrPath)
	if err == nil || isMeantAsScenario(nameOrPath) {
		return withAny(s, err, set)
	}
	folder, name := filepath.Split(nameOrPath)
	r := b.newRace(ctx, name, progress, set)
	r.scenario.dir, r.scenario.origin.inputs = filepath.Clean(folder), []string{nameOrPath}
	if strings.EqualFold(filepath.Ext(name), ".py") {
		return r.onModel(name)
	}
	s, err = r.onData(name)
	return s, withFlags(err)
}

// OpenFormula is [Builder.Open] for a function to minimize, such as "x^2 + 10*y^2".
func (b *Builder) OpenFormula(ctx context.Context, f string, progress Progress, set ...Assignment) (*Scenario, error) {
	return b.newRace(ctx, "formula", progress, set).onFormula(f)
}

func withAny(s *Scenario, err error, set []Assignment) (*Scenario, error) {
	if err != nil || len(set) == 0 {
		return s, err
	}
	return s.With(set...)
}

// scenarioLine matches the start of a line that a scenario has, and a table of numbers has not.
var scenarioLine = regexp.MustCompile(`(?m)^\s*(\[+\s*(problem|lane)\s*[].]|(format|problem|lane)\s*[=.])`)

// isMeantAsScenario reports whether the faults of a file that does not load are those of a scenario.
func isMeantAsScenario(path string) bool {
	info, err := os.Stat(path)
	extension := strings.ToLower(filepath.Ext(path))
	if err != nil || !info.Mode().IsRegular() || extension == ".toml" {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return true
	}
	defer func() { _ = file.Close() }()
	const enough = 64 << 10
	head, _ := io.ReadAll(io.LimitReader(file, enough)) // whoever reads it next reports a failure
	return extension != ".py" && scenarioLine.Match(head)
}

var (
	// remedy matches a setting as a message proposes it for a scenario: `set drop = [1, 2]`.
	remedy    = regexp.MustCompile(`(?:set )?\b(\w+) = (\[[^\]]*\]|"(?:[^"\\]|\\.)*"|[-+\w]+(?:\.[-+\w]+)?)`)
	plainWord = regexp.MustCompile(`^(?:\[(\d+)\]|"([A-Za-z][-\w]*)"|([-+.\w]+))$`)
)

// withFlags words the remedies in a data file's fault as flags, since there is no scenario to write them in.
func withFlags(err error) error {
	fault, ok := errors.AsType[*Error](err)
	if !ok || fault.Key != "problem.data" {
		return err
	}
	keys := schema.Names(schema.Problem.Parameters(schema.Table{{Key: "name", Value: Text(leastSquares)}}))
	reworded := *fault
	reworded.Key = ""
	reworded.Cause = remedy.ReplaceAllStringFunc(fault.Cause, func(proposed string) string {
		parts := remedy.FindStringSubmatch(proposed)
		key, value := parts[1], parts[2]
		if !slices.Contains(keys, key) {
			return proposed
		}
		flag := "--set " + shellAssignment(schema.Problem.Prefix+key, value)
		if strings.HasPrefix(proposed, "set ") {
			return "add " + flag
		}
		return flag
	})
	return &reworded
}

// shellAssignment writes a key and its value in TOML as one word for a shell.
func shellAssignment(key, value string) string {
	if plain := plainWord.FindStringSubmatch(value); plain != nil {
		return key + "=" + strings.Join(plain[1:], "")
	}
	return "'" + strings.ReplaceAll(key+"="+value, "'", `'\''`) + "'"
}
