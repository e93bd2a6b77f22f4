package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"driftscope/core/spelling"
	"driftscope/presets"
)

// commands are listed in the order of the help. Each must set Args and RunE.
func commands() []*cobra.Command {
	return []*cobra.Command{
		playCommand(), runCommand(), ratesCommand(), reproduceCommand(), tuneCommand(), suiteCommand(), mapCommand(), diagnoseCommand(),
		filmCommand(), serveCommand(), listCommand(), showCommand(),
	}
}

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	var flags explorerFlags
	root := &cobra.Command{
		Use:   "driftscope",
		Short: "A terminal explorer for stochastic optimizers",
		Long: "Watch stochastic optimizers race on one problem, change the method, schedule or noise while they run, " +
			"and see each theorem's bound beside the measured curve. With no command, it opens the explorer; press ? there for the keys.",
		Example: `driftscope
# A narrated first look
driftscope play tour
# Results with no screen
driftscope run cubic --set trials=32`,
		Args: noCommand,
		RunE: func(cmd *cobra.Command, _ []string) error { return flags.explore(cmd, []string{presets.DefaultPreset}) },
	}
	flags.addTo(root)
	root.AddCommand(commands()...)
	return root
}

func noCommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if _, err := presets.Preset(args[0]); err == nil || isFile(args[0]) {
		return fmt.Errorf("%[1]s is a scenario; try 'driftscope play %[1]s' or 'driftscope run %[1]s'", args[0])
	}
	var names []string
	for _, command := range cmd.Commands() {
		if command.IsAvailableCommand() {
			names = append(names, command.Name())
		}
	}
	return fmt.Errorf("there is no command %q; %s", args[0], spelling.Suggest(args[0], names))
}
