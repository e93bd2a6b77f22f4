package instance

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"driftscope/presets/catalogue"
	"driftscope/presets/internal/schema"
	"driftscope/problems"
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
		numbers := make([]catalogue.Value, len(start))
		for i, x := range start {
			numbers[i] = catalogue.Number(x)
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
	content, err := io.ReadAll(io.LimitReader(file, 8*problems.MaxDim+1<<16))
	if err != nil {
		return nil, err
	}
	point, err := decodePoint(bytes.NewReader(content))
	if i := slices.IndexFunc(point, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }); i >= 0 {
		return nil, fmt.Errorf("it has %g at index %d, as the point of a trial that diverged does", point[i], i)
	}
	return point, err
}

var errNotNPY = errors.New("it is not a whole .npy file, as numpy.save writes one")

func decodePoint(content *bytes.Reader) (point []float64, err error) {
	defer func() {
		if recover() != nil { // npyio panics on a damaged header
			point, err = nil, errNotNPY
		}
	}()
	r, err := npy.NewReader(content)
	if err != nil {
		return nil, errNotNPY
	}
	shape, n := r.Header.Descr.Shape, 1
	switch axes := slices.DeleteFunc(slices.Clone(shape), func(length int) bool { return length == 1 }); {
	case len(axes) > 1:
		return nil, fmt.Errorf("its shape is %s, and a start is one vector; save one point of it, such as points[0, 0]",
			strings.NewReplacer("[", "(", " ", ", ", "]", ")").Replace(fmt.Sprint(shape)))
	case len(axes) == 1:
		n = axes[0]
	}
	if n < 1 || n > problems.MaxDim {
		return nil, fmt.Errorf("it has %d numbers, and a start has 1 to %d", n, problems.MaxDim)
	}
	switch dtype := strings.Trim(r.Header.Descr.Type, "'<>"); dtype {
	case "f8":
		return readAs[float64](r, content.Len() >= 8*n)
	case "f4":
		return readAs[float32](r, content.Len() >= 4*n)
	case "i8":
		return readAs[int64](r, content.Len() >= 8*n)
	case "i4":
		return readAs[int32](r, content.Len() >= 4*n)
	default:
		return nil, fmt.Errorf("its dtype is %s; save it with .astype(float)", r.Header.Descr.Type)
	}
}

// readAs must be told whether the data are whole, since npyio takes their end for no error.
func readAs[T float64 | float32 | int64 | int32](r *npy.Reader, whole bool) ([]float64, error) {
	var numbers []T
	if !whole || r.Read(&numbers) != nil {
		return nil, errNotNPY
	}
	point := make([]float64, len(numbers))
	for i, x := range numbers {
		point[i] = float64(x)
	}
	return point, nil
}
