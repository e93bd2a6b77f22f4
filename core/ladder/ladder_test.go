package ladder

import (
	"fmt"
	"math"
	"strconv"
	"testing"
)

func TestNeighbours(t *testing.T) {
	for x, want := range map[float64][4]float64{
		1: {0.5, 1, 1, 2}, 3: {2, 2, 5, 5}, 0.007: {0.005, 0.005, 0.01, 0.01}, 5e30: {2e30, 5e30, 5e30, 1e31},
		math.Nextafter(0.2, 0): {0.1, 0.2, 0.2, 0.5}, math.Nextafter(0.2, 1): {0.1, 0.2, 0.2, 0.5},
	} {
		if got := [4]float64{Below(x), Floor(x), Ceil(x), Above(x)}; got != want {
			t.Errorf("around %v: %v, want %v", x, got, want)
		}
	}
}

func TestRungsAreTheirDecimals(t *testing.T) {
	for decade := -300; decade < 300; decade++ {
		for _, leading := range []int{1, 2, 5} {
			want, _ := strconv.ParseFloat(fmt.Sprintf("%de%d", leading, decade), 64)
			if got := Floor(want * 1.1); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		}
	}
}
