package report

import "slices"

// MergeRemarks gathers the remarks of some parts, such as lanes or problems. One that all parts have
// stands once, and any other after its part's name.
func MergeRemarks[Part any](parts []Part, name func(Part) string, of func(Part) []string) []string {
	merged := []string{}
	for _, part := range parts {
		for _, remark := range of(part) {
			if slices.ContainsFunc(parts, func(other Part) bool { return !slices.Contains(of(other), remark) }) {
				remark = name(part) + ": " + remark
			}
			if !slices.Contains(merged, remark) {
				merged = append(merged, remark)
			}
		}
	}
	return merged
}
