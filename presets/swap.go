package presets

import (
	"errors"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/fit"
	"driftscope/presets/internal/schema"
	swapping "driftscope/presets/internal/swap"

	"driftscope/core"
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

// Swap gives the set of the event that makes a swap at k, for the lane with
// this index, from 0. The remark, if any, is for the user: what was skipped or,
// when the set is empty, why nothing can change.
//
// A swap lands on settings that suit the problem. One that comes back to a
// method, a schedule or a noise that the run has had brings back its settings.
func (b *Built) Swap(swap Swap, lane, k int) (set []Assignment, remark string) {
	swapper, now, remark := b.swapper(lane, k)
	var next *schema.Settings
	switch {
	case now == nil || swap < NextMethod || swap > LowerStep:
	case int(swap/2) < len(swapMenus):
		next, remark = swapMenus[swap/2](swapper).Cycle(swap.Direction())
	default:
		next, remark = swapLevels[int(swap/2)-len(swapMenus)](swapper, swap.Direction())
	}
	if next == nil {
		return nil, remark
	}
	return now.Diff(next), remark
}

// Direction is 1 for a swap that raises or goes to the next, and −1 for its opposite.
func (s Swap) Direction() int { return 1 - 2*int(s%2) }

// The swaps, two by two.
var (
	swapMenus  = [...]func(swapping.Swapper) swapping.Menu{swapping.Swapper.Methods, swapping.Swapper.Schedules, swapping.Swapper.Noises}
	swapLevels = [...]func(swapping.Swapper, int) (*schema.Settings, string){swapping.Swapper.B, swapping.Swapper.G, swapping.Swapper.Step}
)

// A Choice is a method, a schedule or a noise that a swap could land on.
type Choice struct {
	Entry
	Present bool         // it is in force
	Set     []Assignment // of the event that brings it; empty if it is present or refused
	Refusal string       // why it cannot run, if it cannot
}

// Choices lists all that a swap of the method, the schedule or the noise goes through at k. If
// there is nothing, the remark may say why.
func (b *Built) Choices(swap Swap, lane, k int) (choices []Choice, remark string) {
	swapper, now, remark := b.swapper(lane, k)
	if now == nil || swap < NextMethod || swap > PreviousNoise {
		return nil, remark
	}
	options, remark := swapMenus[swap/2](swapper).Options()
	for _, o := range options {
		choice := Choice{Entry: cloneEntry(o.Entry), Present: o.Present, Refusal: o.Refusal}
		if o.Settings != nil {
			choice.Set = now.Diff(o.Settings)
		}
		choices = append(choices, choice)
	}
	return choices, remark
}

// swapper prepares a swap, and gives the settings in force at k, or else the fault of the lane's index.
func (b *Built) swapper(lane, k int) (s swapping.Swapper, now *schema.Settings, fault string) {
	if fault, ok := errors.AsType[*Error](b.Scenario.checkLane(lane)); ok {
		return s, nil, fault.Cause
	}
	var past []*schema.Settings
	for i, m := range b.moments {
		if i == 0 || m.at <= k {
			past = append(past, m.settings)
		}
	}
	return swapping.New(swapTarget{b}, past, lane), past[len(past)-1], ""
}

// swapTarget is a built scenario as a swap sees it.
type swapTarget struct{ *Built }

func (b swapTarget) Fit(noise schema.Table) (fit.Run, error) {
	_, run, err := b.noise(noise)
	return run, err
}

func (b swapTarget) Try(next *schema.Settings) error {
	change, err := b.change(b.Scenario.settings, next)
	if err != nil {
		return err
	}
	plan := b.Plan
	plan.Changes = []core.Change{change}
	_, err = plan.Stages()
	return err
}

// Prefit takes the measurements that default steps are fitted to, if the problem is slow to
// evaluate. A later swap, which would otherwise take them, is then quick.
func (b *Built) Prefit() {
	if !b.Plan.Problem.Evaluator(1, nil).Slow {
		return
	}
	b.instance.Scales()
	b.fit.Measured()
	for _, name := range catalogue.Noises().Names() {
		if _, under, err := b.noise(schema.Table{{Key: "name", Value: Text(name)}}); err == nil {
			under.Measured()
		}
	}
}
