package dataset

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ulikunitz/xz"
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

func named(names ...string) (columns []Column) {
	for _, name := range names {
		columns = append(columns, Column{Name: name})
	}
	return columns
}

// parseText is Load without a file.
func parseText(ctx context.Context, text string, options Options) (*Set, error) {
	text, err := readText(ctx, strings.NewReader(text), len(text), options)
	if err != nil {
		return nil, err
	}
	return parse(ctx, text, options)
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
		{patients, Options{Target: Column{Name: "diagnosis"}, Drop: named("id", "note")}, signed, `"B" is read as −1 and "M" as +1`},
		{patients, Options{Target: Column{Name: "2"}, Drop: named("1", "4"), Labels: TwoClasses}, signed, `column 2 ("Diagnosis")`},
		{"2,10\n3,9\n4,10.0\n", Options{Labels: TwoClasses}, signed, "9 is read as −1 and 10 as +1"},
		{"yes 1:2\nno 1:3\nyes 1:4\n", Options{Labels: TwoClasses}, signed, `"no" is read as −1`},
		{"1 1:9 2:2\n0 2:3 3:9\n1 2:4\n", Options{Drop: named("1", "3"), Labels: TwoClasses}, signed, "0 is read as −1"},
		{"x,y,z\nm,s,-\n1,2,3\n", Options{Drop: named("z")}, [][]float64{{1, 2}}, `from "m s -" on line 2, is skipped`},
		{"grade,a,y\naverage,1,2\ngood,3,4\naverage,5,6\n", Options{Drop: named("grade")}, [][]float64{{1, 2}, {3, 4}, {5, 6}}, "target"},
		{"a;y\n1,234;5\n", Options{}, [][]float64{{1.234, 5}}, "read as decimals"},
		{",a,y\n0.5,5,6\n", Options{}, [][]float64{{0.5, 5, 6}}, "column 1 has no name"},
		{"n,y\n7,1\n8,\n9,2\n10,3\n11,5\n", Options{SkipMissing: true}, [][]float64{{7, 1}, {9, 2}, {10, 3}, {11, 5}}, "only counts the rows"},
		{"0,1,2\n4,5,6\n", Options{Header: new(false)}, [][]float64{{0, 1, 2}, {4, 5, 6}}, "2 rows and 2 features from a table with no header"},
		{"Title\n\n7.5,1,2\n4,5,6\n", Options{Header: new(true)}, [][]float64{{4, 5, 6}}, "header on line 3"},
		{"1,2,3\n4,5,6\n", Options{}, [][]float64{{1, 2, 3}, {4, 5, 6}}, "no header"},
		{"0,1,yes\n1,0,no\n1,1,yes\n", Options{}, [][]float64{{0, 1, 1}, {1, 0, -1}, {1, 1, 1}}, "no header"},
		{"0,1,y\n4,5,6\n", Options{Drop: named("1")}, [][]float64{{4, 6}}, "header on line 1"},
		{"0,1,y\n4,5,6\n", Options{Drop: []Column{{Position: 1}}}, [][]float64{{5, 6}}, `"1" in quotes would be column 2`},
		{"2019,2020,y\n4,5,6\n", Options{Target: Column{Position: 2019}}, [][]float64{{5, 6, 4}}, `target is column 1 ("2019")`},
		{"a\tb\ty\n1.500\t2.250\t1\n", Options{}, [][]float64{{1.5, 2.25, 1}}, ""},
		{"a\tb\ty\n1.500\t2\t1\n", Options{Decimal: "."}, [][]float64{{1.5, 2, 1}}, ""},
		{"a\tb\ty\n1,500\t2\t1\n", Options{Decimal: "."}, [][]float64{{1500, 2, 1}}, ""},
		{"a,y\n2,cat\n3,dog\n4,Cat\n", Options{Positive: "cat"}, signed, `"cat" is read as +1`},
		{"7 1:2\n8 1:3\n7.0 1:4\n9 1:nan\n", Options{Positive: "+7", SkipMissing: true}, signed, "Skipped 1 row with a missing cell, the first on line 4"},
		{"a,y\n2,True\n3,False\n4,TRUE\n", Options{Positive: "1"}, signed, ""},
		{"a,y\n2,True\n3,False\n", Options{Labels: Numbers}, [][]float64{{2, 1}, {3, 0}}, ""},
		{
			"a,k,b,y\n5,oak,true,1\n6,Elm,false,2\n7,pine,?,3\n8,ash,true,4\n", Options{AutoCategorical: true, SkipMissing: true},
			[][]float64{{5, 0, 0, 1, 1, 1}, {6, 0, 1, 0, 0, 2}, {8, 1, 0, 0, 1, 4}}, `3 in column 2 ("k")`,
		},
		{"k,y\noak,5\nOak.,6\n", Options{AutoCategorical: true}, [][]float64{{1, 0, 5}, {0, 1, 6}}, `"oak" and "Oak." in column 1 ("k") are read as two`},
		{"@relation r\n@attribute a real\n@attribute y {'u v',w}\n@data\n2,'u v'\n3,w\n4,'u v'\n", Options{Positive: "u v"}, signed, ""},
		{"k,y\n0,5\n2,6\n0,7\n", Options{Categorical: named("k")}, [][]float64{{1, 0, 5}, {0, 1, 6}, {1, 0, 7}}, ""},
		{"k,y\nmany,no\n2,no\n2,ok\n", Options{Categorical: named("k")}, [][]float64{{0, 1, -1}, {1, 0, -1}, {1, 0, 1}}, ""},
		{"x;p\nb;e\n", Options{AutoCategorical: true, Header: new(false)}, [][]float64{{0, 1, 1}, {1, 0, -1}}, ""},
		{"cap\tclass\nx\tp\nb\te\n", Options{AutoCategorical: true, Header: new(true)}, [][]float64{{0, 1, 1}, {1, 0, -1}}, ""},
		{
			"@RELATION r\n@ATTRIBUTE 'the y' {0,1,2}\n@attribute k{u,v}\n\n@DATA\n% rows\n2,v\n%\n0,u\n", Options{Target: Column{Name: "the y"}, AutoCategorical: true},
			[][]float64{{0, 1, 2}, {1, 0, 0}}, "from ARFF",
		},
	} {
		set, err := load(t, c.text, c.options)
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
		} else if !reflect.DeepEqual(dense(set), c.want) || !strings.Contains(strings.Join(append(set.Notes, set.Warnings...), " "), c.note) {
			t.Errorf("%q: got %v with notes %q", c.text, dense(set), set.Notes)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	classes := Options{Labels: TwoClasses}
	for _, c := range []struct {
		text    string
		options Options
		says    string
	}{
		{" \n", Options{}, "empty"},
		{"PK\x03\x04\x00", Options{}, "not a text file"},
		{"a,b,y\n", Options{}, "no rows of data"},
		{"1\n2\n", Options{}, "no column is left"},
		{"a,b,y\n1,,3\n4,5,6\n", Options{}, `line 2, column 2 ("b"): the cell is missing`},
		{"a\tb\ty\n1\t\t3\n4\t5\t6\n", Options{}, `line 2, column 2 ("b"): the cell is missing`},
		{"a,b,y\n1,2,\n4,5,6\n7,8,9\n", Options{}, `line 2, column 3 ("y"): the target is missing`},
		{"a,b,y\n1,2,\n4,5,\n", Options{}, `line 2, column 3 ("y"): the target is missing`},
		{"1,2\n4,5,6\n7,8,9\n", Options{}, "line 1, column 3: the target is missing"},
		{"1,2,n/a\n4,5,6\n", Options{}, "line 1, column 3: the target is missing"},
		{"NaN,2,3\n4,5,6\n", Options{}, `line 1, column 1: the cell is missing ("NaN")`},
		{"a,b,y\nn/a,n/a,n/a\n4,5,6\n", Options{}, `line 2, column 1 ("a"): the cell is missing`},
		{"a,b,y\n1,2,3\n#N/A,5,6\n", Options{}, `line 3, column 1 ("a"): the cell is missing`},
		{"a,b,y\n1,2,3\nca. 4,5,6\n", Options{}, `line 3, column 1 ("a")`},
		{"a,b,y\n1,x,y\n4,5,6\n", Options{}, `line 2, column 2 ("b")`},
		{"T\n\nM,1,2\nF,3,4\n", Options{}, `line 3, column 1: "M" is not a number; correct it, give each level a 0/1 column with categorical = [1]`},
		{"a,b,c,y\nu,1,1,2\nv,?,w,3\n", Options{}, `like "w" on line 3 in column 3 ("c"); correct it, give each level a 0/1 column with categorical = [1, 3]`},
		{"a,b,c,y\nu,1,1,2\nv,?,w,3\n", Options{}, `Also, line 3, column 2 ("b"): the cell is missing`},
		{"a,b,y\n1,1,2\n1O,2,3\n", Options{AutoCategorical: true}, `line 3, column 1 ("a"): "1O" is not a number`},
		{"a,b,y\n1O,1,2\n1,2,3\n", Options{AutoCategorical: true}, `line 2, column 1 ("a"): "1O" is not a number`},
		{"k,a,y\nu,1,2\nv,3,4\nTotal,4,6\n", Options{AutoCategorical: true}, "row of totals"},
		{"x,p\nb,e\n", Options{AutoCategorical: true}, "header = true or header = false"},
		{"0,1,2\n4,5,6\n", Options{}, "header = true or header = false"},
		{"0,1,kind\n4,5,oak\n5,6,elm\n", Options{Positive: "oak"}, "header = true or header = false"},
		{"400,410,420\n0.4,0.5,0.6\n", Options{}, "header = true or header = false"},
		{"a,y\n1,?\n", Options{SkipMissing: true}, "every row has a missing cell"},
		{"a,y\n1,u\n2,v\n", Options{Positive: "w"}, `no row has the label "w"; column 2 ("y") has "u" and "v"`},
		{"a,y\n1,u\n2,v\n", Options{Labels: Numbers}, `positive = "u"`},
		{"a;y\n1.5;2\n", Options{Decimal: ","}, `"1.5" does not have the decimal mark`},
		{clean, Options{Encoding: "klingon"}, `encoding "klingon" is unknown`},
		{clean, Options{Categorical: named("y")}, "take it out of categorical"},
		{"a,y\n1,2\n3,4,5\n6,7\n", Options{}, "line 3, column 3: the row has 3 cells"},
		{"a,y\n1,5,2,5\n3,5,4,5\n", Options{}, "line 1 has 2 names, but the rows below have 4 cells"},
		{"a,y\n1,2\n3,\"4\n5,6\n", Options{}, "line 3, column 2: a quote"},
		{"id,a,y\n1,2,3\n2,4,5\nTotal,6,8\nAverage:,3,4\n", Options{Drop: named("id")}, `line 4, column 1 ("id"): "Total" looks like a row of totals`},
		{"a,y\n1,$2\n2,$3\n3,$4\n", Options{}, `line 2, column 2 ("y"): the target "$2" is not a number; remove its unit`},
		{"a,y\n1e60,2\n", Options{}, "over the limit"},
		{"a;y\n1.5;2\n3;4,5\n", Options{}, "different decimal marks"},
		{"a\ty\n1,234\t2\n", Options{}, `line 2, column 1 ("a"): "1,234" could be 1234 or 1.234`},
		{"a;y\n1,5;2\n1.234;2\n", Options{}, `"1.234" could be 1234 or 1.234`},
		{clean, Options{Target: Column{Name: "yy"}}, `the nearest is column 3 ("y")`},
		{clean, Options{Target: Column{Name: "4"}}, "numbered 1 to 3"},
		{clean, Options{Target: Column{Name: "y"}, Drop: named("3")}, "take it out of drop"},
		{cleanBody, Options{Drop: named("a")}, "give a number from 1 to 3"},
		{"a,b,y\n1,2,3\n", Options{Drop: named("a"), Header: new(false)}, "set header = true"},
		{"a,a,y\n1,2,3\n", Options{Drop: named("a")}, "columns 1 and 2 are both named"},
		{"1,0\n2,1\n3,2\n", classes, `line 3, column 2: "2" is a third label`},
		{"1,1\n2,1\n", classes, "every row has the label"},
		{"a,y\n1,M\n2,?\n", classes, "line 3, column 2"},
		{"1 1:1 3:2 1:5\n", Options{}, "line 1, column 4: index 1 appears twice"},
		{"1 1:0 1:0\n", Options{}, "index 1 appears twice"},
		{"1 1:1\n1 2:\n", Options{}, `line 2, column 2: the value in "2:" is missing`},
		{"1 1:1 2:2 x\n", Options{}, `line 1, column 4: "x" is not index:value`},
		{"1 -1:1\n", Options{}, "0 or more"},
		{"1 99999999999999999999:1\n", Options{}, "over the limit of 100000"},
		{"1 1:1\n2:1 3:1\n", Options{}, "line 2, column 1: the line starts with"},
		{"1,0 1:1\n", Options{}, "several labels"},
		{"snake 1:1\n2 1:1\n", Options{}, `line 1, column 1: the target "snake" is not a number`},
		{"1 1:1\n", Options{Target: Column{Name: "1"}}, "remove target"},
		{"1 1:1\n", Options{Drop: named("2")}, "numbered 1 to 1"},
	} {
		if _, err := load(t, c.text, c.options); err == nil || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.says)
		}
	}
}

