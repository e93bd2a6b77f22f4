package presets

import (
	"regexp"
	"strings"
	"testing"
)

const commented = `# About the file.

# And the format.
format = 1
iterations = 100  # few
trials = 2
seed = 1

[problem]  # the bowl
name = "strongly-convex"
# dim = 30

[noise]
name = "bg0"

# My rule.
[method.mine]
move = """
# a line of the rule
x = x - step*v"""  # plain

# The baseline.
[[lane]]
method = "sgd"
step = 0.1  # from a sweep

# Mine.
[[lane]]
method = "mine"
# Too large?
step = 0.2

# The jump.
[[event]]
at = 50  # half way
say = "A # is no comment here."
# The end.
`

func TestAFileIsWrittenWithItsComments(t *testing.T) {
	for _, source := range []string{commented, "\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n")} {
		if got := string(must(parseText(source))(t).TOML("")); got != commented {
			t.Errorf("it was written as\n%s", got)
		}
	}
}

func TestCommentsFollowTheirKeys(t *testing.T) {
	s := must(parseText(commented))(t)
	s = with(t, must(s.RemoveLane(0))(t), "iterations=200", "lane.1.step=default")
	s = must(s.At(-1).WithEvents(append(s.Events(), Event{At: 10, Say: "Sooner."})...))(t)
	s, _, err := s.WithMethod("# Another.\n[method.other]\nmove = 'x = x - v'  # no step")
	if err != nil {
		t.Fatal(err)
	}
	checkRoundTrip(t, s)
	for _, want := range []string{
		"iterations = 200  # few\n", "# Mine.\n[[lane]]\n# Too large?\n", "# The jump.\n[[event]]\nat = 50  # half way\n",
		"# Another.\n[method.other]\nmove = \"x = x - v\"  # no step\n", "\n# The baseline.\n# from a sweep\n",
	} {
		if got := string(s.TOML("")); !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}

func TestNoCommentIsLost(t *testing.T) {
	sources := []string{"lane = [ # one\n  # two\n  # three\n  { method = 'sgd' }, # four\n] # five\nproblem.name = 'pl' # six\n" +
		"view.hide = [\n  1, # seven\n  # eight\n]\n[figure] # nine\n[method.Mine.parameters] # ten\nc = 1 # eleven\n\n  # twelve"}
	for _, name := range PresetNames() {
		sources = append(sources, must(PresetSource(name))(t))
	}
	for _, source := range sources {
		s := must(parseText(source))(t)
		checkRoundTrip(t, s)
		written := string(s.TOML(""))
		for _, comment := range regexp.MustCompile(`# .*`).FindAllString(source, -1) {
			if !strings.Contains(written, comment) {
				t.Errorf("%q is not in\n%s", comment, written)
			}
		}
	}
}
