package cli

import (
	"cmp"
	"errors"
	"os"
	"runtime/debug"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"driftscope/presets"
)

const (
	memoryFlag  = "memory"
	leastMemory = 512 * humanize.MiByte
	mostMemory  = humanize.PiByte
)

// memoryLimit is the value of --memory, in bytes, or 0.
type memoryLimit int64

func (m *memoryLimit) Type() string { return "SIZE" }

func (m *memoryLimit) String() string {
	if *m == 0 {
		return ""
	}
	return humanize.IBytes(uint64(*m))
}

func (m *memoryLimit) Set(typed string) error {
	bytes, err := humanize.ParseBytes(typed)
	if err != nil || bytes < leastMemory || bytes > mostMemory {
		return errors.New("give a size with its unit, from 512MiB to 1PiB, such as 8GiB")
	}
	*m = memoryLimit(bytes)
	return nil
}

// ballast is never touched, and so takes no memory. It spaces out the collections of a small heap,
// which would otherwise take half the time of building a study's cells.
var ballast []byte //nolint:unused // it only has to exist

const ballastBytes = 16 * humanize.MiByte

// holdMemory has garbage collected before it takes the process past the limit; by default it may
// double what is in use. A server's limit is that of each visitor, and GOMEMLIMIT has the last word.
func holdMemory(cmd *cobra.Command, _ []string) {
	const slack = 256 << 20 // for the program itself, and what is allocated during a collection
	if cmd.Name() == "serve" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	ballast = make([]byte, ballastBytes)
	var limit memoryLimit
	if flag := cmd.Flags().Lookup(memoryFlag); flag != nil {
		limit = *flag.Value.(*memoryLimit)
	}
	debug.SetMemoryLimit(cmp.Or(int64(limit), presets.MaxMemory) - slack)
}
