package dataset

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"driftscope/problems/data/array"

	"github.com/ulikunitz/xz"
)

// outcome is a file with the rows that it gives, or with no rows and what its refusal says.
type outcome struct {
	text    string
	options Options
	rows    [][]float64
	says    string
}

func (c outcome) check(t *testing.T, set *Set, err error) {
	t.Helper()
	switch {
	case c.rows == nil && (err == nil || !strings.Contains(err.Error(), c.says)):
		t.Errorf("%q: got %v, want %q", c.text, err, c.says)
	case c.rows == nil:
	case err != nil:
		t.Errorf("%q: %v", c.text, err)
	case !reflect.DeepEqual(dense(set), c.rows) || !strings.Contains(strings.Join(append(set.Notes, set.Warnings...), " "), c.says):
		t.Errorf("%q: got %v, and %q %q", c.text, dense(set), set.Notes, set.Warnings)
	}
}

func checkOutcomes(t *testing.T, outcomes []outcome) {
	t.Helper()
	for _, c := range outcomes {
		set, err := parseText(t.Context(), c.text, c.options)
		c.check(t, set, err)
	}
}

func TestARFF(t *testing.T) {
	const attributes = "@attribute a real\n@attribute k { NA, 'x, \\'y}', '?'} % kinds\n@attribute y integer\n"
	const declared = "% about it\n@relation r\n" + attributes + "@data % rows\n"
	auto, rows := Options{AutoCategorical: true}, [][]float64{{1.5, 1, 0, 2}, {0, 0, 1, 3}}
	checkOutcomes(t, []outcome{
		{declared + "1.5,NA,2\n0,'x, \\'y}',3\n", auto, rows, ""},
		{declared + "1.5\tNA\t2 % first\n  % between\n0 \"x, 'y}\" 3%last", auto, rows, ""},
		{declared + "{0 1.5, 2 2}\n{1 'x, \\'y}',2 3}, {1}\n", auto, rows, ""},
		{declared + "1.5, NA, 2, {1.0}\n9,NA,9,{0}\n0,'x, \\'y}',3 {2}\n", auto, append(rows, rows[1]), "counts as w rows"},
		{declared + "1,'?',2\n3,?,4\n?,NA,5\n", Options{AutoCategorical: true, SkipMissing: true}, [][]float64{{1, 1, 2}}, "Skipped 2 rows"},
		{declared + "1,NA,2,{0.5}\n", auto, nil, `line 7: the weight "0.5"`},
		{declared + "1,EU,2\n", auto, nil, `line 7, column 2 ("k"): "EU" is not among the levels`},
		{declared + "one,NA,2\n", auto, nil, `"one" is not a number`},
		{declared + "1,NA\n", auto, nil, "line 7: the row has 2 values and the file 3 attributes"},
		{declared + "1,'NA,2\n", auto, nil, "line 7: a quote is never closed"},
		{declared + "{3 1}\n", auto, nil, "from 0 to at most 2"},
		{"@relation r\n@attribute bag relational\n", auto, nil, `line 2: "bag" has the type "relational"`},
		{"@relation r\n" + attributes + "@inputs y\n@output a\n@data\n1,NA,2\n", Options{}, [][]float64{{2, 1}}, "not among the @inputs"},
		{"@relation 'r: -C -2'\n" + attributes + "@data\n1,NA,2\n", auto, nil, "target = 2 and drop = [3]"},
		{"@relation r\n@attribute a real\n@attribute y {NA,EU}\n@data\n1,NA\n2,EU\n", Options{}, [][]float64{{1, 1}, {2, -1}}, ""},
	})
}

