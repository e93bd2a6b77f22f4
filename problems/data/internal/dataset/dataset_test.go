package dataset

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// dense returns the rows written out, each with its target last.
func dense(s *Set) [][]float64 {
	rows := make([][]float64, len(s.Target))
	for r := range rows {
		rows[r] = append(make([]float64, len(s.Features)), s.Target[r])
		for k := s.Start[r]; k < s.Start[r+1]; k++ {
			rows[r][s.Column[k]] = s.Value[k]
		}
	}
	return rows
}

func load(t *testing.T, text string, options Options) (*Set, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(t.Context(), path, options)
}

const (
	cleanBody = "1.5,1200.25,1\n-0.75,0,2\n1.625,72000,1\n"
	clean     = "a,b,y\n" + cleanBody
)

var cleanRows = [][]float64{{1.5, 1200.25, 1}, {-0.75, 0, 2}, {1.625, 72000, 1}}

func replace(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }

func awkwardForms() map[string]string {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(replace(clean, ",", "\t"))
	return map[string]string{
		"clean":               clean,
		"no header":           cleanBody,
		"BOM":                 "\ufeff" + cleanBody,
		"UTF-16":              utf16,
		"Latin-1 header":      "gr\xf6\xdfe,b,y\n" + cleanBody,
		"CRLF":                replace(clean, "\n", "\r\n"),
		"CR":                  replace(clean, "\n", "\r"),
		"no final newline":    strings.TrimSpace(clean),
		"blank lines":         "\n" + replace(clean, "\n", "\n\n  \n,,\n"),
		"semicolons":          replace(clean, ",", ";"),
		"tabs":                replace(clean, ",", "\t"),
		"bars":                replace(clean, ",", " | "),
		"aligned":             replace(clean, ",", "   ", "\n", " \n  "),
		"spaces after commas": replace(clean, ",", ", "),
		"trailing separator":  replace(clean, "\n", ",\n"),
		"quoted":              `"` + strings.TrimSuffix(replace(clean, ",", `","`, "\n", "\"\n\""), `"`),
		"decimal commas":      replace(clean, ",", ";", ".", ","),
		"the same, no header": replace(cleanBody, ",", ";", ".", ","),
		"the same, with tabs": replace(clean, ",", "\t", ".", ","),
		"the same, quoted":    "a,b,y\n\"1,5\",\"1200,25\",1\n\"-0,75\",0,2\n\"1,625\",72000,1\n",
		"thousands commas":    replace(clean, "1200", `"1,200`, ".25", `.25"`, "72000", `"72,000"`),
		"thousands points":    "a;b;y\n1,5;1.200,25;1\n-0,75;0;2\n1,625;72.000;1\n",
		"thousands spaces":    "a;b;y\n1,5;1\u00a0200,25;1\n-0,75;0;2\n1,625;72\u202f000;1\n",
		"typeset minus":       replace(clean, "-", "−"),
		"exponents":           replace(clean, "72000", "+7.2E+04"),
		"title":               "The \"big\" survey; part 2\n\n" + clean,
		"padded title":        "Survey,,\n,,\n" + clean,
		"title, no header":    "Survey\n" + cleanBody,
		"export details":      "Exported,2024-01-05 12:30\nRows,3\n\n" + clean,
		"sep line":            "sep=;\n" + replace(clean, ",", ";"),
		"units":               "a,b,y\nm,kg,-\n" + cleanBody,
		"groups":              "size,,class\n" + clean,
		"wrapped header":      "\"a\n(m)\",b,y\n" + cleanBody,
		"numbered header":     "0,1,y\n" + cleanBody,
		"NumPy header":        replace("# "+clean, ",", " "),
		"comments":            "# made by hand\n" + clean + "# the end, at last\n",
		"code fence":          "```csv\n" + clean + "```\n",

		"LIBSVM":                "1 1:1.5 2:1200.25\n2 1:-0.75\n1 1:1.625 2:72000\n",
		"LIBSVM comments":       "# a, b and c\n+1  1:1.5\t2:1200.25 # 3:1\r\n\n2.0 1:-0.75 2:0 \n1 1:1.625 2:72000#",
		"LIBSVM qid":            "1 qid:3 1:1.5 2:1200.25\n2 qid:3 1:-0.75\n1 qid:4 1:1.625 2:72000\n",
		"LIBSVM from zero":      "1 0:1.5 1:1200.25\n2 0:-0.75\n1 0:1.625 1:72000\n",
		"LIBSVM unsorted":       "1 2:1200.25 1:1.5\n2 1:-0.75\n1 2:72000 1:1.625\n",
		"LIBSVM decimal commas": "1 1:1,5 2:1200,25\n2 1:-0,75\n1 1:1,625 2:72000\n",
	}
}

