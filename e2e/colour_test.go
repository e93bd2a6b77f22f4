//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestAnyValueOfNoColorCountsInTheHelp(t *testing.T) {
	for value, coloured := range map[string]bool{"": true, "yes": false} {
		t.Setenv("NO_COLOR", value)
		c := launch(t, t.TempDir(), "--help").see("--version")
		c.mu.Lock()
		if got := strings.Contains(c.emulator.Render(), "38;"); got != coloured {
			t.Errorf("NO_COLOR=%s: colour is %v", value, got)
		}
		c.mu.Unlock()
	}
}
