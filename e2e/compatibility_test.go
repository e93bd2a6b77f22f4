package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"driftscope/core"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

// TestSavedScenariosKeepTheirResults holds every release to the scenarios that an earlier one saved:
// the same random stream, the same defaults, and every field of the JSON. The tolerance is for
// processors that round differently; another stream would miss it by many orders.
func TestSavedScenariosKeepTheirResults(t *testing.T) {
	t.Chdir("..")
	scenarios, _ := filepath.Glob("testdata/format*/*.toml")
	if len(scenarios) == 0 {
		t.Fatal("there are no saved scenarios")
	}
	for _, path := range scenarios {
		then, err := os.ReadFile(strings.TrimSuffix(path, "toml") + "json")
		if err != nil {
			t.Fatal(err)
		}
		var now bytes.Buffer
		if err := writeResults(t.Context(), &now, path); err != nil {
			t.Fatal(path, err)
		}
		keeps(t, path, then, now.Bytes())
	}
}

// corrected are the results that a release gave wrongly, as CHANGELOG.md says. Each must be there still.
var corrected = regexp.MustCompile(strings.Join([]string{
	`\.comparison$`,                                     // it tested another statistic than it ranked by
	`\.settings\.problem\.data$`,                        // it had the scenario's folder before it
	`format1/rows\.toml\.lanes\.0$`,                     // it overspent; rows-within-budget.toml holds this lane to its numbers
	`strided\.toml\.lanes\.\d\.metrics\.min_grad_norm$`, // it was the least of the strided points
	`loss\.toml\.settings\.lane\.2\.refresh_batch$`,     // svrg refreshes from all the rows, as its 100 did here
}, "|"))

// writeResults is "run --json" in this process, since an emulator cannot start another by itself.
func writeResults(ctx context.Context, w io.Writer, path string) error {
	s, err := presets.Load(path)
	if err != nil {
		return err
	}
	built, err := new(presets.Builder).Build(ctx, s, nil)
	if err != nil {
		return err
	}
	run, err := report.Simulate(ctx, built, core.Options{}, judge.Mean)
	if err != nil {
		return err
	}
	return run.WriteJSON(w)
}

// keeps checks that now has all that then had. Sentences may be reworded, and so are not compared.
func keeps(t *testing.T, where string, then, now json.RawMessage) {
	var fieldsThen, fieldsNow map[string]json.RawMessage
	var itemsThen, itemsNow []json.RawMessage
	var numberThen, numberNow *float64
	switch {
	case corrected.MatchString(where) && now != nil:
	case string(then) == string(now), strings.Contains(string(then), " ") && then[0] == '"' && strings.HasPrefix(string(now), `"`):
	case json.Unmarshal(then, &fieldsThen) == nil && json.Unmarshal(now, &fieldsNow) == nil && fieldsThen != nil:
		for name, value := range fieldsThen {
			keeps(t, where+"."+name, value, fieldsNow[name])
		}
	case json.Unmarshal(then, &itemsThen) == nil && json.Unmarshal(now, &itemsNow) == nil && itemsThen != nil && len(itemsNow) >= len(itemsThen):
		for i := range itemsThen {
			keeps(t, where+"."+strconv.Itoa(i), itemsThen[i], itemsNow[i])
		}
	case json.Unmarshal(then, &numberThen) == nil && json.Unmarshal(now, &numberNow) == nil && numberThen != nil && numberNow != nil &&
		math.Abs(*numberNow-*numberThen) <= 1e-6*math.Abs(*numberThen)+1e-12:
	default:
		t.Errorf("%s was %.80s, and is %.80s", where, then, now)
	}
}
