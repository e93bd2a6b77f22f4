package sshd

import (
	"bytes"
	"context"
	"io"
	"strings"

	"github.com/charmbracelet/colorprofile"
	"golang.org/x/time/rate"
)

// environment is what may be known of the visitor's terminal.
func (v *visit) environment() []string {
	environment := []string{"TERM=" + v.channel.term}
	for _, variable := range v.session.Environ() {
		switch name, value, _ := strings.Cut(variable, "="); {
		case name == "COLORTERM":
			environment = append(environment, variable)
		case name == "NO_COLOR" && value != "": // colorprofile knows only the spellings of true
			environment = append(environment, "NO_COLOR=1")
		}
	}
	return environment
}

func (v *visit) colours() colorprofile.Profile {
	return max(colorprofile.Env(v.environment()), colorprofile.ASCII)
}

func (v *visit) keyboard() io.Reader {
	return metered{v.ctx, v.session, rate.NewLimiter(inputBytesPerSecond, inputBytesPerSecond)}
}

// endOnInterrupt does for ctrl+c what a terminal's driver would. It reads until the session ends.
func (v *visit) endOnInterrupt() {
	const ctrlC = 3
	for keyboard, typed := v.keyboard(), make([]byte, 256); ; {
		n, err := keyboard.Read(typed)
		if bytes.IndexByte(typed[:n], ctrlC) >= 0 {
			v.end(errInterrupted)
		}
		if err != nil {
			return
		}
	}
}

// metered slows a reader, so that a paste with no end cannot fill the memory.
type metered struct {
	ctx   context.Context
	r     io.Reader
	limit *rate.Limiter
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.r.Read(p[:min(len(p), m.limit.Burst())])
	if m.limit.WaitN(m.ctx, n) != nil {
		err = io.EOF
	}
	return n, err
}
