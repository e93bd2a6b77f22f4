package swap

import (
	"math"
	"slices"

	"driftscope/core/ladder"
	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// lowestLevel is the smallest B or G that the keys stop at on the way to 0, and firstLevel the one
// that they go to from 0.
const lowestLevel, firstLevel = 0.01, 0.1

func (s Swapper) toNoise(name string) (*schema.Settings, error) {
	noise := s.noiseAtLevel(name)
	if _, err := s.run.Fit(noise); err == nil {
		return s.withNoise(noise), nil
	}
	return nil, nil // not a noise of this problem at all
}

func keyFor(noise schema.Table, role catalogue.Role) string {
	return schema.KeyFor(schema.NoiseOf(noise).Parameters, role)
}

// noiseAtLevel gives the named noise the G that the run last had, and the
// other settings that this noise last had.
func (s Swapper) noiseAtLevel(name string) schema.Table {
	noise := schema.Table{{Key: "name", Value: catalogue.Text(name)}}
	for _, m := range slices.Backward(s.past) {
		if schema.NoiseOf(m.Noise).Name == name {
			noise = noise.WithDefaults(m.Noise)
			break
		}
	}
	key := keyFor(noise, catalogue.RoleNoiseLevel)
	if key == "" {
		return noise
	}
	atOne, err := s.run.Fit(noise.With(key, catalogue.Number(1)))
	if err != nil || !isFinite(atOne.Noise.G) || atOne.Noise.G == 0 {
		return noise
	}
	level := s.lastG() / atOne.Noise.G
	// Undo the rounding error of going to G and back.
	for _, tidy := range []float64{schema.Noise.Args(noise).Number(key), ladder.Significant(level, 6)} {
		if math.Abs(tidy-level) <= 1e-12*level {
			return noise.With(key, catalogue.Number(tidy))
		}
	}
	return noise.With(key, catalogue.Number(level))
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// lastG is the G of the latest noise that has one, or 1.
func (s Swapper) lastG() float64 {
	for _, m := range slices.Backward(s.past) {
		then, _ := s.run.Fit(m.Noise) // built once already
		if g := then.Noise.G; isFinite(g) && (g > 0 || keyFor(m.Noise, catalogue.RoleNoiseLevel) != "") {
			return g
		}
	}
	return 1
}

// nextLevel moves the noise's setting along the round numbers, which end in 0.
func (s Swapper) nextLevel(symbol, key string, direction int) (*schema.Settings, string) {
	level := schema.Noise.Args(s.now.Noise).Number(key)
	switch next := nextRound(level, direction); {
	case level == 0 && direction < 0:
		return nil, symbol + " is already 0"
	case level == 0:
		level = firstLevel
	case next >= lowestLevel || direction > 0:
		level = next
	default:
		level = 0
	}
	return s.checked(s.withNoise(s.now.Noise.With(key, catalogue.Number(level))), "")
}

// growingNoise is the first noise whose B and G can both be set, with their keys.
func growingNoise() (name, growth, level string) {
	for _, n := range catalogue.Noises() {
		growth, level = schema.KeyFor(n.Parameters, catalogue.RoleNoiseGrowth), schema.KeyFor(n.Parameters, catalogue.RoleNoiseLevel)
		if growth != "" && level != "" {
			return n.Name, growth, level
		}
	}
	panic("swap: the catalogue has lost bg0")
}

// B raises the noise's growth (direction 1) or lowers it (−1).
func (s Swapper) B(direction int) (*schema.Settings, string) {
	name, model := schema.NoiseOf(s.now.Noise).Name, s.fit.Noise
	switch key := keyFor(s.now.Noise, catalogue.RoleNoiseGrowth); {
	case key != "":
		return s.nextLevel("B", key, direction)
	case model.Declared:
		return nil, "under " + name + " noise, B follows from the formula; change that in the editor"
	case model.B != 0:
		return nil, "under " + name + " noise, B comes from the data; change the batch or the noise instead"
	case direction < 0:
		return nil, "B is already 0"
	}
	growing, growth, level := growingNoise()
	noise := s.noiseAtLevel(growing).With(growth, catalogue.Number(firstLevel))
	if model.G == 0 {
		noise = noise.With(level, catalogue.Number(0))
	}
	return s.checked(s.withNoise(noise), "the noise is now "+growing+" at the same G, since "+name+" has no B")
}

// G raises the noise's level (direction 1) or lowers it (−1).
func (s Swapper) G(direction int) (*schema.Settings, string) {
	name, model := schema.NoiseOf(s.now.Noise).Name, s.fit.Noise
	switch key := keyFor(s.now.Noise, catalogue.RoleNoiseLevel); {
	case key != "":
		return s.nextLevel("G", key, direction)
	case model.Declared:
		return nil, "under " + name + " noise, G follows from the formula; change that in the editor"
	case model.G == 0 && direction < 0:
		return nil, "G is already 0"
	case model.G != 0 || model.B != 0:
		return nil, "under " + name + " noise, G comes from the data; change the batch or the noise instead"
	}
	growing, growth, level := growingNoise()
	noise := schema.Table{}.With("name", catalogue.Text(growing)).With(growth, catalogue.Number(0)).With(level, catalogue.Number(firstLevel))
	return s.checked(s.withNoise(noise), "the noise is now "+growing+" with B = 0, since "+name+" has no G")
}
