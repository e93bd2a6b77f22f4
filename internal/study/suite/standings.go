package suite

import (
	"fmt"
	"slices"
	"strings"

	"driftscope/internal/render/text"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
)

// A Standing is how one method does over the problems that have it.
type Standing struct {
	Label    string  `json:"label"`
	MeanRank float64 `json:"mean_rank"`
	// Wins counts the problems on which it is best, and ClearWins those on which each of its leads is beyond noise.
	Wins      int `json:"wins"`
	ClearWins int `json:"clear_wins"`
	Problems  int `json:"problems"`
}

// Standings are those of the methods, in the order of the Labels.
func (s *Suite) Standings() []Standing {
	standings := make([]Standing, len(s.Labels))
	for i, label := range s.Labels {
		m := Standing{Label: label}
		for _, p := range s.Problems {
			place, found := placeOf(p.race, label)
			if !found {
				continue
			}
			m.Problems++
			m.MeanRank += sharedRank(p.race, place)
			if isBest(place) {
				m.Wins++
			}
			if isBest(place) && isClear(p.race) {
				m.ClearWins++
			}
		}
		m.MeanRank /= float64(m.Problems)
		standings[i] = m
	}
	return standings
}

// sharedRank is a place's rank, or the mean of the ranks that it shares with its equals.
func sharedRank(race judge.Race, place judge.Place) float64 {
	equals := 0
	for _, other := range race.Places {
		if other.Rank == place.Rank {
			equals++
		}
	}
	return float64(place.Rank) + float64(equals-1)/2
}

func isBest(place judge.Place) bool { return place.Rank == 1 && !place.Failed() }

func isClear(race judge.Race) bool {
	rivals := race.Places[1:]
	return len(rivals) > 0 && !slices.ContainsFunc(rivals, func(p judge.Place) bool { return p.Behind.Verdict != judge.BeyondNoise })
}

// The marks of an entry, which carry its verdict into a table.
const (
	notClear = "†"
	unequal  = "‡"
)

func markOf(place judge.Place) string {
	switch place.Behind.Verdict {
	case "", judge.BeyondNoise:
		return ""
	case judge.UnequalCost:
		return unequal
	}
	return notClear
}

// legend explains the marks that the table has.
func (s *Suite) legend() (lines []string) {
	has := func(mark string) bool {
		return slices.ContainsFunc(s.Problems, func(p *Problem) bool {
			return slices.ContainsFunc(p.race.Places, func(place judge.Place) bool { return markOf(place) == mark })
		})
	}
	if has(notClear) {
		lines = append(lines, notClear+" The best lane's lead over this one is within noise or negligible, or has too few trials.")
	}
	if has(unequal) {
		lines = append(lines, fmt.Sprintf("%s The best lane spent over %g times this one's oracle calls.", unequal, judge.FairCost))
	}
	return lines
}

// remarks gathers the problems' notes or warnings.
func (s *Suite) remarks(of func(*Problem) []string) []string {
	return report.MergeRemarks(s.Problems, func(p *Problem) string { return p.Name }, of)
}

func (s *Suite) warnings() []string {
	warnings := s.remarks(func(p *Problem) []string { return p.run.Warnings })
	var partial []string
	for _, m := range s.Standings() {
		if m.Problems < len(s.Problems) {
			partial = append(partial, m.Label)
		}
	}
	if partial != nil {
		warnings = append(warnings, fmt.Sprintf("lanes are matched by label, and some of the %s lack %s; the mean ranks are then not over the same races",
			text.Plural(len(s.Problems), "problem"), strings.Join(partial, ", ")))
	}
	return warnings
}
