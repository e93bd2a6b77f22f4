// Package swap works out what one key of the explorer changes. Each function gives the settings
// after the key, or nil, and a remark for the user: what else changed, or why nothing can change.
package swap

import (
	"errors"

	"driftscope/core"
	"driftscope/core/ladder"
	"driftscope/core/schedule"
	"driftscope/presets/internal/fit"
	"driftscope/presets/internal/schema"
)

// A Run is the scenario that a key changes.
type Run interface {
	// Fit gives what lanes are fitted to under a noise, or says why the problem cannot have it.
	Fit(noise schema.Table) (fit.Run, error)
	// Try says why the run could not go on with these settings.
	Try(*schema.Settings) error
}

// A Swapper holds what a key depends on.
type Swapper struct {
	run   Run
	past  []*schema.Settings // from the start, up to and including the present ones
	now   *schema.Settings
	index int // of the lane
	fit   fit.Run
}

// New prepares a key for the lane with this index, from 0. The last of past is in force.
func New(run Run, past []*schema.Settings, lane int) Swapper {
	s := Swapper{run: run, past: past, now: past[len(past)-1], index: lane}
	s.fit, _ = run.Fit(s.now.Noise) // built once already
	return s
}

func (s Swapper) lane() schema.Table { return s.now.Lanes[s.index] }

func (s Swapper) withLane(lane schema.Table) *schema.Settings {
	next := s.now.Clone()
	next.Lanes[s.index] = lane
	return next
}

func (s Swapper) withNoise(noise schema.Table) *schema.Settings {
	next := s.now.Clone()
	next.Noise = noise
	return next
}

// nextRound gives the first round number above x (direction 1) or below it (−1).
func nextRound(x float64, direction int) float64 {
	if direction > 0 {
		return ladder.Above(x)
	}
	return ladder.Below(x)
}

// checked passes settings on if they can run.
func (s Swapper) checked(next *schema.Settings, remark string) (*schema.Settings, string) {
	if next != nil {
		if _, err := s.try(next); err != nil {
			return nil, cause(err)
		}
	}
	return next, remark
}

// try gives the assignments that lead to these settings, or says why a run could not go on with them.
func (s Swapper) try(next *schema.Settings) ([]schema.Assignment, error) {
	set := s.now.Diff(next)
	if _, err := s.now.After(set); err != nil {
		return nil, err
	}
	return set, s.run.Try(next)
}

// cause is the short form of an error.
func cause(err error) string {
	if missing, ok := errors.AsType[*schedule.MissingError](err); ok {
		return "the problem has no " + missing.Constant
	}
	if fault, ok := errors.AsType[*core.SettingError](err); ok {
		return fault.Err.Error()
	}
	if fault, ok := errors.AsType[*schema.Error](err); ok {
		return fault.Cause
	}
	return err.Error()
}
