//go:build !linux

package sandbox

import (
	"errors"
	"os/exec"
)

var errUnsupported = errors.New("only Linux has the means; to have them run unasked, use sayso in a Linux virtual machine or WSL 2")

// Main does nothing on this system.
func Main() {}

// Probe says why commands cannot be confined on this system.
func Probe() error { return errUnsupported }

// ProbeUpper says the same as Probe.
func ProbeUpper(string) error { return errUnsupported }

// ProbeLower says the same as Probe.
func ProbeLower(string) error { return errUnsupported }

// Confine refuses, and leaves the command as it is.
func Confine(*exec.Cmd, Spec) error { return errUnsupported }

// ProbeLimit says the same as Probe.
func ProbeLimit() error { return errUnsupported }

// Limit refuses, and leaves the command as it is.
func Limit(*exec.Cmd, Limits) error { return errUnsupported }
