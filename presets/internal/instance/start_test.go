package instance

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npy"
)

func saved[T any](t *testing.T, array T) []byte {
	var b bytes.Buffer
	if err := npy.Write(&b, array); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func pointOf(t *testing.T, content []byte) ([]float64, error) {
	path := filepath.Join(t.TempDir(), "x.npy")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return readPoint(path)
}

func TestAStartIsAnyOneVector(t *testing.T) {
	for i, content := range [][]byte{saved(t, []float64{1, -2}), saved(t, [][]float32{{1}, {-2}}), saved(t, [][][]int64{{{1, -2}}})} {
		if got, err := pointOf(t, content); !slices.Equal(got, []float64{1, -2}) {
			t.Errorf("array %d gives %v, %v", i, got, err)
		}
	}
	for want, content := range map[string][]byte{
		"NaN at index 1": saved(t, []float64{1, math.NaN()}), `dtype is "|b1"`: saved(t, []bool{true}),
	} {
		if _, err := pointOf(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestACutFileIsRefused(t *testing.T) {
	whole := saved(t, []float64{1, 2})
	for n := range whole {
		if got, err := decodePoint(bytes.NewReader(whole[:n])); err == nil {
			t.Errorf("%d of %d bytes give %v", n, len(whole), got)
		}
	}
}
