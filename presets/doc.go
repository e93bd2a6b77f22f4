// Package presets reads, checks, changes, writes and builds scenarios.
//
// A [Scenario] is the whole truth about a run: problem, noise, lanes, seed and
// a list of timed changes. [Load] reads one from a TOML file or from the
// embedded presets, and a [Builder] turns it into the plan that package core
// runs.
//
// Every setting has a dotted key, such as "iterations", "noise.b" or
// "lane.2.step". The catalogue ([Methods], [Schedules], [Noises], [Problems])
// says which keys exist, and is the one source for checks, help and docs.
//
// Whatever is wrong with the user's input is reported as an [*Error].
package presets
