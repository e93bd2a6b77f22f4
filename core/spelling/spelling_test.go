package spelling

import "testing"

func TestSuggest(t *testing.T) {
	for wrong, want := range map[string]string{
		"sdg": `did you mean "sgd"?`, "ADAM": `did you mean "adam"?`, "nst": `did you mean "nstorm"?`,
		"lbfgs": "choose from sgd, adam, nstorm",
	} {
		if got := Suggest(wrong, []string{"sgd", "adam", "nstorm"}); got != want {
			t.Errorf("%s: %s, want %s", wrong, got, want)
		}
	}
}
