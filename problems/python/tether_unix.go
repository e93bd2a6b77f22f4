//go:build unix

package python

import (
	"os/exec"
	"syscall"
)

// startTethered starts cmd so that it and its descendants end when release is called, or when this
// program does, even by SIGKILL. They share a process group with a shell that waits for the end of
// a pipe from us, and then kills the group. Python could not do that itself while stuck in C.
func startTethered(cmd *exec.Cmd) (release func(), err error) {
	guard := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -s KILL 0")
	guard.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := guard.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := guard.Start(); err != nil {
		return nil, err
	}
	killGroup := func() {
		_ = lifeline.Close()
		_ = guard.Wait() // it kills itself too
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: guard.Process.Pid}
	if err := cmd.Start(); err != nil {
		killGroup()
		return nil, err
	}
	return func() {
		killGroup()
		_ = cmd.Process.Kill() // in case it left the group
	}, nil
}
