package presets

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode"

	utf16 "golang.org/x/text/encoding/unicode"
)

// small has lines 1 to 10.
const small = `format = 1
iterations = 100
[problem]
name = "nonconvex"
[noise]
name = "bg0"
[[lane]]
method = "sgd"
schedule = "constant"
step = 0.1
`

func edited(old, replacement string) string { return strings.Replace(small, old, replacement, 1) }

func checkFault(t *testing.T, err error, want string) {
	t.Helper()
	if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
		t.Errorf("got %T: %.300v\nwant an *Error with: %s", err, err, want)
	}
}

func TestFaultsNameTheirPlaceAndCause(t *testing.T) {
	event := small + "[[event]]\nat = 5\n"
	var manyKeys strings.Builder
	for i := range 50_000 {
		fmt.Fprintf(&manyKeys, "k%d = 1\n", i)
	}
	for _, c := range []struct{ source, want string }{
		{"", "test.toml: lane: a scenario needs at least one [[lane]]"},
		{edited("format = 1", "format = 2\nnovelty = 1"), "test.toml:1: format: this file is in format 2, which is newer"},
		{edited("format = 1", `format = "one"`), ":1: format: must be the number 1"},
		{edited("iterations", "iteration"), `:2: iteration: unknown key; did you mean "iterations"?`},
		{edited("100", "10.5"), ":2: iterations: must be a whole number from 1 to 1e9, not 10.5"},
		{edited("100", "0"), ":2: iterations: must be a whole number from 1"},
		{edited("100", "2e9"), ":2: iterations: 2e9 is past the limit"},
		{edited("100", "10,000"), ":2: not valid TOML"},
		{edited("iterations = 100", "trials = 4097"), ":2: trials: 4097 is past the limit: it must be a whole number from 1 to 4096"},
		{edited("iterations = 100", "seed = 9007199254740993"), ":2: seed: 9.007199254740992e15 is past the limit"},
		{edited("iterations = 100", "title = 2024-01-01"), ":2: title: must be a number, a text"},
		{edited("[problem]", "[problme]"), `:4: problme.name: unknown key; did you mean "problem"?`},
		{edited("[problem]\nname =", "problem ="), ":3: problem: is a table"},
		{edited(`name = "nonconvex"`, ""), ":3: problem.name: is missing"},
		{edited(`name = "nonconvex"`, "dim = 3"), ":4: problem.name: is missing"},
		{edited(`name = "nonconvex"`, `naem = "pl"`), `:4: problem.naem: unknown key; did you mean "name"?`},
		{edited(`"nonconvex"`, `"non-convex"`), `:4: problem.name: unknown name "non-convex"; did you mean "nonconvex"?`},
		{edited(`"nonconvex"`, "nonconvex"), `a text needs quotes, as in "nonconvex"`},
		{edited(`"nonconvex"`, "“nonconvex”"), "use straight quotes"},
		{edited("[noise]", "dim = 2001\n[noise]"), ":5: problem.dim: 2001 is past the limit of 2000 with a rotation"},
		{edited("[noise]", "dim = 100001\n[noise]"), ":5: problem.dim: 100001 is past the limit"},
		{edited("[noise]", "start = [1, 2]\n[noise]"), ":5: problem.start: has 2 numbers, but dim is 10"},
		{edited("[noise]", "start = [1, true]\n[noise]"), ":5: problem.start: item 2: must be a number"},
		{edited("[noise]", "measurements = 5\n[noise]"), "it belongs to phase-retrieval"},
		{edited("[noise]", "L = 5\n[noise]"), ":5: problem.L: constants are declared under [problem.constants]"},
		{edited(`"nonconvex"`, "\"cosh\"\nrotate = true"), ":5: problem.rotate: this problem cannot be rotated"},
		{edited("[[lane]]", "sigma = 1\n[[lane]]"), ":7: noise.sigma: the noise bg0 has no such parameter; it belongs to gaussian, rough, student (bg0 takes b, g)"},
		{edited("[[lane]]", "B = 1\n[[lane]]"), `:7: noise.B: unknown key; did you mean "b"?`},
		{edited("[[lane]]", "b = -1\n[[lane]]"), ":7: noise.b: must be a number from 0"},
		{edited("[[lane]]", "[lane]"), ":7: lane: begin each lane with [[lane]]"},
		{edited("[[lane]]", "[[lanes]]"), `:7: lanes: unknown key; did you mean "lane"?`},
		{edited(`"sgd"`, `"nstrom"`), `:8: lane.1.method: unknown name "nstrom"; did you mean "nstorm"?`},
		{edited(`"sgd"`, `"lbfgs-b"`), "choose from sgd, sgdm, storm"},
		{edited(`method = "sgd"`, ""), "lane.1.method: is missing"},
		{edited(`"sgd"`, `"storm-plus"`), ":9: lane.1.schedule: storm-plus sets its own step and mix"},
		{edited(`"constant"`, `"bg0-mss"`), `:10: lane.1.step: the schedule bg0-mss sets the step; use step_scale, or schedule = "constant"`},
		{edited(`"constant"`+"\nstep = 0.1", `"pl-harmonic"`), ":9: lane.1.schedule: pl-harmonic: the schedule needs a PL constant μ"},
		{edited("step =", "step_sacle ="), `:10: lane.1.step_sacle: unknown key; did you mean "step_scale"?`},
		{edited("0.1", "nan"), ":10: lane.1.step: must be a number > 0, not NaN"},
		{edited("0.1", "inf"), ":10: lane.1.step: must be a number > 0, not +Inf"},
		{edited("0.1", `"0.1"`), "leave out the quotes"},
		{edited("0.1", "0,1"), ":10: not valid TOML"},
		{edited("= 0.1", "=\u00a00.1"), "the line has a no-break space"},
		{edited("0.1", ".1"), "write numbers like 0.5"},
		{small + "step = 2", ":11: not valid TOML"},
		{small + "mix = 1.5", ":11: lane.1.mix: must be a number in (0, 1], not 1.5"},
		{small + "clip = 1", "it belongs to clipped-sgd, clipped-spider"},
		{small + "trials = 3", ":11: lane.1.trials: unknown key here; trials belongs at the top"},
		{small + "batch = 2e12", ":11: lane.1.batch: 2e12 is past the limit"},
		{edited(`"bg0"`, `"rough"`) + "batch = 2e6", "lane.1: a batch of 2e+06 is past this noise's limit"},
		{small + strings.Repeat("[[lane]]\nmethod = 'sgd'\n", 8), ":25: lane: that makes 9 lanes, and the limit is 8"},
		{small + "[view]\ncharts = ['drfit']", `:12: view.charts: unknown name "drfit"; did you mean "drift"?`},
		{small + "[rates]\nhorizons = [10, 0]", ":12: rates.horizons: item 2: must be a whole number"},
		{small + "[[event]]\nsay = 'when?'", ":11: event.at: is missing"},
		{small + "[[event]]\nat = -1", ":12: event.at: must be a whole number from 0"},
		{event + "puase = true", `:13: event.puase: unknown key; did you mean "pause"?`},
		{event + "noise.b = 4", `:13: event.noise.b: an event's changes are a table`},
		{event + "set = { 'lane.2.step' = 1 }", ":13: lane.2.step: there is no lane 2"},
		{event + "set = { 'lane.step' = 1 }", ":13: lane.step: needs a lane's number"},
		{event + "set = { 'problem.dim' = 1 }", ":13: problem.dim: cannot change in mid-run"},
		{event + "set = { b = 1 }", `:13: b: unknown key; did you mean "noise.b"?`},
		{event + "set = { 'noise.b' = 1, noise.b = 2 }", "is set twice"},
		{event + "[event.set]\nnoise.name = 'rough'\nnoise.b = 2", ":15: noise.b: the noise rough has no such parameter"},
		{event + "set = { 'lane.1.schedule' = 'strong-mean' }", ":13: lane.1.schedule: strong-mean: the schedule needs a strong convexity"},
		{event + "set = { 'noise.b' = 2 }\n[[event]]\nat = 1\nset = { 'noise.name' = 'none' }", ":13: noise.b: the noise none has no such parameter; it belongs to bg0, student, custom (in the event at 5)"},
		{edited("[noise]", "start = 0\n[noise]") + "[[lane]]\nmethod = 'storm'\nschedule = 'fixed-beta'", ":14: lane.2: the schedule's step would be 0"},
		{edited("iterations = 100", "budget = 1"), "a budget of 1 calls does not pay"},
		{edited("iterations = 100\n[problem]", "trials = 4096\n[problem]\ndim = 1e5\nrotate = false"), ":2: trials: the run needs about"},
		{edited(`"nonconvex"`, "'phase-retrieval'\nmeasurements = 1e8"), "and the limit is 2.0 GiB"},
		{small + strings.Repeat("[[event]]\nat = 1\n", maxEvents+1), "event: there are 10001 events, and the limit is 10000"},
		{small + "#" + strings.Repeat("x", maxScenarioBytes), "past the limit of 8 MiB"},
		{manyKeys.String(), ":257: a table has more than 256 keys"},
		{"a = [[{" + strings.ReplaceAll(manyKeys.String(), "\n", ",") + "}]]", ":1: a table has more than 256 keys"},
		{strings.Repeat("a.", 100_000) + "a = 1", ":1: a key is longer than 200 bytes"},
		{small + "label = '\xe9'", ":11: not valid TOML"},
	} {
		s, err := parseText(c.source)
		if err == nil {
			_, err = sharedBuilder.Build(t.Context(), s, nil)
		}
		checkFault(t, err, c.want)
	}
}

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	clean := edited("format = 1", "format = 1\ndescription = \"\"\"\n‖∇f‖\nfalls\"\"\"") + "[[event]]\nat = 5\nset = { \"noise.b\" = 4, \"lane.1.step\" = 0.5 }\n"
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	encoded := func(order utf16.Endianness) string {
		return must(utf16.UTF16(order, utf16.UseBOM).NewEncoder().String(windows))(t)
	}
	respelled := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	want := must(parseText(clean))(t).TOML("")
	for name, source := range map[string]string{
		"CRLF": windows, "BOM": "\ufeff" + windows, "UTF-16LE": encoded(utf16.LittleEndian), "UTF-16BE": encoded(utf16.BigEndian),
		"no last newline": strings.TrimSpace(clean),
		"numbers":         respelled("format = 1", "format = 1.0", "100", "1e2", "at = 5", "at = 5.0", "= 4", "= 4.0"),
		"names":           respelled(`"sgd"`, `" SGD "`, `"bg0"`, `"BG0"`, `"constant"`, `'Constant'`),
		"dotted keys":     respelled(`"noise.b"`, "noise.b", `"lane.1.step"`, "lane.1.step"),
		"a set table":     respelled(`set = { "noise.b" = 4, "lane.1.step" = 0.5 }`, "[event.set]\n'noise.b' = 4\n[event.set.lane.1]\nstep = 0.5"),
	} {
		if got := must(parseText(source))(t).TOML(""); !bytes.Equal(got, want) {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, want)
		}
	}
}