func TestHeadersAndIndices(t *testing.T) {
	const body, ask = "43,48,7\n28,38,12\n13,12,10\n", "header = true or header = false"
	rows := [][]float64{{43, 48, 7}, {28, 38, 12}, {13, 12, 10}}
	const numbered = "1,43,48,7\n2,28,38,12\n3,13,12,10\n4,1,1,1\n"
	four := append(rows, []float64{1, 1, 1})
	checkOutcomes(t, []outcome{
		{"2021,2019,2015\n" + body, Options{}, nil, ask},
		{"100,200,300\n" + body, Options{}, nil, ask},
		{"0,0,1\n" + body, Options{}, nil, ask},
		{"0,1,0\n0,1,1\n1,0,0\n", Options{}, [][]float64{{0, 1, 0}, {0, 1, 1}, {1, 0, 0}}, "no header"},
		{"0,1,2\n" + body, Options{Target: Column{Name: "2"}}, rows, "header on line 1"},
		{"0,1,2\n" + body, Options{Target: Column{Position: 2}}, nil, ask},
		{"0.5,7.5,y\n" + body, Options{Target: Column{Name: "y"}}, rows, "header on line 1"},
		{"9,3,1\n" + body, Options{Target: Column{Name: "3"}}, append([][]float64{{9, 3, 1}}, rows...), "no header"},
		{"cap,kind\nx,p\nb,e\n", Options{Target: Column{Name: "kind"}, AutoCategorical: true}, [][]float64{{0, 1, 1}, {1, 0, -1}}, ""},
		{"Rows 3\nBeam trial\n" + replace(body, ",", " "), Options{}, nil, "set header = false"},
		{"Rows 3\nBeam trial\n" + replace(body, ",", " "), Options{Header: new(false)}, rows, ""},
		{"Rows = 3\n\na b y\n-- -- --\n" + replace(body, ",", " "), Options{}, rows, "header on line 3"},
		{"Trial of 3 beams\n\n" + replace(body, ",", " "), Options{}, rows, "no header"},
		{"Trial of 3 beams\n" + replace(body, ",", " "), Options{}, nil, "set header = false"},
		{"Trial of 3 beams\n" + replace(body, ",", " "), Options{Header: new(false)}, rows, ""},
		{"a,b,y\nu,v,1,w\n" + body, Options{}, nil, "line 2, column 4: the row has 4 cells"},
		{"a,b,y\n" + replace(numbered, "\n2,", "\n7,"), Options{Header: new(true)}, four, "an index with no name"},
		{"a,b,y\n1,x,z\nu,v,w\n" + body, Options{}, nil, "is not a number"},
		{"a,b,y\n# 1,2,3\n" + body, Options{}, rows, `from "# 1 2 3" on line 2, is skipped`},
		{"k,a,y\n# 1,2,3\n# 2,4,5\n", Options{Drop: named("k")}, [][]float64{{2, 3}, {4, 5}}, ""},
		{"Unnamed: 0,a,b,y\n" + numbered, Options{}, four, "an index with no name"},
		{"a,b,y\n" + numbered, Options{}, four, "an index with no name"},
		{",,a,y\nu,2024-01-05,1,2\n", Options{}, [][]float64{{1, 2}}, "column 1 and column 2"},
		{",a,y\n,m,s\n5,1,2\n", Options{}, [][]float64{{1, 2}}, "an index with no name"},
		{"k,y\n\u00e9,1\ne\u0301,2\n", Options{AutoCategorical: true}, [][]float64{{1, 1}, {1, 2}}, ""},
		{",a,y\n5,1,2\n", Options{Target: Column{Position: 1}}, [][]float64{{1, 2, 5}}, ""},
		{"PassengerId,a,b,y\n" + numbered, Options{}, nil, "drop = [1], or keep it as a feature with drop = []"},
		{"acid,a,b,y\n" + numbered, Options{}, [][]float64{{1, 43, 48, 7}, {2, 28, 38, 12}, {3, 13, 12, 10}, {4, 1, 1, 1}}, ""},
		{"n,a,b,row_id\n" + numbered, Options{}, nil, "with target, and leave the IDs out with drop = [4]"},
		{"id,k,y\n1,u,1\n2,v,2\n3,u,3\n4,v,4\n", Options{}, nil, "leave the text out with drop = [1, 2]"},
		{"label,a,b\n" + body, Options{}, nil, "set target = 1 for it, or target = 3"},
		{"x,y,z\n" + body, Options{}, rows, ""},
		{"%%MatrixMarket matrix array real general\n1 2\n3\n4\n", Options{}, nil, "Matrix Market"},
	})
}

