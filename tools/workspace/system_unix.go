//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

const plainFileOnly = unix.O_NOFOLLOW | unix.O_NONBLOCK

// The umask can be read only by setting it, which is safe only before other goroutines create files.
var newFileMode = func() fs.FileMode {
	mask := unix.Umask(0o077)
	unix.Umask(mask)
	return 0o666 &^ fs.FileMode(mask)
}()

func writable(abs string) bool {
	err := unix.Access(abs, unix.W_OK)
	return err == nil || missing(err)
}

func hardLinked(_ string, info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && stat.Nlink > 1
}

// lock takes a lock that ends when f is closed or its process dies.
func lock(f *os.File, wait bool) error {
	how := unix.LOCK_EX
	if !wait {
		how |= unix.LOCK_NB
	}
	return unix.Flock(int(f.Fd()), how)
}