func hasControls(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return r != '\n' && unicode.IsControl(r) })
}

func TestUsersTextStaysText(t *testing.T) {
	for _, line := range []string{`"\u001b[2J" = 1`, `batch = "\u009b2J"`, "\"\\u001b\" = 1\n\"\\u001b\" = 2"} {
		if _, err := parseText(small + line); err == nil || hasControls(err.Error()) {
			t.Errorf("%s gives the error %q", line, fmt.Sprint(err))
		}
	}
	if written := must(parseText(small + `label = "\u001b[2J\u009b\u007f"`))(t).TOML(""); hasControls(string(written)) {
		t.Errorf("written as %q", written)
	}
}

func TestLoad(t *testing.T) {
	if s := must(Load(" Cubic"))(t); s.Name() != "cubic" {
		t.Errorf("the preset's name is %q", s.Name())
	}
	for name, want := range map[string]string{
		"cubik":        `there is no preset or file "cubik"; did you mean "cubic"?`,
		"missing.toml": "missing.toml: ",
		"scenarios":    "scenarios: ",
	} {
		_, err := Load(name)
		checkFault(t, err, want)
	}
	_, err := Preset("../scenarios/cubic")
	checkFault(t, err, "there is no preset")
}

// Whatever the reader accepts can be written, read back and built; whatever it
// refuses gets an *Error that is safe to print.
func FuzzParse(f *testing.F) {
	f.Add(small + "[[event]]\nat = 5\nview = { spread = true }\nset = { 'lane.1.method' = 'pasta', noise.name = 'rough' }")
	f.Add("problem = { name = 'power', start = [1], constants.L = 2 }\nlane = [{ method = 'storm-adaptive' }, { method = 'adam' }]")
	for _, name := range PresetNames() {
		f.Add(must(PresetSource(name))(f))
	}
	builder := Builder{Limits: Limits{Dim: 20, Memory: 8 << 20, NoFiles: true}}
	f.Fuzz(func(t *testing.T, source string) {
		s, err := parseText(source)
		if err == nil {
			checkRoundTrip(t, s)
			_, err = builder.Build(t.Context(), s, nil)
		}
		if _, ok := errors.AsType[*Error](err); err != nil && (!ok || hasControls(err.Error())) {
			t.Fatalf("%T: %q", err, err)
		}
	})
}
