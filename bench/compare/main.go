//go:build unix

// Compare times driftscope's builds and a Python script of peers on the same
// workloads, and prints a Markdown table. Run it from the root of the repository:
//
//	go run ./bench/compare [-python PATH] [-repeats N] [-update docs/performance.md] PEERS.py
//
// "PEERS.py WORKLOAD LIBRARY" must print {"seconds": …, "check": …}.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
)

func main() {
	log.SetFlags(0)
	python := flag.String("python", "python3", "an interpreter with NumPy, JAX and numba")
	repeats := flag.Int("repeats", 3, "rounds; each runs every program once")
	update := flag.String("update", "", "a Markdown `file` whose table of figures is to be replaced")
	flag.Parse()
	if flag.NArg() != 1 || *repeats < 1 {
		log.Fatal("usage: go run ./bench/compare [-python PATH] [-repeats N] [-update FILE] PEERS.py")
	}
	table, err := compare([]string{*python, flag.Arg(0)}, *repeats)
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

func compare(peers []string, repeats int) (string, error) {
	dir, err := os.MkdirTemp("", "driftscope-bench")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir) //nolint:errcheck // a temporary directory
	native, portable := filepath.Join(dir, "native"), filepath.Join(dir, "portable")
	if err := errors.Join(build(native, ""), build(portable, "purego")); err != nil {
		return "", err
	}
	all := entries(native, portable, peers)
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
