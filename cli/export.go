package cli

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"driftscope/core"
	"driftscope/internal/render/figure"
	"driftscope/internal/study/report"
	"driftscope/presets"
	"driftscope/tui"
)

// This file is what the explorer is handed for writing files.

// destination resolves a path typed in the explorer, where no shell has expanded "~".
func destination(typed string, s *presets.Scenario, overwrite bool) (string, error) {
	path := typed
	if rest, inHome := strings.CutPrefix(typed, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	if err := checkOutput(path, "", s); err != nil {
		return "", err
	}
	if _, err := os.Lstat(path); err == nil && !overwrite {
		return "", fs.ErrExist
	}
	return path, nil
}

func saveScenario(typed string, s *presets.Scenario, overwrite bool) error {
	path, err := destination(typed, s, overwrite)
	if err != nil {
		return err
	}
	return writeFile(path, func(w io.Writer) error {
		_, err := w.Write(s.TOML(filepath.Dir(path)))
		return err
	})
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
	curves := report.Curves{Built: c.Built, Median: c.Median}
	for _, lane := range c.Lanes {
		curves.Lanes = append(curves.Lanes, report.Curve{Report: lane.Report, Index: lane.Index, Label: lane.Label})
	}
	if isCSV {
		metrics := append([]core.Metric{core.Calls}, c.Metrics...) // the other x axis
		return writeFile(path, func(w io.Writer) error { return curves.WriteCSV(w, metrics) })
	}
	if c.Landscape {
		curves.Charts = append(curves.Charts, report.Chart{Name: report.Landscape})
	}
	for i, metric := range c.Metrics {
		if c.Names[i] != "" {
			curves.Charts = append(curves.Charts, report.Chart{Name: c.Names[i], Metric: metric, ByCalls: c.ByCalls, InEpochs: c.InEpochs, LogX: c.LogX, LogY: c.LogY[i]})
		}
	}
	drawn, err := drawCharts(context.Background(), core.NewPool(1), curves)
	if err != nil {
		return err
	}
	return writeFigure(path, report.Designed(drawn, c.Built.Scenario.Figure()))
}
