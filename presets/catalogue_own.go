package presets

// The entries that take the user's own formulas and data.
var (
	ownSchedules []scheduleEntry
	ownNoises    []noiseEntry
	ownProblems  []problemEntry
)
