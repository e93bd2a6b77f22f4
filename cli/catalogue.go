package cli

import (
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core/spelling"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/presets/catalogue"
)

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [" + strings.Join(report.Kinds, "|") + "]",
		Short: "List the presets, methods, schedules, noises and problems",
		Example: `driftscope list
# With formulas, parameters and defaults
driftscope list methods`,
		Args: cobra.MaximumNArgs(1), ValidArgs: report.Kinds,
		RunE: func(cmd *cobra.Command, args []string) error {
			return report.WriteCatalogue(cmd.OutOrStdout(), styleOf(cmd.OutOrStdout()), strings.Join(args, ""))
		},
	}
}

func showCommand() *cobra.Command {
	var flags scenarioFlags
	cmd := &cobra.Command{
		Use:   "show SCENARIO|METHOD",
		Short: "Print a scenario's TOML or a method's rule, to copy and edit",
		Example: `driftscope show cubic > mine.toml
# The race that opens on a data file
driftscope show prices.csv > prices.toml
# Start a method of your own from Adam's rule
driftscope show adam >> mine.toml`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			names, directive := completePreset(cmd, args, typed)
			for _, m := range catalogue.Methods().Entries() {
				if len(args) == 0 {
					names = append(names, cobra.CompletionWithDesc(m.Name, m.Summary))
				}
			}
			return names, directive
		},
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one preset or method from 'driftscope list', or a file")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := sourceOf(args[0])
			isScenario := err != nil && (args[0] == formulaArgument || isFile(args[0]))
			if isScenario || len(flags.set) > 0 {
				source, err = flags.toml(args[0])
			}
			if err == nil {
				_, err = io.WriteString(cmd.OutOrStdout(), source)
			}
			return err
		},
	}
	flags.addTo(cmd)
	return cmd
}

// toml writes a scenario out, for a file in the working directory.
func (f *scenarioFlags) toml(argument string) (string, error) {
	s, err := f.load(argument)
	if err != nil {
		return "", err
	}
	return string(s.TOML("")), nil
}

func sourceOf(typed string) (string, error) {
	name, known := strings.ToLower(strings.TrimSpace(typed)), presets.PresetNames()
	if slices.Contains(known, name) {
		return presets.PresetSource(name)
	}
	for _, m := range catalogue.Methods().Entries() {
		if known = append(known, m.Name); m.Name == name {
			return presets.MethodSource(name)
		}
	}
	return "", badInputf("there is no preset or method %q; %s", typed, spelling.Suggest(name, known))
}
