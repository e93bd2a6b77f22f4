package cli

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"driftscope/internal/study/grid"
	"driftscope/presets"
)

// pathFlag names a file that a command writes. Declaring one is all that it takes to have it
// guarded; mark one that names a folder with MarkFlagDirname.
type pathFlag string

func (p *pathFlag) String() string { return string(*p) }
func (p *pathFlag) Type() string   { return "FILE" }

// Set refuses an empty path, which is an unset shell variable more often than not.
func (p *pathFlag) Set(typed string) error {
	if typed == "" || len(typed) > 2 && typed[:2] == "--" {
		return errors.New("give a path")
	}
	*p = pathFlag(typed)
	return nil
}

// inputFlag names a file that a command reads.
type inputFlag struct{ pathFlag }

func isStdout(path pathFlag) bool {
	return slices.Contains([]pathFlag{"-", "/dev/stdout", "/dev/fd/1"}, path)
}

// An input is a file that no output may replace.
type input struct{ path, what string }

// guard refuses, before anything runs, an output of the command that could not be written, or that
// would replace another output or an input: the scenario, its files, or those that a flag names.
func guard(cmd *cobra.Command, s *presets.Scenario) error {
	inputs := inputsOf(s)
	outputs := outputsOf(cmd)
	printer := ""
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		name := "--" + flag.Name
		switch value := flag.Value.(type) {
		case *inputFlag:
			inputs = append(inputs, input{value.String(), "the file of " + name})
		case pflag.SliceValue:
			if name == "--grid" {
				inputs = append(inputs, inputsOfGrids(s, value.GetSlice())...)
			}
		default:
			if name == "--json" && value.String() == "true" {
				printer = name
			}
		}
	})
	for i, o := range outputs {
		if isStdout(o.path) {
			if printer != "" {
				return badInputf("%s and %s %s would both write to standard output; give %[2]s a file", printer, o.flag, o.path)
			}
			printer = o.flag
			continue
		}
		for _, other := range outputs[:i] {
			if !isStdout(other.path) && sameFile(string(other.path), string(o.path)) {
				return badInputf("%s and %s both name %s", other.flag, o.flag, o.path)
			}
		}
		for _, other := range outputs {
			if original, _, found := strings.Cut(string(o.path), backupSuffix); found && sameFile(original, string(other.path)) {
				return badInputf("%s is the name of a backup of %s; give %s another", o.path, other.path, o.flag)
			}
		}
		if err := checkAgainst(string(o.path), inputs); err != nil {
			return err
		}
	}
	return nil
}

// checkOutput is the guard for a path that no flag names, such as one typed in the explorer. It lets
// a scenario be saved over its own file.
func checkOutput(path string, s *presets.Scenario) error {
	return checkAgainst(path, filesOf(s, "the scenario's data"))
}

// guardRead is the guard for files that are known only once a problem is built, such as those that
// a Python model imports or opens.
func guardRead(cmd *cobra.Command, files []string) error {
	for _, o := range outputsOf(cmd) {
		isRead := slices.ContainsFunc(files, func(file string) bool { return sameFile(string(o.path), file) })
		if isRead && !isStdout(o.path) {
			return badInputf("%s is read by the problem; give %s another name", o.path, o.flag)
		}
	}
	return nil
}

func outputsOf(cmd *cobra.Command) (outputs []output) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		path, isPath := flag.Value.(*pathFlag)
		_, isFolder := flag.Annotations[cobra.BashCompSubdirsInDir]
		if isPath && !isFolder {
			outputs = append(outputs, output{flag: "--" + flag.Name, path: *path})
		}
	})
	return outputs
}

func checkAgainst(path string, inputs []input) error {
	for _, in := range inputs {
		if sameFile(path, in.path) {
			return badInputf("%s is %s; choose another name", path, in.what)
		}
	}
	if !isStream(path) && (isOpenAs(path, os.Stdout) || isOpenAs(path, os.Stderr)) {
		return badInputf("%s also takes what driftscope prints; choose another name", path)
	}
	return checkWritable(path)
}

func inputsOf(s *presets.Scenario) []input {
	inputs := filesOf(s, "the scenario's data")
	if source := s.Source(); source != "" {
		inputs = append(inputs, input{source, "the scenario itself"})
	}
	return inputs
}

func filesOf(s *presets.Scenario, what string) (inputs []input) {
	for _, path := range s.Inputs() {
		inputs = append(inputs, input{path, what})
	}
	return inputs
}

// inputsOfGrids lists the files that the cells of some --grid flags read.
func inputsOfGrids(s *presets.Scenario, grids []string) (inputs []input) {
	const what = "an input of --grid"
	for _, typed := range grids {
		axis, _ := grid.ParseAxis(typed) // the command reports a fault
		for _, value := range axis.Values {
			cell, err := s.With(presets.Assignment{Key: axis.Key, Value: value})
			if err == nil {
				inputs = append(inputs, filesOf(cell, what)...)
			} else { // the key may hold only together with another axis
				inputs = append(inputs, input{value.String(), what})
			}
		}
	}
	return inputs
}

// sameFile reports whether writing to one path would replace the other, which need not exist yet.
// A device or a pipe is never replaced.
func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return os.SameFile(first, second) && first.Mode().IsRegular()
	}
	dirA, nameA := filepath.Split(followLinks(a))
	dirB, nameB := filepath.Split(followLinks(b))
	first, errA = os.Stat(dirA + ".")
	second, errB = os.Stat(dirB + ".")
	foldsCase := runtime.GOOS == "darwin" || runtime.GOOS == "windows"
	sameName := nameA == nameB || foldsCase && strings.EqualFold(nameA, nameB)
	return sameName && errA == nil && errB == nil && os.SameFile(first, second)
}

func isOpenAs(path string, file *os.File) bool {
	named, errNamed := os.Stat(path)
	open, errOpen := file.Stat()
	return errNamed == nil && errOpen == nil && os.SameFile(named, open)
}
