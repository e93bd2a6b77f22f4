package catalogue

import (
	"driftscope/core"
	"driftscope/core/schedule"
)

func fixedSchedule(s core.Schedule) func(Arguments) (core.Schedule, error) {
	return func(Arguments) (core.Schedule, error) { return s, nil }
}

func shiftParameter(usual string) []Parameter {
	return []Parameter{numberParameter("shift", 0, Positive, "s, which holds the first steps back").derivedFrom(usual)}
}

var paperSchedules = []Schedule{
	{
		Entry: Entry{
			Name: "constant", Summary: "one step and one mix throughout", Formula: "γ = step;  a = mix",
			Parameters: []Parameter{
				numberParameter("step", 0, Positive, "the step γ").derivedFrom("fitted to the method, the problem and the first noise").as(RoleStep),
				numberParameter("mix", 1, fraction, "a, the weight of the fresh sample in v").as(RoleMix),
			},
		},
		Build: func(a Arguments) (core.Schedule, error) {
			return schedule.Constant{Step: a.Number("step"), Mix: a.Number("mix")}, nil
		},
	},
	{
		Entry: Entry{
			Name: "bg0-momentum", Summary: "for nsgdm under noise that grows with the drift", Source: "Upadhyay Thm 3 and Thm 4, as in Cor 3.1, 3.2 and 4.1",
			Formula: "γ = T^(−5/6);  a = T^(−2/3)",
		},
		Build: fixedSchedule(schedule.BG0Momentum{}),
	},
	{
		Entry: Entry{
			Name: "bounded-momentum", Summary: "for nsgdm under bounded variance", Source: "Upadhyay Thm 3 and Thm 4, as in Cor 4.2–4.4",
			Formula: "γ = T^(−3/4);  a = T^(−1/2)",
		},
		Build: fixedSchedule(schedule.BoundedMomentum{}),
	},
	{
		Entry: Entry{
			Name: "deterministic", Summary: "for normalized methods with no noise", Source: "Upadhyay Cor 4.5–4.7 and 5.7–5.9",
			Formula: "γ = T^(−1/2);  a = 1",
		},
		Build: fixedSchedule(schedule.Deterministic{}),
	},
	{
		Entry: Entry{
			Name: "bg0-mss", Summary: "for nstorm under growing, mean-square smooth noise", Source: "Upadhyay Thm 5(i), as in Cor 5.1",
			Formula: "γ = T^(−3/4);  a = 1/T;  first batch ⌈G²√T⌉",
		},
		Build: fixedSchedule(schedule.BG0MSS{}),
	},
	{
		Entry: Entry{
			Name: "bg0-alpha", Summary: "for nstorm under growing noise and generalized smoothness", Source: "Upadhyay Thm 5(ii) and (iii), as in Cor 5.2 and 5.3",
			Formula:    "γ = T^(−(3+α)/(4+α));  a = T^(−4/(4+α));  first batch ⌈G² T^(2(1−α)/(4+α))⌉, or 1 if α = 1",
			Parameters: []Parameter{numberParameter("alpha", 0, unit, "α of generalized smoothness").derivedFrom("the problem's α")},
		},
		Build: func(a Arguments) (core.Schedule, error) {
			return schedule.BG0Alpha{Alpha: core.Constant{Value: a.Number("alpha"), Known: a.Has("alpha")}}, nil
		},
	},
	{
		Entry: Entry{
			Name: "bounded-storm", Summary: "for nstorm under bounded variance", Source: "Upadhyay Thm 5, as in Cor 5.4–5.6",
			Formula: "γ = a = T^(−2/3)",
		},
		Build: fixedSchedule(schedule.BoundedStorm{}),
	},
	{
		Entry: Entry{
			Name: "average-smooth", Summary: "for storm under mean-square smooth noise; needs L", Source: "Jiang Thm 1",
			Formula: "γ = 1/(2ℒ (N+2)^(1/3));  a = (k+3)^(−2/3);  if G = 0, 1/(4ℒ) and 1/4",
		},
		SelfScaled: true, Build: fixedSchedule(schedule.AverageSmooth{}),
	},
	{
		Entry: Entry{
			Name: "pl-harmonic", Summary: "for storm under the PL condition; needs L and μ", Source: "Jiang Thm 2",
			Formula: "a = 2/(k+s);  γ = a/μ", Parameters: shiftParameter("16(ℒ/μ)²"),
		},
		SelfScaled: true,
		Build:      func(a Arguments) (core.Schedule, error) { return schedule.PLHarmonic{Shift: a.Number("shift")}, nil },
	},
	{
		Entry: Entry{
			Name: "pl-two-phase", Summary: "constant for half the run, then harmonic; needs L and μ", Source: "Jiang Thm 2",
			Formula: "a = 2/(s + max(0, k − ⌊N/2⌋));  γ = a/μ", Parameters: shiftParameter("16(ℒ/μ)²"),
		},
		SelfScaled: true,
		Build:      func(a Arguments) (core.Schedule, error) { return schedule.PLTwoPhase{Shift: a.Number("shift")}, nil },
	},
	{
		Entry: Entry{
			Name: "fixed-beta", Summary: "for storm without mean-square smoothness; needs L and f*", Source: "Jiang Thm 3",
			Formula:    "γ = min(1/(2L), √(Δ/(6 L G² N)));  a = 1 − beta",
			Parameters: []Parameter{numberParameter("beta", 0.5, BelowOne, "β, the weight of the old estimate").as(RoleMain)},
		},
		SelfScaled: true,
		Build:      func(a Arguments) (core.Schedule, error) { return schedule.FixedBeta{Beta: a.Number("beta")}, nil },
	},
	{
		Entry: Entry{
			Name: "convex-blocks", Summary: "for the last point on a convex problem; needs L and R", Source: "Jiang Thm 6",
			Formula: "γ = 2^(−i(k)) min(1/(32L), 2R/(√41 G √T));  a = 1 − 1/(N+2)",
		},
		SelfScaled: true, Build: fixedSchedule(schedule.ConvexBlocks{}),
	},
	{
		Entry: Entry{
			Name: "convex-constant", Summary: "for the mean point on a convex problem; needs L and R", Source: "Jiang Cor 14",
			Formula: "γ = min(1/(2L), R/(√3 G √T));  a = 1 − 1/(N+2)",
		},
		SelfScaled: true, Build: fixedSchedule(schedule.ConvexConstant{}),
	},
	{
		Entry: Entry{
			Name: "strong-mean", Summary: "for a weighted mean under strong convexity; needs L and λ", Source: "Jiang Thm 7",
			Formula: "γ = 2/(λ(k+s+1));  a = 1 − 1/(N+s+1)", Parameters: shiftParameter("4L/λ"),
		},
		SelfScaled: true,
		Build:      func(a Arguments) (core.Schedule, error) { return schedule.StrongMean{Shift: a.Number("shift")}, nil },
	},
	{
		Entry: Entry{
			Name: "strong-last", Summary: "for the last point under strong convexity; needs L and λ", Source: "Jiang Thm 8",
			Formula: "γ = 2^(−i(k)) · 2/(λ(k+s+1));  a = 1 − 1/(N+s+1)", Parameters: shiftParameter("4(L/λ)²"),
		},
		SelfScaled: true,
		Build:      func(a Arguments) (core.Schedule, error) { return schedule.StrongLast{Shift: a.Number("shift")}, nil },
	},
}
