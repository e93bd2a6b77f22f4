package presets

import (
	"cmp"
	"slices"

	"driftscope/core"
)

// An Entry describes one method, schedule, noise or problem.
type Entry struct {
	Name       string
	Summary    string // one line
	Formula    string // as plain text
	Source     string
	Parameters []Parameter // its own, beside those that every lane has
	// Schedule is a method's usual schedule, or "" if it sets its own step and mix.
	Schedule string
}

func (e Entry) entry() Entry { return e }

func (e Entry) clone() Entry {
	e.Parameters = cloneParameters(e.Parameters)
	return e
}

func (p Parameter) clone() Parameter {
	p.Choices = slices.Clone(p.Choices)
	return p
}

func cloneParameters(parameters []Parameter) []Parameter {
	clones := make([]Parameter, len(parameters))
	for i, p := range parameters {
		clones[i] = p.clone()
	}
	return clones
}

type methodEntry struct {
	Entry
	// usual holds the defaults of a lane that names no schedule.
	usual table
	// step suggests a first step; a holds the method's parameters.
	step func(t terrain, a arguments) float64
	// normalized says that the step is a length, not a multiple of the gradient.
	normalized bool
	// schedule, if set, picks the schedule that the method key brings.
	schedule func(terrain) string
	build    func(arguments) core.Method
}

type scheduleEntry struct {
	Entry
	// selfScaled says that the rule's step already follows from the problem's constants.
	selfScaled bool
	build      func(arguments) (core.Schedule, error)
}

type noiseEntry struct {
	Entry
	build func(a arguments, p *core.Problem) (core.Noise, error)
}

type problemEntry struct {
	Entry
	// bytes, if set, estimates the problem's memory before it is built.
	bytes func(arguments) int64
	build func(*workshop, arguments) (*core.Problem, error)
}

var (
	scheduleCatalogue = slices.Concat(paperSchedules, ownSchedules)
	noiseCatalogue    = slices.Concat(addedNoises, ownNoises)
	problemCatalogue  = slices.Concat(builtInProblems, ownProblems)
)

// The sources of most entries.
const (
	paperA = "paper A"
	paperB = "paper B"
)

// Methods lists the optimizers.
func Methods() []Entry { return entries(methodCatalogue) }

// Schedules lists the rules for step and mix.
func Schedules() []Entry { return entries(scheduleCatalogue) }

// Noises lists the noises.
func Noises() []Entry { return entries(noiseCatalogue) }

// Problems lists the objectives.
func Problems() []Entry { return entries(problemCatalogue) }

// LaneParameters lists what a lane takes beside the parameters of its method
// and its schedule.
func LaneParameters() []Parameter {
	return cloneParameters(slices.Concat([]Parameter{stepScale, mixScale}, laneParameters))
}

// Usual describes the settings that a method has in a lane that names no
// schedule, as in "constant, mix = 0.1". It is "" for other entries.
func (e Entry) Usual() string {
	text := e.Schedule
	for _, a := range lookUp(methodCatalogue, e.Name).usual {
		text += ", " + a.Key + " = " + a.Value.toml()
	}
	return text
}

type described interface{ entry() Entry }

func entries[E described](catalogue []E) []Entry {
	list := make([]Entry, len(catalogue))
	for i, e := range catalogue {
		list[i] = e.entry().clone()
	}
	return list
}

func names[E described](catalogue []E) []string {
	list := make([]string, len(catalogue))
	for i, e := range catalogue {
		list[i] = e.entry().Name
	}
	return list
}

// lookUp returns the entry with this name, or the zero entry.
func lookUp[E described](catalogue []E, name string) (found E) {
	for i := range catalogue {
		if catalogue[i].entry().Name == name {
			return catalogue[i]
		}
	}
	return found
}

func problemOf(t table) problemEntry  { return lookUp(problemCatalogue, t.get("name").text) }
func methodOf(lane table) methodEntry { return lookUp(methodCatalogue, lane.get("method").text) }

func noiseOf(t table) noiseEntry {
	return lookUp(noiseCatalogue, cmp.Or(t.get("name").text, noiseParameter.Default.text))
}

func scheduleOf(lane table) scheduleEntry {
	return lookUp(scheduleCatalogue, cmp.Or(lane.get("schedule").text, methodOf(lane).Schedule))
}
