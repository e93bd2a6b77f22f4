package dataset

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"driftscope/core/seeded"
)

func drawRows(t *rapid.T) [][]float64 {
	value := rapid.OneOf(rapid.Just(0.0), rapid.Float64Range(-1e6, 1e6),
		rapid.Map(rapid.IntRange(-99999, 99999), func(n int) float64 { return float64(n) / 1000 }))
	width := rapid.IntRange(2, 6).Draw(t, "width")
	rows := rapid.SliceOfN(rapid.SliceOfN(value, width, width), 1, 8).Draw(t, "rows")
	rows[len(rows)-1][width-2] = 0.5 // shows the decimal mark, and the last LIBSVM feature
	return rows
}

func checkRows(t *rapid.T, text string, want [][]float64) {
	set, err := parseText(t.Context(), text, Options{})
	if err != nil && strings.Contains(err.Error(), "header = false") {
		set, err = parseText(t.Context(), text, Options{Header: new(false)})
	}
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	if got := dense(set); !reflect.DeepEqual(got, want) {
		t.Fatalf("%q: got %v", text, got)
	}
}

func TestTablesRoundTrip(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		rows := drawRows(t)
		separator := rapid.SampledFrom([]string{",", ", ", ";", "; ", "\t", " ", "|"}).Draw(t, "separator")
		mark, quote := rapid.SampledFrom([]string{".", ","}).Draw(t, "mark"), ""
		if rapid.Bool().Draw(t, "quoted") || mark == "," && strings.ContainsAny(separator[:1], ", ") {
			quote = `"`
		}
		var lines []string
		if rapid.Bool().Draw(t, "header") {
			lines = append(lines, rapid.SampledFrom([]string{"", "Survey", "# made in 2024"}).Draw(t, "title"),
				strings.Join(strings.Split("abcdef"[:len(rows[0])], ""), separator))
		}
		for _, row := range rows {
			var cells []string
			for _, v := range row {
				cells = append(cells, quote+strings.Replace(strconv.FormatFloat(v, 'g', -1, 64), ".", mark, 1)+quote)
			}
			lines = append(lines, strings.Join(cells, separator))
		}
		checkRows(t, strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "end")), rows)
	})
}

func TestLIBSVMRoundTrips(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		rows, base := drawRows(t), rapid.IntRange(0, 1).Draw(t, "base")
		rows[0][0] = 1 // shows the base
		var text strings.Builder
		for _, row := range rows {
			var pairs []string
			for j, v := range row[:len(row)-1] {
				if v != 0 {
					pairs = append(pairs, fmt.Sprintf("%d:%v", j+base, v))
				}
			}
			fmt.Fprintln(&text, row[len(row)-1], strings.Join(rapid.Permutation(pairs).Draw(t, "order"), " "))
		}
		checkRows(t, text.String(), rows)
	})
}

func FuzzLIBSVM(f *testing.F) { fuzzReader(f, true) }

func FuzzTable(f *testing.F) { fuzzReader(f, false) }

func fuzzReader(f *testing.F, libsvm bool) {
	for _, text := range awkwardForms() {
		if isLIBSVM(text) == libsvm {
			f.Add(text, "", "", byte(0))
			f.Add(text, "", "1", byte(7))
		}
	}
	f.Add(clean, "b", "a", byte(18))
	f.Fuzz(func(t *testing.T, text, target, drop string, flags byte) {
		if isLIBSVM(text) != libsvm {
			return
		}
		twoClasses := flags&1 != 0
		o := Options{Target: Column{Name: target}, Drop: named(strings.Fields(drop)...), AutoCategorical: flags&2 != 0, SkipMissing: flags&4 != 0}
		if o.Header = []*bool{nil, nil, new(true), new(false)}[flags>>3&3]; twoClasses {
			o.Labels = TwoClasses
		}
		set, err := parseText(t.Context(), text, o)
		if err != nil {
			checkPrintable(t, err.Error())
			return
		}
		checkPrintable(t, strings.Join(append(set.Notes, set.Warnings...), " "))
		checkShape(t, set)
		if labels := slices.Compact(slices.Sorted(slices.Values(set.Target))); twoClasses && !slices.Equal(labels, []float64{-1, 1}) {
			t.Fatalf("labels %v", labels)
		}
	})
}

func checkPrintable(t *testing.T, message string) {
	if strings.ContainsFunc(message, unicode.IsControl) {
		t.Fatalf("control character in %q", message)
	}
}

func checkShape(t *testing.T, set *Set) {
	rows := len(set.Target)
	if rows == 0 || len(set.Start) != rows+1 || set.Start[rows] != len(set.Value) || len(set.Column) != len(set.Value) {
		t.Fatalf("misshapen: %+v", set)
	}
	for r, target := range set.Target {
		previous := int32(-1)
		for k := set.Start[r]; k < set.Start[r+1]; k++ {
			if j := set.Column[k]; j <= previous || int(j) >= len(set.Features) || set.Value[k] == 0 || !inRange(set.Value[k]) {
				t.Fatalf("bad entry %d: %+v", k, set)
			}
			previous = set.Column[k]
		}
		if !inRange(target) {
			t.Fatalf("target %v", target)
		}
	}
}
