package dataset

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/ulikunitz/xz"

	"driftscope/problems/data/array"
)

const bufferBytes = 64 << 10

// Load reads the file at path, unpacked if its extension says so.
func Load(ctx context.Context, path string, options Options) (*Set, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder, not a data file", path)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; save the data to one", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()

	set, err := readFile(ctx, file, info.Size(), options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return set, nil
}

func readFile(ctx context.Context, file *os.File, size int64, options Options) (*Set, error) {
	if size > maxBytes {
		return nil, errTooLarge
	}
	unpacked, err := unpack(file, size)
	if err != nil {
		return nil, fmt.Errorf("cannot unpack it as %s: %w", filepath.Ext(file.Name()), err)
	}
	source := bufio.NewReaderSize(&watched{ctx: ctx, source: unpacked, report: func() {
		offset, _ := file.Seek(0, io.SeekCurrent) // It is only shown.
		options.tell("reading the file", float64(offset)/float64(size))
	}}, bufferBytes)
	start, err := source.Peek(len(array.Magic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(start) == array.Magic:
		return readArray(ctx, source, options)
	}
	text, err := readText(ctx, source, int(size), options)
	if err != nil {
		return nil, err
	}
	return parse(ctx, text, options)
}

// watched is an unpacked file that reports its progress, and ends at the limit or when cancelled.
type watched struct {
	ctx    context.Context
	source io.Reader
	report func()
	read   int
}

func (w *watched) Read(p []byte) (int, error) {
	const reportEvery = 1 << 20
	n, err := w.source.Read(p[:min(len(p), reportEvery)])
	if (w.read+n)/reportEvery > w.read/reportEvery {
		w.report()
	}
	w.read += n
	switch {
	case w.read > maxBytes:
		return 0, errTooLarge
	case err != nil && !errors.Is(err, io.EOF):
		return n, fmt.Errorf("cannot read it to the end: %w", err)
	}
	return n, cmp.Or(w.ctx.Err(), err)
}

func unpack(file *os.File, size int64) (io.Reader, error) {
	tail := make([]byte, min(size, bufferBytes))
	_, err := file.ReadAt(tail, size-int64(len(tail)))
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(file)
	switch strings.ToLower(filepath.Ext(file.Name())) {
	case ".gz":
		r, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		// The last four bytes hold the size once unpacked, or anything if the file is cut (RFC 1952).
		const bestRatio = 1032
		stated := int64(binary.LittleEndian.Uint32(tail[len(tail)-4:]))
		if stated > maxBytes && stated <= bestRatio*size {
			return nil, fmt.Errorf("either it is cut short, or %w", errTooLarge)
		}
		return r, nil
	case ".bz2":
		return bzip2.NewReader(buffered), nil
	case ".xz":
		// The library takes the end of any block for the end of the file. A whole one ends in its footer and padding.
		const footerMagic = "YZ"
		if !bytes.HasSuffix(bytes.TrimRight(tail, "\x00"), []byte(footerMagic)) {
			return nil, errors.New("it lacks the end of such a file, and may be cut short")
		}
		return xz.NewReader(buffered)
	}
	return file, nil
}
