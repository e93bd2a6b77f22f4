//go:build unix

package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
)

func table(all []*entry, repeats int) string {
	var b strings.Builder
	b.WriteString("| workload | program | seconds | range | ratio | peak MB | result |\n")
	b.WriteString("| --- | --- | ---: | ---: | --- | ---: | ---: |\n")
	for _, e := range all {
		result := ""
		if e.result != 0 {
			result = fmt.Sprintf("%.4g", e.result)
		}
		fmt.Fprintf(&b, "| %s | %s | %.2f | %.2f–%.2f | %s | %.0f | %s |\n", e.workload, e.program,
			e.median(), slices.Min(e.seconds), slices.Max(e.seconds), e.ratio(), float64(e.peakBytes)/1e6, result)
	}
	fmt.Fprintf(&b, "\nRounds: %d. Cores: %d. Built with %s for %s/%s.\n", repeats, runtime.NumCPU(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
	return b.String()
}

func (e *entry) median() float64 {
	s := slices.Sorted(slices.Values(e.seconds))
	return (s[len(s)/2] + s[(len(s)-1)/2]) / 2
}

func (e *entry) ratio() string {
	if e.base != nil {
		return fmt.Sprintf("%.1f× the time of %s", e.median()/e.base.median(), e.base.workload)
	}
	if len(e.rivals) == 0 {
		return ""
	}
	best := slices.MinFunc(e.rivals, func(a, b *entry) int { return cmp.Compare(a.median(), b.median()) })
	speedup := best.median() / e.median()
	if speedup < 1 {
		return fmt.Sprintf("%.2f× slower than %s", 1/speedup, best.program)
	}
	return fmt.Sprintf("**%.2f× faster** than %s", speedup, best.program)
}
