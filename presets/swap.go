package presets

import (
	"errors"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/core/schedule"
)

// A Swap is a change that one key makes.
type Swap int

// The swaps. The method, the schedule and the step are one lane's; the noise,
// B and G are shared.
const (
	NextMethod Swap = iota
	PreviousMethod
	NextSchedule
	PreviousSchedule
	NextNoise
	PreviousNoise
	RaiseB
	LowerB
	RaiseG
	LowerG
	RaiseStep
	LowerStep
)

// A swapper works out one swap from the settings in force.
type swapper struct {
	*Built
	now       *Scenario
	past      []moment // up to and including the present one
	index     int      // of the lane
	model     core.NoiseModel
	direction int // 1 or −1
}

// Swap gives the set of the event that makes a swap at k, for the lane with
// this index, from 0. The remark, if any, is for the user: what was skipped or,
// when the set is empty, why nothing can change.
//
// A swap lands on settings that suit the problem. One that comes back to a
// method, a schedule or a noise that the run has had brings back its settings.
func (b *Built) Swap(swap Swap, lane, k int) (set []Assignment, remark string) {
	if err := b.Scenario.checkLane(lane); err != nil {
		return nil, cause(err)
	}
	past := b.moments
	for len(past) > 1 && past[len(past)-1].at > k {
		past = past[:len(past)-1]
	}
	s := swapper{Built: b, now: past[len(past)-1].settings, past: past, index: lane, direction: 1 - 2*int(swap%2)}
	_, s.model, _ = b.modelled(s.now.noise) // built once already
	var next *Scenario
	switch swap {
	case NextMethod, PreviousMethod:
		next, remark = s.cycle(methodParameter.Choices, methodOf(s.lane()).Name, s.toMethod)
	case NextSchedule, PreviousSchedule:
		next, remark = s.cycleSchedule()
	case NextNoise, PreviousNoise:
		next, remark = s.cycleNoise()
	case RaiseB, LowerB:
		next, remark = s.checked(s.stepB())
	case RaiseG, LowerG:
		next, remark = s.checked(s.stepG())
	case RaiseStep, LowerStep:
		next, remark = s.checked(s.stepStep())
	}
	if next == nil {
		return nil, remark
	}
	return Diff(s.now, next), remark
}

func (s swapper) lane() table { return s.now.lanes[s.index] }

func (s swapper) withLane(lane table) *Scenario {
	next := s.now.clone()
	next.lanes[s.index] = lane
	return next
}

func (s swapper) withNoise(noise table) *Scenario {
	next := s.now.clone()
	next.noise = noise
	return next
}

// cycle moves to the nearest name whose settings can run. An option that gives
// neither settings nor an error is passed over in silence.
func (s swapper) cycle(names []string, present string, option func(name string) (*Scenario, error)) (*Scenario, string) {
	var skipped, reasons []string
	var landed *Scenario
	for step, from := 1, slices.Index(names, present); step < len(names) && landed == nil; step++ {
		name := names[(from+s.direction*step+len(names))%len(names)]
		next, err := option(name)
		if err == nil && next != nil {
			err = s.try(next)
		}
		if err == nil {
			landed = next
			continue
		}
		skipped = append(skipped, name)
		if reason := cause(err); !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	if len(skipped) == 0 {
		return landed, ""
	}
	const listed = 3
	if len(skipped) > listed {
		skipped = []string{skipped[0] + " to " + skipped[len(skipped)-1]}
	}
	return landed, "skipped " + strings.Join(skipped, ", ") + ": " + joinReasons(reasons)
}

// checked passes settings on if they can run.
func (s swapper) checked(next *Scenario, remark string) (*Scenario, string) {
	if next != nil {
		if err := s.try(next); err != nil {
			return nil, cause(err)
		}
	}
	return next, remark
}

// try says why a run could not go on with these settings.
func (s swapper) try(next *Scenario) error {
	if _, err := s.now.after(Diff(s.now, next)); err != nil {
		return err
	}
	change, err := s.change(s.past[0].settings, next)
	if err != nil {
		return err
	}
	plan := s.Plan
	plan.Changes = []core.Change{change}
	_, err = plan.Stages()
	return err
}

const lacking = "the problem has no "

// cause is the short form of an error.
func cause(err error) string {
	if missing, ok := errors.AsType[*schedule.MissingError](err); ok {
		return lacking + missing.Constant
	}
	if fault, ok := errors.AsType[*core.SettingError](err); ok {
		return fault.Err.Error()
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		return fault.Cause
	}
	return err.Error()
}

func joinReasons(reasons []string) string {
	return strings.ReplaceAll(strings.Join(reasons, "; "), "; "+lacking, ", no ")
}
