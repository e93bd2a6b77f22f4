package cli

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"driftscope/core"
	"driftscope/internal/study/judge"
	"driftscope/presets"
)

var completeMetric = cobra.FixedCompletions(core.BuiltIn().Summary().Names(), cobra.ShellCompDirectiveNoFileComp)

// metricFlag is --metric, which outranks the scenario's rank_by.
type metricFlag string

func (f *metricFlag) addTo(cmd *cobra.Command, help string) {
	cmd.Flags().StringVar((*string)(f), "metric", "", help+" (default: the scenario's rank_by)")
	completeFlag(cmd, "metric", completeMetric)
}

func (f metricFlag) applyTo(s *presets.Scenario) (*presets.Scenario, error) {
	if f == "" {
		return s, nil
	}
	return s.With(presets.Assignment{Key: "rank_by", Value: presets.Text(string(f))})
}

// statisticFlag is --statistic.
type statisticFlag struct{ judge.Statistic }

func (f *statisticFlag) addTo(cmd *cobra.Command) {
	cmd.Flags().Var(f, "statistic", "Rank and tabulate by the mean or the median of the trials")
	completeFlag(cmd, "statistic", cobra.FixedCompletions([]string{judge.Mean.String(), judge.Median.String()}, cobra.ShellCompDirectiveNoFileComp))
}

func (f *statisticFlag) Type() string { return "NAME" }

func (f *statisticFlag) Set(typed string) error {
	for _, s := range []judge.Statistic{judge.Mean, judge.Median} {
		if strings.EqualFold(strings.TrimSpace(typed), s.String()) {
			f.Statistic = s
			return nil
		}
	}
	return errors.New("give mean or median")
}
