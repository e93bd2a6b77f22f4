package presets

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// A path in a scenario's settings always starts from the scenario's folder. People are shown it as
// it was written, since where it leads on this machine is nothing for a class or a published result.

// An origin is what a scenario keeps of where it and its paths came from.
type origin struct {
	source string            // the file that it was read from, or ""
	inputs []string          // the files that this named
	typed  map[string]string // by key, the paths given to With, which start from the working directory
}

// Source is the path of the file that the scenario was loaded from, or "" if there is none.
func (s *Scenario) Source() string { return s.origin.source }

// Inputs lists the files that the scenario reads, as seen from the working directory, and any that
// it named when it was loaded.
func (s *Scenario) Inputs() []string {
	inputs := slices.Clone(s.origin.inputs)
	var named []string
	for _, key := range s.pathKeys() {
		named = append(named, s.locate(s.settings.Problem.Get(key).String()))
	}
	for _, path := range append(named, s.optimizerFiles()...) {
		if !slices.Contains(inputs, path) {
			inputs = append(inputs, path)
		}
	}
	return inputs
}

// editedLine stands for the line of a value that [Edited] has marked.
const editedLine = -1

// Edited marks a value as typed over that of a [Field]. To [Scenario.With], such a path starts from
// where the one that was shown does.
func Edited(v catalogue.Value) catalogue.Value { return v.AtLine(editedLine) }

// anchorPaths makes the paths that have just been set start from the scenario's folder.
func (s *Scenario) anchorPaths(before *Scenario, set []Assignment) {
	if s.dir == "" {
		return
	}
	typed := map[string]string{}
	maps.Copy(typed, before.origin.typed)
	s.settings.Problem = s.mapPaths(func(key, path string) string {
		i := slices.IndexFunc(set, func(a Assignment) bool { return a.Key == schema.Problem.Prefix+key })
		showedFiles := before.settings.Problem.Has(key) && typed[key] == ""
		if i < 0 || set[i].Value.Line() == editedLine && showedFiles {
			return path
		}
		typed[key] = path
		if filepath.IsAbs(path) {
			return path
		}
		return rebase(path, s.dir)
	})
	s.origin.typed = typed
}

// spell gives a path as its author wrote it.
func (s *Scenario) spell(key, path string) string {
	if typed, ok := s.origin.typed[key]; ok {
		return typed
	}
	return path
}

// respellError has a reader's complaint name each file as its author did.
func (s *Scenario) respellError(err error) error {
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	var pairs []string
	for _, key := range s.pathKeys() {
		path := s.settings.Problem.Get(key).String()
		pairs = append(pairs, s.locate(path), s.spell(key, path))
	}
	respelled := *fault
	respelled.Cause = strings.NewReplacer(pairs...).Replace(fault.Cause)
	return &respelled
}

// pathKeys are the problem's settings that name a file.
func (s *Scenario) pathKeys() []string {
	var keys []string
	for _, p := range schema.Problem.Parameters(s.settings.Problem) {
		if p.Kind == catalogue.KindPath && s.settings.Problem.Has(p.Name) {
			keys = append(keys, p.Name)
		}
	}
	return keys
}

// mapPaths returns the [problem] table with each of its paths replaced.
func (s *Scenario) mapPaths(replace func(key, path string) string) schema.Table {
	problem := s.settings.Problem
	for _, key := range s.pathKeys() {
		path := problem.Get(key)
		problem = problem.With(key, Text(replace(key, path.String())).AtLine(path.Line()))
	}
	return problem
}

// locatedProblem is the [problem] table as seen from the working directory.
func (s *Scenario) locatedProblem() schema.Table {
	return s.mapPaths(func(_, path string) string { return s.locate(path) })
}

// locate finds one of the scenario's files from the working directory.
func (s *Scenario) locate(path string) string {
	if path = filepath.FromSlash(path); s.dir == "" || filepath.IsAbs(path) {
		return path
	}
	if strings.HasPrefix(filepath.Clean(path), "..") {
		return filepath.Join(realDir(s.dir), path)
	}
	return filepath.Join(s.dir, path)
}

// rebase makes a path that starts from the working directory start from dir.
func rebase(path, dir string) string {
	path = filepath.Join(realDir(filepath.Dir(path)), filepath.Base(path))
	if relative, err := filepath.Rel(realDir(dir), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// realDir makes dir absolute and follows its links, as ".." does.
func realDir(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	if followed, err := filepath.EvalSymlinks(dir); err == nil {
		dir = followed
	}
	return dir
}
