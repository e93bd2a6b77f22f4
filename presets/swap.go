package presets

import (
	"errors"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/fit"
	"driftscope/presets/internal/schema"
	swapping "driftscope/presets/internal/swap"

	"driftscope/core"
)

// A Swap moves a number one notch along the round numbers.
type Swap int

// The swaps. The step is one lane's; B and G are the noise's.
const (
	RaiseB Swap = iota
	LowerB
	RaiseG
	LowerG
	RaiseStep
	LowerStep
)

// Swap gives the set of the event that makes a swap at k, for the lane with
// this index, from 0. The remark, if any, is for the user: what else had to
// change or, when the set is empty, why nothing can.
func (b *Built) Swap(swap Swap, lane, k int) (set []Assignment, remark string) {
	const up, down = 1, -1
	swapper, now, remark := b.swapper(lane, k)
	if now == nil {
		return nil, remark
	}
	var next *schema.Settings
	switch swap {
	case RaiseB:
		next, remark = swapper.B(up)
	case LowerB:
		next, remark = swapper.B(down)
	case RaiseG:
		next, remark = swapper.G(up)
	case LowerG:
		next, remark = swapper.G(down)
	case RaiseStep:
		next, remark = swapper.Step(up)
	case LowerStep:
		next, remark = swapper.Step(down)
	}
	if next == nil {
		return nil, remark
	}
	return now.Diff(next), remark
}

// A Menu is a setting that is chosen by name.
type Menu string

// The menus. The method and the schedule are one lane's.
const (
	MethodMenu   Menu = "method"
	ScheduleMenu Menu = "schedule"
	NoiseMenu    Menu = "noise"
)

// A Choice is a method, a schedule or a noise in its menu.
type Choice struct {
	catalogue.Entry
	Present bool         // it is in force
	Set     []Assignment // of the event that brings it; empty if it is present or refused
	Refusal string       // why it cannot run, if it cannot
}

// Choices lists a menu at k, or only the entries that are named. If there is nothing, the remark says why.
//
// A choice brings settings that suit the problem. One that the run has had brings back its own.
func (b *Built) Choices(menu Menu, lane, k int, names ...string) (choices []Choice, remark string) {
	swapper, now, remark := b.swapper(lane, k)
	if now == nil {
		return nil, remark
	}
	var options []swapping.Option
	switch menu {
	case MethodMenu:
		options = swapper.Methods(names)
	case ScheduleMenu:
		options, remark = swapper.Schedules(names)
	case NoiseMenu:
		options = swapper.Noises(names)
	}
	for _, o := range options {
		choices = append(choices, Choice{Entry: cloneEntry(o.Entry), Present: o.Present, Set: o.Set, Refusal: o.Refusal})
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
	_, err = plan.StagesAfter(b.stages[:1])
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
	if fit.IsLarge(b.Plan.Problem) { // another noise may take full gradients for each sample
		return
	}
	for _, name := range catalogue.Noises().Names() {
		if _, under, err := b.noise(schema.Table{{Key: "name", Value: Text(name)}}); err == nil {
			under.Measured()
		}
	}
}
