package presets

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"driftscope/core/spelling"
	"driftscope/presets/internal/literal"
	"driftscope/presets/internal/schema"
)

//go:embed scenarios/*.toml
var embedded embed.FS

// DefaultPreset is the preset that the explorer opens with.
const DefaultPreset = "phase-retrieval"

// TourPreset is the preset that introduces the methods and the keys.
const TourPreset = "tour"

// leading are the presets that a newcomer should see first, in order. The
// others follow by name.
var leading = []string{
	TourPreset, DefaultPreset, "cubic", "geometries",
	"runaway", "cliff", "rescue", "batch-bill", "noise-jump", "sharp-start", "reach", "rough-noise", "heavy-tail", "rosenbrock", "own-method", "lasso", "reshuffle", "shootout",
}

// PresetNames lists the embedded presets.
func PresetNames() []string {
	files, _ := embedded.ReadDir("scenarios") // embedded, so it is there
	names := make([]string, len(files))
	for i, file := range files {
		names[i] = strings.TrimSuffix(file.Name(), ".toml")
	}
	rank := func(name string) int {
		if i := slices.Index(leading, name); i >= 0 {
			return i
		}
		return len(leading)
	}
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return names
}

var parsedPresets = sync.OnceValue(func() []*Scenario {
	var all []*Scenario
	for _, name := range PresetNames() {
		if s, err := Preset(name); err == nil { // a test parses each
			all = append(all, s)
		}
	}
	return all
})

// Presets returns every embedded preset, each with its Name, Title and Description.
func Presets() []*Scenario { return slices.Clone(parsedPresets()) }

// PresetSource returns a preset's TOML, with its comments.
func PresetSource(name string) (string, error) {
	source, err := embedded.ReadFile("scenarios/" + literal.Fold(name) + ".toml")
	if err != nil {
		return "", &Error{Cause: fmt.Sprintf("there is no preset %s; %s", literal.Cite(name), spelling.Suggest(name, PresetNames()))}
	}
	return string(source), nil
}

// Preset returns an embedded preset. It never reads a file.
func Preset(name string) (*Scenario, error) {
	source, err := PresetSource(name)
	if err != nil {
		return nil, err
	}
	return Parse(literal.Fold(name), strings.NewReader(source))
}

// Load returns the preset with this name, or else reads the file at this path.
func Load(nameOrPath string) (*Scenario, error) {
	if slices.Contains(PresetNames(), literal.Fold(nameOrPath)) {
		return Preset(nameOrPath)
	}
	file, err := os.Open(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) && filepath.Base(nameOrPath) == nameOrPath && filepath.Ext(nameOrPath) == "" {
		return nil, schema.Wrap("", fmt.Sprintf("there is no preset or file %s; %s", literal.Cite(nameOrPath), spelling.Suggest(nameOrPath, PresetNames())), err)
	}
	if err != nil {
		return nil, schema.Wrap(nameOrPath, errors.Unwrap(err).Error(), err)
	}
	defer func() { _ = file.Close() }()
	s, err := Parse(nameOrPath, file)
	if err != nil {
		return nil, err
	}
	s.dir = filepath.Dir(nameOrPath)
	s.origin = origin{source: nameOrPath, inputs: s.Inputs()}
	return s, nil
}
