package sshd

import (
	"errors"
	"io"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/study/judge"
	"driftscope/internal/study/report"
	"driftscope/presets"
)

var errUsage = errors.New(`driftscope is an explorer for stochastic optimizers. Usage:
  ssh -t HOST [PRESET…] [--ascii] [--mono]   the explorer; it needs a terminal, which -t asks for
  ssh HOST list [KIND]                       presets, methods, schedules, noises, problems
  ssh HOST show PRESET                       a preset's TOML
  ssh HOST run PRESET [--json]               a summary of its run`)

// command carries out what follows the host's name on the visitor's command line.
func (v *visit) command(words []string) error {
	flag := func(name string) bool {
		given := slices.Contains(words, name)
		words = slices.DeleteFunc(words, func(word string) bool { return word == name })
		return given
	}
	verb := ""
	if len(words) > 0 && slices.Contains([]string{"list", "show", "run", "play", "help"}, words[0]) {
		verb, words = words[0], words[1:]
	}
	explores := (verb == "" || verb == "play") && v.channel.sizes != nil
	asJSON, ascii, mono := verb == "run" && flag("--json"), explores && flag("--ascii"), explores && flag("--mono")
	switch {
	case slices.ContainsFunc(words, func(word string) bool { return strings.HasPrefix(word, "-") }):
	case verb == "list" && len(words) <= 1:
		return report.WriteCatalogue(v.out, report.Style{}, strings.Join(words, ""))
	case verb == "show" && len(words) == 1:
		return v.show(words[0])
	case verb == "run" && len(words) == 1:
		return v.run(words[0], asJSON)
	case explores && len(words) <= len(presets.PresetNames()):
		return v.explore(words, ascii, mono)
	}
	return errUsage
}

// scenario finds one of the host's scenarios or a preset. A name is never a path.
func (v *visit) scenario(name string) (*presets.Scenario, error) {
	if i := slices.IndexFunc(v.Scenarios, func(s *presets.Scenario) bool { return s.Name() == name }); i >= 0 {
		return v.Scenarios[i], nil
	}
	return presets.Preset(name)
}

func (v *visit) show(name string) error {
	s, err := v.scenario(name)
	if err != nil {
		return err
	}
	source := string(s.TOML(""))
	if preset, err := presets.Preset(name); err == nil && string(preset.TOML("")) == source {
		source, _ = presets.PresetSource(name) // it has the comments too
	}
	_, err = io.WriteString(v.out, source)
	return err
}

func (v *visit) run(name string, asJSON bool) error {
	s, err := v.scenario(name)
	if err != nil {
		return err
	}
	if v.channel.sizes != nil {
		go v.endOnInterrupt()
	}
	run, err := presets.Settle(s, func(s *presets.Scenario) (*report.Run, error) {
		built, err := v.builder.Build(v.ctx, s, nil)
		if err != nil {
			return nil, err
		}
		return report.Simulate(v.ctx, built, core.Options{Pool: v.Pool.Share(1)}, judge.Mean)
	})
	switch {
	case err != nil:
		return err
	case asJSON:
		return run.WriteJSON(v.out)
	}
	return run.WriteTable(v.out, report.Style{})
}
