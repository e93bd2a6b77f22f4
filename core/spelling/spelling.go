// Package spelling finds the word that a user meant.
package spelling

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest is the valid word that is nearest to a wrong one, whatever their case. It is near if the
// wrong one is plausibly a slip for it.
func Nearest(wrong string, valid []string) (nearest string, near bool) {
	const longest = 40
	wrong = strings.ToLower(wrong[:min(len(wrong), longest)])
	least := 2 * longest
	for _, word := range valid {
		lower := strings.ToLower(word)
		distance := 2 * levenshtein.ComputeDistance(wrong, lower)
		if len(wrong) >= 3 && len(lower) >= 3 && (strings.HasPrefix(lower, wrong) || strings.HasPrefix(wrong, lower)) {
			distance = min(distance, 3) // between one slip and two
		}
		if distance == 4 && sameLetters(wrong, lower) {
			distance = 1 // two letters changed places
		}
		if distance < least {
			nearest, least = word, distance
		}
	}
	return nearest, least <= max(2, len(wrong))
}

// Suggest names the valid word nearest to a wrong one, and lists them all when even that one is far.
func Suggest(wrong string, valid []string) string {
	if nearest, near := Nearest(wrong, valid); near {
		return fmt.Sprintf("did you mean %q?", nearest)
	}
	return "choose from " + strings.Join(valid, ", ")
}

func sameLetters(a, b string) bool {
	return len(a) == len(b) && strings.Trim(a, b) == "" && strings.Trim(b, a) == ""
}
