//go:build !linux

package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"
)

var errUnsupported = errors.New("commands can be confined on Linux only: to let them run unasked on a draft, use sayso in a Linux virtual machine or WSL 2")

// Main does nothing on this system.
func Main() {}

// Probe says why commands cannot be confined on this system.
func Probe() error { return errUnsupported }

// Confinable says why commands cannot be confined on this system.
func (d *Draft) Confinable() error { return errUnsupported }

// Confine refuses, and leaves the command as it is.
func (d *Draft) Confine(context.Context, *exec.Cmd, bool) (done func(), err error) {
	return nil, errUnsupported
}

func isOpaque(string) bool { return false }

func replaceWhiteout(string) error {
	return errors.New("this draft was made on Linux, and can only be changed there")
}

func changedSince(path string, t time.Time) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.ModTime().Before(t)
}
