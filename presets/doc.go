// Package presets reads, checks, changes, writes and builds scenarios.
//
// A [Scenario] is the whole truth about a run: problem, noise, lanes, seed and
// a list of timed changes. [Load] reads one from a TOML file or from the
// embedded presets, and a [Builder] turns it into the plan that package core
// runs.
//
// Every setting has a dotted key, such as "iterations", "noise.b" or
// "lane.2.step". Package catalogue says which keys exist, and takes a program's
// own entries.
//
// Whatever is wrong with the user's input is reported as an [*Error].
package presets

import "driftscope/presets/internal/schema"

// An Error is a fault in the user's input: a scenario, an assignment or a file that a scenario
// names. It reads "file:line: key: cause", without the parts that are unknown, and has the fields
//
//	File  string // the scenario file or preset, if the fault is in it
//	Line  int    // from 1; 0 when unknown
//	Key   string // the setting at fault, if there is one
//	Event int    // the event at fault, counting from 1 in Scenario.Events; else 0
//	Cause string // what is wrong and, where it can be guessed, what was meant
type Error = schema.Error
