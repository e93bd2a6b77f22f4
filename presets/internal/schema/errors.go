package schema

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"driftscope/presets/internal/literal"
)

// An Error is a fault in the user's input: a scenario, an assignment or a file
// that a scenario names.
type Error struct {
	File  string // the scenario file or preset, if the fault is in it
	Line  int    // from 1; 0 when unknown
	Key   string // the setting at fault, if there is one
	Event int    // the event at fault, counting from 1 in [Scenario.Events]; else 0
	Cause string // what is wrong and, where it can be guessed, what was meant

	wrapped error
}

// Error returns "file:line: key: cause", without the parts that are unknown. It holds no control
// characters but line breaks, and leaves out the file's folder, since SSH visitors may read it.
func (e *Error) Error() string {
	_, name := filepath.Split(e.File)
	return e.in(cmp.Or(name, e.File))
}

// WithFolder is Error with the file's whole path.
func (e *Error) WithFolder() string { return e.in(e.File) }

func (e *Error) in(file string) string {
	var parts []string
	switch {
	case file != "" && e.Line > 0:
		parts = append(parts, file+":"+strconv.Itoa(e.Line))
	case file != "":
		parts = append(parts, file)
	case e.Line > 0:
		parts = append(parts, "line "+strconv.Itoa(e.Line))
	}
	if e.Key != "" {
		parts = append(parts, strings.Trim(literal.Cite(e.Key), `"`))
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(append(parts, e.Cause), ": "))
}

// Unwrap returns the error that a reader or constructor gave, if any.
func (e *Error) Unwrap() error { return e.wrapped }

// Faultf blames the setting key, whose value came from line.
func Faultf(line int, key, format string, a ...any) error {
	return &Error{Line: line, Key: key, Cause: fmt.Sprintf(format, a...)}
}

// Blame turns err into an *Error at line and key, unless it is one already.
func Blame(line int, key string, err error) error {
	if _, ok := errors.AsType[*Error](err); ok || err == nil {
		return err
	}
	return &Error{Line: line, Key: key, Cause: err.Error(), wrapped: err}
}

// InFile names the file in an error that has one of its lines.
func InFile(file string, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok || e.Line == 0 {
		return err
	}
	located := *e
	located.File = file
	return &located
}

// InEvent blames err on the event with this index, which is at this iteration and begins at line.
func InEvent(index, at, line int, err error) error {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	located := *e
	located.Event, located.Cause = index+1, fmt.Sprintf("%s (in the event at %d)", e.Cause, at)
	if line == 0 || e.Line < line {
		located.Line = line
	}
	return &located
}

// Wrap is an error about a whole file, which err caused.
func Wrap(file, cause string, err error) error {
	return &Error{File: file, Cause: cause, wrapped: err}
}
