package worker

import (
	"math"
	"time"

	"driftscope/core/ladder"
)

// pacer spreads updates over time.
type pacer struct {
	rate     float64 // updates a second; +Inf is flat out
	owed     float64 // updates that are due
	at       time.Time
	measured float64 // updates a second lately; 0 when not known
	window   struct {
		since   time.Time
		updates int
	}
}

// resume starts the clock afresh, so that time at rest is not made up for.
func (p *pacer) resume(now time.Time) {
	p.at, p.owed = now, 0
	p.window.since, p.window.updates = now, 0
}

// due is the number of updates owed by now. A run that cannot keep up is forgiven all but the last
// half second, so that it does not sprint when the load lifts.
func (p *pacer) due(now time.Time) int {
	if math.IsInf(p.rate, 1) {
		return math.MaxInt32
	}
	p.owed = min(p.owed+p.rate*now.Sub(p.at).Seconds(), p.rate/2+1)
	p.at = now
	return int(p.owed)
}

// untilNext is the time until one more update is owed.
func (p *pacer) untilNext() time.Duration {
	return time.Duration(max(0, 1-p.owed) / p.rate * float64(time.Second))
}

func (p *pacer) paid(updates int, now time.Time) {
	p.owed = max(0, p.owed-float64(updates))
	p.window.updates += updates
	if span := now.Sub(p.window.since).Seconds(); span >= 1 && p.window.updates > 0 {
		p.measured = float64(p.window.updates) / span
		p.window.since, p.window.updates = now, 0
	}
}

// behind reports whether the machine, and not the pace, is what holds the run back.
func (p *pacer) behind() bool { return p.measured > 0 && p.measured < p.rate/2 && p.owed > 1 }

// faster goes up the ladder 1, 2, 5, 10 …, and to flat out where the whole run of n updates would
// take under a second or the machine is already behind.
func (p *pacer) faster(n int) {
	if math.IsInf(p.rate, 1) {
		return
	}
	rung := max(1, ladder.Above(p.rate))
	if rung > float64(n) || p.behind() {
		rung = math.Inf(1)
	}
	p.rate = rung
}

// slower goes down the ladder from the pace really kept, to one update a second.
func (p *pacer) slower(n int) {
	ceiling := min(p.rate, float64(n)+1)
	if p.behind() || (math.IsInf(p.rate, 1) && p.measured > 0) {
		ceiling = min(ceiling, p.measured)
	}
	p.rate, p.owed = max(min(1, p.rate), ladder.Below(ceiling)), 0
}
