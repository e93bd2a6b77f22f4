package schema

import "testing"

func TestShippedRulesAreWhatTheCompilerFinds(t *testing.T) {
	for _, r := range shippedRules {
		compiled, err := r.Method(r.Name)
		if err != nil {
			t.Fatalf("%s: %v", r.Name, err)
		}
		if shipped := r.ShippedMethod(r.Name); shipped.UsesMix != compiled.UsesMix || shipped.IgnoresStep != compiled.IgnoresStep {
			t.Errorf("%s: UsesMix and IgnoresStep are %v and %v, and the compiler finds %v and %v",
				r.Name, shipped.UsesMix, shipped.IgnoresStep, compiled.UsesMix, compiled.IgnoresStep)
		}
	}
}
