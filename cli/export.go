package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/tui"
)

// This file is what the explorer is handed for writing files.

// expandHome resolves a path typed in the explorer, where no shell has expanded "~".
func expandHome(typed string) (string, error) {
	rest, inHome := strings.CutPrefix(typed, "~/")
	if !inHome {
		return typed, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, rest), err
}

// destination is the path that was typed, if it may be written.
func destination(typed string, s *presets.Scenario, overwrite bool) (string, error) {
	path, err := expandHome(typed)
	if err != nil {
		return "", err
	}
	if err := checkOutput(path, s); err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return "", fs.ErrExist
	}
	return path, nil
}

func exportCharts(typed string, c tui.Charts, overwrite bool) error {
	isCSV := strings.EqualFold(filepath.Ext(typed), ".csv")
	if _, err := figure.FormatOf(typed); err != nil && !isCSV {
		return errors.New("end the name with .svg, .png, .pdf or .csv")
	}
	path, err := destination(typed, c.Built.Scenario, overwrite)
	if err != nil {
		return err
	}
	if isCSV {
		metrics := []core.Metric{core.Calls} // the other x axis
		for _, chart := range c.Charts {
			if chart.Name != report.Landscape && !slices.Contains(metrics, chart.Metric) {
				metrics = append(metrics, chart.Metric)
			}
		}
		if len(metrics) == 1 {
			metrics = append(metrics, core.GradNorm, core.Drift)
		}
		return writeFile(path, func(w io.Writer) error { return c.WriteCSV(w, metrics) })
	}
	drawn, err := drawCharts(context.Background(), core.NewPool(1), c)
	if err != nil {
		return err
	}
	return writeFigure(path, report.Designed(drawn, c.Built.Scenario.Figure()))
}
