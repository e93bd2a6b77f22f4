package sshd

import (
	"strings"
	"testing"

	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func TestCtrlCEndsARun(t *testing.T) {
	t.Parallel()
	endless := must(must(presets.Preset("storm-rough"))(t).With(presets.Assignment{Key: "iterations", Value: catalogue.Number(1e6)}))(t)
	v := serve(t, Config{Scenarios: []*presets.Scenario{endless}}).visit("run storm-rough", 80, 24).press("x\x03")
	_ = v.keys.Close()
	if status := exitStatus(t, v.session.Wait()); status != 1 || !strings.Contains(v.stderr.String(), "Interrupted") {
		t.Errorf("status %d, %q", status, &v.stderr)
	}
}