func TestOversizedFileIsRefusedUnread(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, maxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Load(t.Context(), path, Options{}); err == nil || !strings.Contains(err.Error(), "512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestPackedFiles(t *testing.T) {
	var gz, packedXZ bytes.Buffer
	xzWriter, _ := xz.NewWriter(&packedXZ)
	for _, w := range []io.WriteCloser{gzip.NewWriter(&gz), xzWriter} {
		if _, err := io.WriteString(w, clean); errors.Join(err, w.Close()) != nil {
			t.Fatal("packing failed")
		}
	}
	for name, content := range map[string][]byte{"data.csv.GZ": gz.Bytes(), "data.xz": packedXZ.Bytes()} {
		for _, cut := range []int{0, 9, len(content)} {
			path := filepath.Join(t.TempDir(), name)
			if err := os.WriteFile(path, content[:len(content)-cut], 0o600); err != nil {
				t.Fatal(err)
			}
			if set, err := Load(t.Context(), path, Options{}); (err != nil) != (cut > 0) || err == nil && !reflect.DeepEqual(dense(set), cleanRows) {
				t.Errorf("%s without its last %d bytes: %v, %v", name, cut, set, err)
			}
		}
	}
}

func TestTextThatIsNotUTF8NamesTheKey(t *testing.T) {
	const text = "gr\xf6\xdfe,b,y\n" + cleanBody
	if set, err := load(t, text, Options{Target: Column{Name: "größe"}}); err == nil || !strings.Contains(err.Error(), "encoding = ") {
		t.Errorf("got %v, %v", set, err)
	}
	if set, err := load(t, text, Options{Encoding: "latin1", Target: Column{Name: "größe"}}); err != nil || len(set.Warnings) > 0 {
		t.Errorf("got %v, %v", set, err)
	}
}

func TestProgressAndCancel(t *testing.T) {
	for _, row := range []string{"1.5,2.5,3.5\n", "1 1:2 3:4.5\n"} {
		ctx, cancel := context.WithCancel(t.Context())
		var seen []float64
		_, err := parseText(ctx, strings.Repeat(row, 100_000), Options{Progress: func(_ string, fraction float64) {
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
