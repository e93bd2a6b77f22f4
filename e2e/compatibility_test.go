package e2e

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"driftscope/core"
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
		// The one deliberate change: the data's path is now as the scenario wrote it, with no folder put before it.
		const data = `"problem.data":"`
		then = bytes.Replace(then, []byte(data+filepath.ToSlash(filepath.Dir(path))+"/"), []byte(data), 1)
		keeps(t, path, then, now.Bytes())
	}
}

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
	run, err := report.Simulate(ctx, built, core.Options{})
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
