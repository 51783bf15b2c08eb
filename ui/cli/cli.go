// Package cli reads the command line and wires the parts together. Only main imports it.
package cli

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"sayso/config"
	"sayso/config/crash"
	"sayso/diffview/paint"
	"sayso/tools/sandbox"
	"sayso/ui/headless"
	"sayso/ui/terminal"
)

// usageError is a fault in the command line or the settings.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitCode ends the program when everything has been said already.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs sayso and returns its exit code.
func Main(version string, args []string) int {
	sandbox.Main()
	defer crash.Handle(crashed)()
	defer crash.Catch()
	cobra.EnableCommandSorting = false
	cobra.MousetrapHelpText = "" // on Windows, a double click opens the screen
	inv := &invocation{version: versionOf(version)}
	err := inv.execute(args)
	if code, ok := errors.AsType[exitCode](err); ok || err == nil {
		return int(code)
	}
	if signal, ok := errors.AsType[*terminal.SignalError](err); ok {
		return signal.ExitCode()
	}
	complain("%v", err)
	if _, ok := errors.AsType[usageError](err); ok {
		return headless.BadUsage
	}
	return headless.Failed
}

// crashed ends the program after a panic while there is no screen. Go's own exit code would be that of bad usage.
func crashed(cause string, trace []byte) {
	dir := os.TempDir()
	if dirs, err := config.UserDirs(os.Getenv); err == nil {
		dir = dirs.Crashes()
	}
	complain("%v", terminal.NewPanicError(dir, cause, trace))
	os.Exit(headless.Failed)
}

// versionOf falls back on what the Go toolchain recorded, for a build that was not stamped.
func versionOf(stamped string) string {
	if stamped != "" {
		return stamped
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

// say and complain write a line that may hold outside text.
func say(format string, args ...any) { fmt.Println(paint.Clean(fmt.Sprintf(format, args...))) }

func complain(format string, args ...any) {
	fmt.Fprintln(os.Stderr, "sayso: "+paint.Clean(fmt.Sprintf(format, args...)))
}
