// Package catalogue holds the methods, schedules, noises and problems that a scenario can name,
// and lets a program add its own.
//
// An entry is the one source for checks, help, the editor, the keys, completion and the docs.
// Register entries before anything reads a scenario, as at the top of main; docs/extending.md has
// a whole program.
package catalogue

import (
	"context"
	"io"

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

// Usual describes the settings that a method has in a lane that names no
// schedule, as in "constant, mix = 0.1". It is "" for other entries.
func (e Entry) Usual() string {
	text := e.Schedule
	for _, a := range Methods().Find(e.Name).Defaults {
		text += ", " + a.Key + " = " + a.Value.TOML()
	}
	return text
}

// A Method is the entry of an optimizer.
type Method struct {
	Entry
	Build func(Arguments) core.Method

	// Normalized says that the step is a length, not a multiple of the gradient.
	Normalized bool
	// FindNormalized, if given, measures that when it is first needed, which spares every command the wait.
	FindNormalized func() bool
	// UsesMix says that the method reads the mix.
	UsesMix bool
	// IgnoresStep says that the method takes a schedule and does not read its step.
	IgnoresStep bool
	// Step suggests a step. Left nil, it is the textbook one of SGD, or of normalized SGD.
	Step func(Scales, Arguments) float64
	// Defaults are those of a lane that names no schedule.
	Defaults []Assignment
	// PickSchedule, if set, picks the schedule that the explorer's method key brings.
	PickSchedule func(Scales) string
}

// A Schedule is the entry of a rule for step and mix.
type Schedule struct {
	Entry
	Build func(Arguments) (core.Schedule, error)

	// SelfScaled says that the rule's step already follows from the problem's constants.
	SelfScaled bool
}

// A Noise is the entry of a noise.
type Noise struct {
	Entry
	Build func(Arguments, *core.Problem) (core.Noise, error)

	// CheapBatches says that a batch of any size takes as long to draw as one sample.
	CheapBatches bool
}

// A Problem is the entry of an objective. Its parameters alone may be paths.
type Problem struct {
	Entry
	Build func(context.Context, Arguments, Host) (Instance, error)

	// Check, if set, finds the settings that contradict each other, without building anything.
	Check func(Arguments) error
	// Bytes, if set, estimates the problem's memory before it is built.
	Bytes func(Arguments) int64
	// Inputs, if set, are the parameters that decide the slow part of a build. See [Instance.Rebuild].
	Inputs []Parameter
}

// A Host is what the program offers a problem that is being built.
type Host struct {
	// Progress shows what a slow build is doing, and how much of that is done, from 0 to 1.
	Progress func(doing string, done float64)
	// Python is the interpreter that the user named. While it is "", no code of theirs may run.
	Python string
	// Processes is the most interpreters that may run at once, or 0 for one on each core.
	Processes int
	// Output, unless nil, takes what that code prints, from any goroutine.
	Output io.Writer
}

// An Instance is a built problem. Runs share it and only read it. An objective that has a Close
// method is closed once no run can use it.
type Instance struct {
	Problem  *core.Problem
	Bytes    int64    // its memory, if that is not the entry's estimate
	Notes    []string // facts for a report, such as how labels were read
	Warnings []string // what is allowed but probably not meant
	// Gauge, if set, measures Metrics, which the problem offers beside the built-in ones.
	Gauge   core.Gauge
	Metrics []core.Descriptor
	// Files are those that the problem has read, beside the ones that its settings name.
	Files []string
	// Stride, if set, gives the plan's stride under a noise that needs no full gradient.
	Stride func(iterations int) int
	// Stale, if set, reports that the problem should be built anew though its own files are the same.
	Stale func() bool
	// Rebuild, if set, stands in for the entry's Build where the entry's Inputs are as they were.
	Rebuild func(context.Context, Arguments, Host) (Instance, error)
}

// The sources of most entries.
const (
	paperA = "Upadhyay et al."
	paperB = "Jiang et al."
)

// IsNormalized is the method's Normalized, whether declared or measured.
func (m Method) IsNormalized() bool {
	return m.Normalized || m.FindNormalized != nil && m.FindNormalized()
}