func TestMissingValues(t *testing.T) {
	skip, rows := Options{MissingValues: []string{"-999", "-"}, SkipMissing: true}, [][]float64{{1.5, 2, 3}}
	checkOutcomes(t, []outcome{
		{"a;b;y\n-999,0;1;2\n1,5;2;3\n4;5;-\n", skip, rows, "Skipped 2 rows"},
		{"-,-,7\n1.5,2,3\n", skip, rows, "Skipped 1 row"},
		{"3 1:1.5 2:2\n-999 1:1\n4 2:-9.99e2\n", skip, rows, "Skipped 2 rows"},
		{"1.5,2,3\n1,.,3\n", Options{}, nil, `set missing_values = ["."]`},
		{"1.5,2,3\n", skip, rows, "No cell has any of the missing_values"},
		{"1.5,2,3\n1,-999,3\n", Options{MissingValues: skip.MissingValues}, nil, `line 2, column 2: the cell is missing ("-999")`},
	})
}

func TestAnArrayInEitherOrder(t *testing.T) {
	for order, numbers := range map[string][]float64{"False": {1.125, 0, 3, 4, 5, 6}, "True": {1.125, 4, 0, 5, 3, 6}} {
		header := "{'descr': '<f8', 'fortran_order': " + order + ", 'shape': (2, 3), }\n"
		content, _ := binary.Append([]byte("\x93NUMPY\x01\x00"+string(rune(len(header)))+"\x00"+header), binary.LittleEndian, numbers)
		set, err := load(t, string(content), Options{Target: Column{Position: 1}})
		outcome{text: order, rows: [][]float64{{0, 3, 1.125}, {5, 6, 4}}}.check(t, set, err)
	}
}

