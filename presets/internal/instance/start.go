package instance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
	"driftscope/problems"
	"driftscope/problems/data/array"
)

// startingFromFile makes a builder take x_0 from start_file. The entry sees those numbers as its
// start, so that whatever it derives from one, such as its dimension, follows.
func startingFromFile(construct builder) builder {
	return func(ctx context.Context, a catalogue.Arguments, host catalogue.Host) (catalogue.Instance, error) {
		path := a.Text(schema.StartFile.Name)
		blame := func(err error) error { return catalogue.Blame(schema.StartFile.Name, fmt.Errorf("%s: %w", path, err)) }
		start, err := readPoint(path)
		if err != nil {
			return catalogue.Instance{}, blame(err)
		}
		if a.Has("start") && len(start) > problems.MaxDim {
			return catalogue.Instance{}, blame(fmt.Errorf("it has %d numbers, and this problem's start has 1 to %d", len(start), problems.MaxDim))
		}
		var numbers []catalogue.Value // a model has no key for its start, and may have millions
		for _, x := range start[:min(len(start), problems.MaxDim)] {
			numbers = append(numbers, catalogue.Number(x))
		}
		if dim := a.Whole("dim"); dim > 0 && dim != len(start) {
			return catalogue.Instance{}, blame(fmt.Errorf("it has %d numbers, but dim is %d", len(start), dim))
		}
		built, err := construct(ctx, func(name string) catalogue.Value {
			switch name {
			case "start":
				return catalogue.List(numbers...)
			case "start_spread":
				return catalogue.Number(0)
			}
			return a(name)
		}, host)
		fault, _ := errors.AsType[*catalogue.KeyError](err)
		switch {
		case fault != nil && fault.Key == "start":
			return built, blame(fault.Err)
		case err != nil || built.Problem == nil:
			return built, err
		case built.Problem.Dim() != len(start):
			return built, blame(fmt.Errorf("it has %d numbers, but the problem has %d coordinates", len(start), built.Problem.Dim()))
		}
		built.Problem.Start = start // it is x itself, where a rotated problem's start is Qx
		built.Notes = append(slices.Clip(built.Notes), "x0 is read from "+filepath.Base(path))
		return built, nil
	}
}

// readPoint reads one vector from a NumPy file. Axes of length 1 do not count.
func readPoint(path string) ([]float64, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer func() { _ = file.Close() }()
	point, err := decodePoint(file)
	if i := slices.IndexFunc(point, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
		return nil, fmt.Errorf("it has %g at index %d, as the point of a trial that diverged does", point[i], i)
	}
	return point, err
}

func decodePoint(content io.Reader) ([]float64, error) {
	a, err := array.Open(content)
	if err != nil {
		return nil, err
	}
	n := 1
	switch axes := slices.DeleteFunc(slices.Clone(a.Shape), func(length int) bool { return length == 1 }); {
	case len(axes) > 1:
		return nil, fmt.Errorf("its shape is %v, and a start is one vector; save one point of it, such as points[0, 0]", a.Shape)
	case len(axes) == 1:
		n = axes[0]
	}
	if n < 1 || n > problems.MaxModelDim {
		return nil, fmt.Errorf("it has %d numbers, and a start has 1 to %d", n, problems.MaxModelDim)
	}
	err = a.Load(8 * n)
	if err != nil {
		return nil, err
	}
	point := make([]float64, n)
	for i := range point {
		point[i] = a.At(i)
	}
	return point, nil
}
