package e2e

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedBlock = regexp.MustCompile("(?s)```(\\w*)\n(.*?)```")
	codeSpan    = regexp.MustCompile("`[^`\n]*`")
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^)]*))?\)`) // an address has a colon
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// read gives the text of each file that matches a pattern from the repository's root.
func read(t *testing.T, patterns ...string) map[string]string {
	texts := map[string]string{}
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(filepath.Join("..", pattern))
		for _, path := range paths {
			content, err := os.ReadFile(path)
			check(t, err)
			texts[path] = strings.ReplaceAll(string(content), "\r\n", "\n")
		}
	}
	return texts
}

func manual(t *testing.T) map[string]string { return read(t, "*.md", "docs/*.md", "examples/*/*.md") }

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	pages, anchors := manual(t), map[string]bool{}
	for path, page := range pages {
		pages[path] = fencedBlock.ReplaceAllString(page, "")
		for _, title := range heading.FindAllStringSubmatch(pages[path], -1) {
			anchors[path+"#"+strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-")] = true
		}
	}
	for path, page := range pages {
		for _, l := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(page, ""), -1) {
			target, anchor := filepath.Join(filepath.Dir(path), l[1]), l[2]
			if l[1] == "" {
				target = path
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !anchors[target+"#"+anchor] {
				t.Errorf("%s: %s leads nowhere", path, l[0][1:])
			}
		}
	}
}

// The Go in the manual is quoted from programs that the tests run. "// …" stands for lines left out.
func TestTheManualsGoIsThatOfAProgram(t *testing.T) {
	squeezed := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var programs []string
	for _, source := range read(t, "examples/extend/*.go", "*/example_test.go") {
		programs = append(programs, squeezed(source))
	}
	for path, page := range manual(t) {
		for _, block := range fencedBlock.FindAllStringSubmatch(page, -1) {
			if block[1] != "go" {
				continue
			}
			quoted := regexp.MustCompile(strings.ReplaceAll(regexp.QuoteMeta(squeezed(block[2])), " // … ", ".*"))
			if !slices.ContainsFunc(programs, quoted.MatchString) {
				t.Errorf("%s has Go that no program has:\n%s", path, block[2])
			}
		}
	}
}

func TestTheProgramThatAddsItsOwnPartsRuns(t *testing.T) {
	t.Parallel()
	cmd := exec.Command("go", "run", "../examples/extend/main.go", "run", "../examples/extend/race.toml", "--json")
	cmd.Stderr = t.Output()
	printed, err := cmd.Output()
	check(t, err)
	var result struct {
		Lanes []struct {
			Method  string
			Metrics struct{ Gap struct{ Mean float64 } }
		}
	}
	check(t, json.Unmarshal(printed, &result))
	for i, method := range []string{"heavy-ball", "half-storm"} {
		if lane := result.Lanes[i]; lane.Method != method || !(lane.Metrics.Gap.Mean > 0 && lane.Metrics.Gap.Mean < 1) { // from 90
			t.Errorf("lane %d is %+v", i+1, lane)
		}
	}
}
