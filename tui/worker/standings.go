package worker

import (
	"sync"
	"time"

	"driftscope/core"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// standingsInterval is how long the standings of a moving run stay, so that they can be read.
const standingsInterval = 500 * time.Millisecond

// Standings are what the judge says of a run at one iteration, by one statistic. A test resamples
// the trials, so each is made only once it is asked for, by whichever goroutine asks.
type Standings struct {
	K     int
	Final bool // the run has ended, and the race is the one that the run command prints
	// Race orders the lanes. Until it is Final it tests no lead.
	Race func() judge.Race
	// Effects set each lane against its ghost. One is nil for a lane that has none, and gives "" until
	// there is something to compare.
	Effects []func() string
}

// judged is the latest standings of a session, for the mean and the median.
type judged struct {
	by    [2]*Standings
	built *presets.Built
	ghost *ghost
	run   int
	at    time.Time
}

// describeStandings gives a frame its standings. ghosts has the report of each lane that has one.
func (s *session) describeStandings(f *Frame, ghosts map[int]core.Report) {
	g, j := s.shownGhost(), &s.judged
	last := j.by[judge.Mean] // at the start all lanes tie, which is not worth keeping
	recent := f.Status == Running && time.Since(j.at) < standingsInterval && 0 < last.K && last.K <= f.K && !last.Final
	if !recent || j.built != f.Built || j.ghost != g || j.run != f.Run {
		*j = judged{built: f.Built, ghost: g, run: f.Run, at: time.Now()}
		for _, statistic := range []judge.Statistic{judge.Mean, judge.Median} {
			j.by[statistic] = s.standings(f, statistic, g, ghosts)
		}
	}
	f.Standings = j.by
}

func (s *session) standings(f *Frame, statistic judge.Statistic, g *ghost, ghosts map[int]core.Report) *Standings {
	j, final := judge.New(f.Built), s.run.Done()
	j.Statistic = statistic
	rank := j.Race
	if !final {
		j = j.SoFar()
		rank = j.Order
	}
	labels, reports := make([]string, len(f.Lanes)), make([]core.Report, len(f.Lanes))
	for i, lane := range f.Lanes {
		labels[i], reports[i] = lane.Label, lane.Report
	}
	standings := &Standings{
		K: f.K, Final: final, Effects: make([]func() string, len(f.Lanes)),
		Race: sync.OnceValue(func() judge.Race { return rank(labels, reports) }),
	}
	if g == nil {
		return standings
	}
	paired := j
	paired.Noiseless = j.Noiseless && judge.Noiseless(g.baseline.built.Stages())
	level := !s.ghostLags()
	for i := range f.Lanes {
		was, begun := ghosts[i]
		switch {
		case begun && level:
			standings.Effects[i] = sync.OnceValue(func() string {
				return paired.Effect(paired.Outcome(reports[i]), paired.Outcome(was), report.GhostLabel)
			})
		case g.target.affects(i):
			standings.Effects[i] = func() string { return "" }
		}
	}
	return standings
}
