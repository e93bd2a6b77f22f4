//go:build unix

// Compare times driftscope and the Python scripts in bench/peers on the same workloads,
// and prints a Markdown table. Run it from the root of the repository:
//
//	go run ./bench/compare [-python PATH] [-mushrooms FILE] [-wdbc FILE] [-repeats N] [-update FILE] [WORKLOAD…]
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "an interpreter with NumPy, JAX, numba and PyTorch")
	repeats := flag.Int("repeats", 3, "rounds; each runs every program once")
	update := flag.String("update", "", "a Markdown `file` whose table of figures is to be replaced")
	mushrooms := flag.String("mushrooms", "bench/mushrooms", "the `file` of that name from the LIBSVM data sets, for rows")
	wdbc := flag.String("wdbc", "bench/wdbc.csv", "the `file` of the Wisconsin diagnostic breast cancer data, for table")
	flag.Parse()
	if *repeats < 1 {
		log.Fatal("-repeats must be at least 1")
	}
	chosen, err := choose(workloads(*mushrooms, *wdbc), flag.Args())
	if err != nil {
		log.Fatal(err)
	}
	table, err := compare(chosen, *python, *repeats, flag.NArg() == 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(table)
	if *update != "" {
		if err := replaceFigures(*update, table); err != nil {
			log.Fatal(err)
		}
	}
}

// choose gives the named workloads, or all if none is named.
func choose(all []workload, names []string) ([]workload, error) {
	for _, name := range names {
		if !slices.ContainsFunc(all, func(w workload) bool { return w.name == name }) {
			return nil, fmt.Errorf("there is no workload %q; each is a scenario in bench", name)
		}
	}
	chosen := slices.DeleteFunc(all, func(w workload) bool { return len(names) > 0 && !slices.Contains(names, w.name) })
	for _, w := range chosen {
		if _, err := os.Stat(w.data); w.data != "" && err != nil {
			return nil, fmt.Errorf("%s needs its data; give -mushrooms and -wdbc, or name the other workloads: %w", w.name, err)
		}
	}
	return chosen, nil
}

func compare(chosen []workload, python string, repeats int, withScaling bool) (string, error) {
	dir, err := os.MkdirTemp("", "driftscope-bench")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary directory
	native := filepath.Join(dir, "native")
	if err := build(native); err != nil {
		return "", err
	}
	var all []*entry
	for _, w := range chosen {
		all = append(all, w.entries(programs{native, python})...)
	}
	if withScaling {
		all = scaling(native, all)
	}
	// Rounds interleave the programs, so that a slow spell of the machine hits them all.
	for round := range repeats {
		for _, e := range all {
			if err := e.measure(); err != nil {
				return "", fmt.Errorf("%s, %s: %w", e.workload, e.program, err)
			}
			log.Printf("round %d of %d: %s, %s: %.2f s", round+1, repeats, e.workload, e.program, e.seconds[round])
		}
	}
	return table(all, repeats), nil
}

var figures = regexp.MustCompile(`(?s)<!-- figures -->\n.*<!-- /figures -->`)

func replaceFigures(path, table string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if !figures.Match(text) {
		return fmt.Errorf("%s has no lines between <!-- figures --> and <!-- /figures -->", path)
	}
	return os.WriteFile(path, figures.ReplaceAllLiteral(text, []byte("<!-- figures -->\n"+table+"<!-- /figures -->")), 0o644)
}
