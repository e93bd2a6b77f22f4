package swap

import (
	"slices"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
)

// An Option is an entry with the assignments that would bring it, or the reason that it cannot run.
type Option struct {
	catalogue.Entry
	Set     []schema.Assignment
	Refusal string
	Present bool
}

// Methods lists the lane's methods.
func (s Swapper) Methods(names []string) []Option {
	return s.options(names, s.now.Methods().Entries(), s.now.MethodOf(s.lane()).Name, s.toMethod)
}

// Schedules lists the lane's schedules, or says why it has none.
func (s Swapper) Schedules(names []string) (options []Option, remark string) {
	method := s.now.MethodOf(s.lane())
	if method.Schedule == "" {
		return nil, method.Name + " sets its own step and mix, and takes no schedule"
	}
	return s.options(names, catalogue.Schedules().Entries(), s.now.ScheduleOf(s.lane()).Name, s.toSchedule), ""
}

// Noises lists the noises, each at the same G.
func (s Swapper) Noises(names []string) []Option {
	return s.options(names, catalogue.Noises().Entries(), schema.NoiseOf(s.now.Noise).Name, s.toNoise)
}

// options works out the entries with these names or, with none, all. One for which to gives neither
// settings nor an error is not on offer.
func (s Swapper) options(names []string, entries []catalogue.Entry, present string, to func(name string) (*schema.Settings, error)) (options []Option) {
	for _, e := range entries {
		if len(names) > 0 && !slices.Contains(names, e.Name) {
			continue
		}
		if e.Name == present {
			options = append(options, Option{Entry: e, Present: true})
			continue
		}
		next, err := to(e.Name)
		var set []schema.Assignment
		if err == nil && next != nil {
			set, err = s.try(next)
		}
		switch {
		case err != nil:
			options = append(options, Option{Entry: e, Refusal: cause(err)})
		case next != nil:
			options = append(options, Option{Entry: e, Set: set})
		}
	}
	return options
}
