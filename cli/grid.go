package cli

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/internal/study/grid"
	"driftscope/presets"
)

// gridFlag is the values of --grid, as they were typed.
type gridFlag []string

func (f *gridFlag) addTo(cmd *cobra.Command, help string) {
	cmd.Flags().StringArrayVar((*[]string)(f), "grid", nil, help+": KEY=a,b,… or KEY=LOW..HIGH[:COUNT] (repeatable)")
	completeFlag(cmd, "grid", completeSetting)
}

func (f *gridFlag) axes() ([]grid.Axis, error) {
	axes := make([]grid.Axis, len(*f))
	for i, typed := range *f {
		var err error
		if axes[i], err = grid.ParseAxis(typed); err != nil {
			return nil, err
		}
	}
	return axes, nil
}

// studyFlags are those of every command that runs many cells.
type studyFlags struct {
	scenarioFlags
	cache pathFlag
	shard shardFlag
}

func (f *studyFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(&f.cache, "cache", "Keep each finished cell in this folder, and compute none twice")
	_ = cmd.MarkFlagDirname("cache") // fails only for an unknown flag
	cmd.Flags().Var(&f.shard, "shard", "Compute share I of N into the cache, and print no result")
	f.scenarioFlags.addTo(cmd)
}

// shardFlag is --shard I/N.
type shardFlag struct{ number, of int }

func (f *shardFlag) Type() string   { return "I/N" }
func (f *shardFlag) String() string { return "" }

func (f *shardFlag) Set(typed string) error {
	number, of, _ := strings.Cut(strings.ReplaceAll(typed, " ", ""), "/")
	f.number, _ = strconv.Atoi(number)
	f.of, _ = strconv.Atoi(of)
	if f.number < 1 || f.number > f.of {
		return errors.New("give I/N with I from 1 to N, as in 3/16")
	}
	return nil
}

// study computes a command's cells under a progress bar, and writes its results unless it is a shard.
func (f *studyFlags) study(cmd *cobra.Command, outputs *outputFlags, doing string, work func(grid.Runner, presets.Progress) (results, error)) error {
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	runner := grid.Runner{Builder: f.builder(cmd), Pool: f.pool(), Progress: func(done float64) { bar.update(doing, done) }}
	if f.shard.of > 0 {
		if f.cache == "" {
			return badInputf("--shard computes into a cache; add --cache DIR")
		}
		runner.Shard = &grid.Shard{Number: f.shard.number, Of: f.shard.of}
	}
	if f.cache != "" {
		var err error
		if runner.Cache, err = grid.OpenCache(string(f.cache)); err != nil {
			return cannotWrite(string(f.cache), err)
		}
	}
	r, err := work(runner, bar.update)
	if err != nil || runner.Shard != nil {
		return err
	}
	bar.clear()
	return outputs.write(cmd, r)
}
