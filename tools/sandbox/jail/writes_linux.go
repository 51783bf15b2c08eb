package jail

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"syscall"

	"github.com/landlock-lsm/go-landlock/landlock"
	"golang.org/x/sys/unix"
)

// limiterName is the argv[0] of a helper that only applies Landlock, and then becomes the command.
const limiterName = "sayso-limit"

// WrapWrites rewrites cmd so that it can write only below the given folders, which must be absolute. It uses no namespace.
func WrapWrites(cmd *exec.Cmd, writable []string) error {
	if !mainCalled.Load() {
		return errNoMain
	}
	cmd.Args = slices.Concat([]string{limiterName}, writable, []string{"--", cmd.Path}, cmd.Args)
	cmd.Path = self
	return nil
}

// limitWrites returns only if the command did not start.
func limitWrites(args []string) int {
	runtime.LockOSThread()
	end := slices.Index(args, "--")
	if end < 0 || len(args) < end+3 {
		return exitNotStarted
	}
	err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	if err == nil {
		// Version 3 has every right that changes a file's content or name. The later ones close sockets and devices.
		err = restrictThread(landlock.V3,
			landlock.RWDirs(args[:end]...).WithRefer().IgnoreIfMissing(),
			landlock.RWDirs("/dev/pts").IgnoreIfMissing(),
			landlock.RWFiles("/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx").IgnoreIfMissing(),
		)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, notConfined, err)
		return exitNotConfined
	}
	err = syscall.Exec(args[end+1], args[end+2:], os.Environ())
	fmt.Fprintf(os.Stderr, "sayso: cannot start %s: %v\n", args[end+1], err)
	return exitNotStarted
}