func TestAnXZFileIsRefusedWhereverItIsCut(t *testing.T) {
	var packed bytes.Buffer
	w, _ := xz.WriterConfig{BlockSize: 12, DictCap: 4096}.NewWriter(&packed)
	if _, err := io.WriteString(w, strings.Repeat("5,2\n", 9)); errors.Join(err, w.Close()) != nil {
		t.Fatal("packing failed")
	}
	path := filepath.Join(t.TempDir(), "data.xz")
	for size := range packed.Len() + 1 {
		if err := os.WriteFile(path, packed.Bytes()[:size], 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(t.Context(), path, Options{}); (err == nil) != (size == packed.Len()) {
			t.Errorf("%d of %d bytes: %v", size, packed.Len(), err)
		}
	}
}

func TestALimitInTheFirstLinesSparesReadingTheRest(t *testing.T) {
	for start, want := range map[string]string{
		strings.Repeat("1,", 400_000) + "1\n":                   "line 1 has so many values",
		strings.Repeat(strings.Repeat("1,", 110_000)+"1\n", 25): "so many columns",
		strings.Repeat("1 200000:1\n", 500_000):                 `line 1, column 2: index "200000"`,
	} {
		source := io.MultiReader(strings.NewReader(start+"1\n"), iotest.ErrReader(errors.New("read too far")))
		if _, err := readText(t.Context(), source, maxBytes, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCountNonzero(t *testing.T) {
	if got := countNonzero("9,0,0.00,-0.05,12,\"0,7\",0e5,x1\n9,3\n", ','); got != 3 {
		t.Errorf("got %d", got)
	}
}

func TestTestFiles(t *testing.T) {
	const table, sparse = "a,k,y\n1,oak,no\n2,elm,yes\n", "1 0:1 2:1\n2 1:1\n"
	auto := Options{AutoCategorical: true}
	for training, outcomes := range map[string][]outcome{
		table: {
			{"A;K;Y\n3;oak;yes\n4;ash;yes\n5;7;yes\n", auto, [][]float64{{3, 0, 1, 1}, {4, 0, 0, 1}, {5, 0, 0, 1}}, ""},
			{"3,elm,no\n", auto, [][]float64{{3, 1, 0, -1}}, ""},
			{"a,kind,y\n3,oak,yes\n", auto, nil, `line 1: column 2 is named "kind", and in the training data "k"`},
			{"a,k\n3,oak\n", auto, nil, `line 2: the rows have 2 columns, and lack column 3 ("y")`},
			{"a,k,y,z\n3,oak,no,1\n", auto, nil, `lacks column 4 ("z")`},
			{"a,k,y\n3,oak,yes.\n", Options{AutoCategorical: true, Positive: "yes"}, nil, `line 2, column 3 ("y"): the label "yes." is not one`},
			{"a,k,y\n3,oak,no\nx,oak,no\n", auto, nil, `line 3, column 1 ("a"): "x" is not a number`},
			{sparse, auto, nil, "it is LIBSVM"},
		},
		sparse: {
			{"2 1:5 7:1\n", Options{Labels: TwoClasses}, [][]float64{{0, 5, 0, 1}}, ""},
			{"9 1:5\n", Options{Drop: named("3")}, [][]float64{{0, 5, 9}}, ""},
			{table, Options{}, nil, "it is a table"},
		},
		"1 1:1\n":                   {{"1 0:1\n", Options{}, nil, "the training data counts from 1"}},
		"a;y\n1.234,5;1\n2.000;3\n": {{"a;y\n3.000;1\n", Options{}, [][]float64{{3000, 1}}, ""}},
	} {
		for _, c := range outcomes {
			set, err := parseText(t.Context(), training, c.options)
			path := filepath.Join(t.TempDir(), "test")
			if err := errors.Join(err, os.WriteFile(path, []byte(c.text), 0o600)); err != nil {
				t.Fatal(err)
			}
			test, err := set.LoadTest(t.Context(), path, c.options)
			c.check(t, test, err)
		}
	}
}

func TestASplitKeepsEveryRowOnceAndOnlyTheTrainingLevels(t *testing.T) {
	const text = "a,k,y\n11,p,1\n12,q,2\n13,r,3\n14,s,4\n15,t,5\n"
	held := map[float64]int{}
	for seed := range uint64(200) {
		set, _ := parseText(t.Context(), text, Options{AutoCategorical: true})
		test, err := set.Split(0.4, seed)
		if err != nil || len(test.Target) != 2 || len(set.Features) != 4 {
			t.Fatalf("%+v and %+v: %v", set, test, err)
		}
		seen := map[float64]bool{}
		for r, row := range dense(set) {
			seen[row[4]] = row[0] == 10+row[4] && row[1+r] == 1 && row[1]+row[2]+row[3] == 1
		}
		for _, row := range dense(test) {
			seen[row[4]] = reflect.DeepEqual(row, []float64{10 + row[4], 0, 0, 0, row[4]})
			held[row[4]]++
		}
		if !reflect.DeepEqual(seen, map[float64]bool{1: true, 2: true, 3: true, 4: true, 5: true}) {
			t.Fatalf("seed %d: %v and %v", seed, dense(set), dense(test))
		}
	}
	for y := 1.0; y <= 5; y++ {
		if held[y] < 80-28 || held[y] > 80+28 { // four deviations
			t.Errorf("row %v is held out %d times of 200", y, held[y])
		}
	}
}

func TestAMissingValueIsRoundedAsItsArrayIs(t *testing.T) {
	const header = "{'descr': '<f4', 'fortran_order': False, 'shape': (3, 2), }\n"
	content := append([]byte(array.Magic+"\x01\x00"), byte(len(header)), 0)
	content, _ = binary.Append(append(content, header...), binary.LittleEndian, []float32{1.5, 2, -999.9, 3, 0.5, 1})
	set, err := readArray(t.Context(), bytes.NewReader(content), Options{MissingValues: []string{"-999.9"}, SkipMissing: true})
	if err != nil || len(set.Start)-1 != 2 {
		t.Errorf("got %+v and %v, want two rows", set, err)
	}
}