func TestAwkwardFormsReadLikeTheCleanFile(t *testing.T) {
	for name, text := range awkwardForms() {
		if set, err := load(t, text, Options{}); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := dense(set); !reflect.DeepEqual(got, cleanRows) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestColumnsAndLabels(t *testing.T) {
	const patients = "ID, Diagnosis ,size,note\n7,M,2,\"big, 5\"\" wide\"\n8,B,3,\n9,m,4,ok\n"
	signed := [][]float64{{2, 1}, {3, -1}, {4, 1}}
	for _, c := range []struct {
		text    string
		options Options
		want    [][]float64
		note    string
	}{
		{patients, Options{Target: "diagnosis", Drop: []string{"id", "note"}}, signed, `"B" is read as −1 and "M" as +1`},
		{patients, Options{Target: "2", Drop: []string{"1", "4"}, TwoClasses: true}, signed, `column 2 ("Diagnosis")`},
		{"2,10\n3,9\n4,10.0\n", Options{TwoClasses: true}, signed, "9 is read as −1 and 10 as +1"},
		{"yes 1:2\nno 1:3\nyes 1:4\n", Options{TwoClasses: true}, signed, `"no" is read as −1`},
		{"1 1:9 2:2\n0 2:3 3:9\n1 2:4\n", Options{Drop: []string{"1", "3"}, TwoClasses: true}, signed, "0 is read as −1"},
		{"x,y,z\nm,s,-\n1,2,3\n", Options{Drop: []string{"z"}}, [][]float64{{1, 2}}, `from "m s -" on line 2, is skipped`},
		{"grade,a,y\naverage,1,2\ngood,3,4\naverage,5,6\n", Options{Drop: []string{"grade"}}, [][]float64{{1, 2}, {3, 4}, {5, 6}}, "target"},
		{"a;y\n1,234;5\n", Options{}, [][]float64{{1.234, 5}}, "read as decimals"},
		{",a,y\n0,5,6\n", Options{}, [][]float64{{0, 5, 6}}, "Column 1 has no name"},
		{"0,1,2\n4,5,6\n", Options{}, [][]float64{{0, 1, 2}, {4, 5, 6}}, "If it is a header"},
	} {
		set, err := load(t, c.text, c.options)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if !reflect.DeepEqual(dense(set), c.want) || !strings.Contains(strings.Join(set.Notes, " "), c.note) {
			t.Errorf("%q: got %v with notes %q", c.text, dense(set), set.Notes)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	classes := Options{TwoClasses: true}
	for _, c := range []struct {
		text    string
		options Options
		says    string
	}{
		{" \n", Options{}, "empty"},
		{"PK\x03\x04\x00", Options{}, "not a text file"},
		{"a,b,y\n", Options{}, "no rows of numbers"},
		{"1\n2\n", Options{}, "no column is left"},
		{"a,b,y\n1,,3\n4,5,6\n", Options{}, `line 2, column 2 ("b"): the cell is empty`},
		{"a\tb\ty\n1\t\t3\n4\t5\t6\n", Options{}, `line 2, column 2 ("b"): the cell is empty`},
		{"a,b,y\n1,2,\n4,5,6\n7,8,9\n", Options{}, `line 2, column 3 ("y"): the target is missing`},
		{"a,b,y\n1,2,\n4,5,\n", Options{}, `line 2, column 3 ("y"): the target is missing`},
		{"1,2\n4,5,6\n7,8,9\n", Options{}, "line 1, column 3: the target is missing"},
		{"1,2,n/a\n4,5,6\n", Options{}, "line 1, column 3: the target is missing"},
		{"NaN,2,3\n4,5,6\n", Options{}, `line 1, column 1: "NaN" is not a number`},
		{"a,b,y\nn/a,n/a,n/a\n4,5,6\n", Options{}, `line 2, column 1 ("a"): "n/a" is not a number`},
		{"a,b,y\n1,2,3\n#N/A,5,6\n", Options{}, `line 3, column 1 ("a"): "#N/A" is not a number`},
		{"a,b,y\n1,2,3\nca. 4,5,6\n", Options{}, `line 3, column 1 ("a")`},
		{"a,b,y\n1,x,y\n4,5,6\n", Options{}, `line 2, column 2 ("b")`},
		{"T\n\nM,1,2\nF,3,4\n", Options{}, `line 3, column 1: "M" is not a number; leave a column of text out with drop = [1]`},
		{"a,y\n1,2\n3,4,5\n6,7\n", Options{}, "line 3, column 3: the row has 3 cells"},
		{"a,y\n1,5,2,5\n3,5,4,5\n", Options{}, "line 1 has 2 names, but the rows below have 4 cells"},
		{"a,y\n1,2\n3,\"4\n5,6\n", Options{}, "line 3, column 2: a quote"},
		{"id,a,y\n1,2,3\n2,4,5\nTotal,6,8\nAverage:,3,4\n", Options{Drop: []string{"id"}}, `line 4, column 1 ("id"): "Total" looks like a row of totals`},
		{"a,y\n1,$2\n2,$3\n3,$4\n", Options{}, `line 2, column 2 ("y"): the target "$2" is not a number; remove its unit`},
		{"a,y\n1e60,2\n", Options{}, "over the limit"},
		{"a;y\n1.5;2\n3;4,5\n", Options{}, "different decimal marks"},
		{"a\ty\n1,234\t2\n", Options{}, `line 2, column 1 ("a"): "1,234" could be 1234 or 1.234`},
		{"a;y\n1,5;2\n1.234;2\n", Options{}, `"1.234" could be 1234 or 1.234`},
		{clean, Options{Target: "yy"}, `the nearest is column 3 ("y")`},
		{clean, Options{Target: "4"}, "numbered 1 to 3"},
		{clean, Options{Target: "y", Drop: []string{"3"}}, "take it out of drop"},
		{cleanBody, Options{Drop: []string{"a"}}, "no header"},
		{"a,a,y\n1,2,3\n", Options{Drop: []string{"a"}}, "columns 1 and 2 are both named"},
		{"1,0\n2,1\n3,2\n", classes, `line 3, column 2: "2" is a third label`},
		{"1,1\n2,1\n", classes, "every row has the label"},
		{"a,y\n1,M\n2,?\n", classes, "line 3, column 2"},
		{"1 1:1 3:2 1:5\n", Options{}, "line 1, column 4: index 1 appears twice"},
		{"1 1:0 1:0\n", Options{}, "index 1 appears twice"},
		{"1 1:1\n1 2:\n", Options{}, `line 2, column 2: the value in "2:" is not a number`},
		{"1 1:1 2:2 x\n", Options{}, `line 1, column 4: "x" is not index:value`},
		{"1 -1:1\n", Options{}, "0 or more"},
		{"1 99999999999999999999:1\n", Options{}, "over the limit of 100000"},
		{"1 1:1\n2:1 3:1\n", Options{}, "line 2, column 1: the line starts with"},
		{"1,0 1:1\n", Options{}, "several labels"},
		{"snake 1:1\n2 1:1\n", Options{}, `line 1, column 1: the target "snake" is not a number`},
		{"1 1:1\n", Options{Target: "1"}, "remove target"},
		{"1 1:1\n", Options{Drop: []string{"2"}}, "numbered 1 to 1"},
	} {
		if _, err := load(t, c.text, c.options); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.says)
		}
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, MaxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestProgressAndCancel(t *testing.T) {
	for _, row := range []string{"1.5,2.5,3.5\n", "1 1:2 3:4.5\n"} {
		ctx, cancel := context.WithCancel(t.Context())
		var seen []float64
		_, err := Parse(ctx, strings.Repeat(row, 100_000), Options{Progress: func(fraction float64) {
			if seen = append(seen, fraction); len(seen) == 2 {
				cancel()
			}
		}})
		cancel()
		if !errors.Is(err, context.Canceled) || len(seen) != 2 || !slices.IsSorted(seen) || seen[1] > 0.5 {
			t.Errorf("%q: error %v after progress %v", row, err, seen)
		}
	}
}
