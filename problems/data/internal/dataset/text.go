package dataset

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readText returns the lines of a file of about this size, each ended by \n. It stops at the first that is past a limit.
func readText(ctx context.Context, source io.Reader, size int, o Options) (string, error) {
	const trialBytes, headerLines = 4 << 20, 1000
	charset, err := findEncoding(o.Encoding)
	if err != nil {
		return "", err
	}
	lines := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(charset.NewDecoder())))
	lines.Buffer(make([]byte, bufferBytes), 2*maxLineBytes)
	lines.Split(splitLines())
	var text strings.Builder
	text.Grow(min(size+1, trialBytes))
	filled, blank, tried := 0, 0, false
	for lines.Scan() {
		line := lines.Bytes()
		if len(bytes.TrimSpace(line)) == 0 {
			line = nil
			blank++
		} else {
			filled++
		}
		switch {
		case bytes.IndexByte(line, 0) >= 0:
			err = errors.New(`this is not a text file; export it as CSV, end its name in .gz, .bz2 or .xz if it is packed so, ` +
				`or set encoding = "utf-16" if it is that`)
		case filled > maxRows+headerLines:
			err = errTooManyRows
		case blank > maxRows:
			err = fmt.Errorf("it is over the limit of %d million blank lines", maxRows/1_000_000)
		case text.Len()+len(line) > maxBytes:
			err = errTooLarge
		default:
			err = o.checkLine(line, filled+blank)
		}
		if err != nil {
			return "", err
		}
		if tried && text.Len()+len(line) >= text.Cap() {
			text.Grow(maxBytes) // pages cost nothing until they are written, and copies would
		}
		text.Write(line)
		text.WriteByte('\n')
		if tried || text.Len() < trialBytes {
			continue
		}
		err = tryHead(ctx, text.String(), o)
		if err != nil {
			return "", err
		}
		tried = true
		text.Grow(max(0, size+1-text.Len()))
	}
	if lines.Err() == nil && filled == 0 {
		return "", errors.New("the file is empty")
	}
	return text.String(), lines.Err()
}

func findEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	charset, err := htmlindex.Get(name)
	if err != nil {
		return nil, fmt.Errorf(`encoding %s is unknown; common ones are "utf-8", "windows-1252", "latin1" and "utf-16"`, quote(name))
	}
	return charset, nil
}

// tryHead refuses a large file whose first lines are past a limit, before the rest is read.
func tryHead(ctx context.Context, text string, o Options) error {
	o.Progress = nil
	_, err := parse(ctx, head(text), o)
	if errors.As(err, new(limitError)) {
		return err
	}
	return nil
}

// splitLines ends a line at \n, \r\n or \r, or once it is too long.
func splitLines() bufio.SplitFunc {
	searched := 0 // a long line comes in many pieces
	return func(data []byte, atEOF bool) (int, []byte, error) {
		end := searched
		for end < len(data) && data[end] != '\n' && data[end] != '\r' {
			end++
		}
		if len(data) == 0 || end+1 >= len(data) && !atEOF && end <= maxLineBytes {
			searched = end
			return 0, nil, nil
		}
		searched = 0
		if bytes.HasPrefix(data[end:], []byte("\r\n")) {
			return end + 2, data[:end], nil
		}
		return min(end+1, len(data)), data[:end], nil
	}
}

// head returns the first lines of text: enough to tell its layout from.
func head(text string) string {
	const mostLines, leastLines, enoughBytes = 500, 8, 256 << 10
	end, lines := 0, 0
	for line := range strings.Lines(text) {
		end += len(line)
		if line != "\n" {
			lines++
		}
		if lines >= mostLines || lines >= leastLines && end > enoughBytes {
			break
		}
	}
	return text[:end]
}
